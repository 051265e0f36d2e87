package child

import (
	"errors"
	"syscall"
)

// Alive reports whether there is a process with this id.
func Alive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
