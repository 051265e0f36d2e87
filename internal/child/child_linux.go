// Package child keeps a child process from outliving its parent.
package child

import "syscall"

// Attributes put a child in a process group of its own, out of Ctrl-C's reach, and have it sent
// onOrphaned should its parent die first.
func Attributes(onOrphaned syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: onOrphaned}
}
