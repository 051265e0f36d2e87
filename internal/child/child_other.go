//go:build !linux

package child

import "syscall"

// Attributes put a child in a process group of its own. Only Linux can signal an orphan.
func Attributes(syscall.Signal) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
