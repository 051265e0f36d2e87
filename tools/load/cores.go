//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

// cores says where each part may run. The rest, which is the portal and
// PostgreSQL, shares the bots' core if there is no third.
type cores struct {
	server, bots, rest unix.CPUSet
	pinned             bool
}

func chooseCores(pin bool) (cores, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return cores{}, fmt.Errorf("list the cores: %w", err)
	}
	if !pin || allowed.Count() < 2 {
		return cores{server: allowed, bots: allowed, rest: allowed}, nil
	}
	c := cores{pinned: true, rest: allowed}
	for core := 0; c.bots.Count() == 0; core++ {
		switch {
		case !allowed.IsSet(core):
		case c.server.Count() == 0:
			c.server.Set(core)
		default:
			c.bots.Set(core)
		}
		if c.rest.Count() > 1 {
			c.rest.Clear(core)
		}
	}
	return c, nil
}

// on runs work on a thread confined to set. A process that work starts stays confined.
func on(set unix.CPUSet, work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before unix.CPUSet
	if err := errors.Join(unix.SchedGetaffinity(0, &before), unix.SchedSetaffinity(0, &set)); err != nil {
		return fmt.Errorf("move to another core: %w", err)
	}
	return errors.Join(work(), unix.SchedSetaffinity(0, &before))
}

// confineSelf moves every thread of this process; later threads inherit from these.
func confineSelf(set unix.CPUSet) error {
	runtime.GOMAXPROCS(set.Count())
	threads, err := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if failure := unix.SchedSetaffinity(id, &set); !errors.Is(failure, unix.ESRCH) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
