// While a goroutine is in C, Go's monitor thread wakes every 20 µs to look at
// it. On one core each wake interrupts the tick, some 1,400 times a second under
// load. Timer slack lets the kernel put those wakes off. Threads inherit it, so
// it has to be set before Go starts any.
#ifdef __linux__

#include <sys/prctl.h>

__attribute__((constructor)) static void allow_late_wakes(void) { prctl(PR_SET_TIMERSLACK, 1000000UL); }

#else

typedef int nothing_to_do; // A C file may not be empty.

#endif
