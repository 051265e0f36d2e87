//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/prometheus/procfs"
)

const megabyte = 1e6

// usage is what a part of the stack has cost so far.
type usage struct {
	cpuSeconds float64
	// resident counts shared pages in full, and proportional divides them among
	// their users, so that parts can be added up.
	residentMB, proportionalMB float64
}

type usages struct{ game, portal, postgres, bots usage }

// readUsage costs milliseconds if it has to weigh the memory in proportion.
func (s *stack) readUsage(weigh bool) (usages, error) {
	postmaster, err := s.postgres.PID()
	if err != nil {
		return usages{}, err
	}
	all, err := procfs.AllProcs()
	if err != nil {
		return usages{}, fmt.Errorf("list the processes: %w", err)
	}
	var u usages
	parts := map[int]*usage{s.game.Process.Pid: &u.game, s.portal.Process.Pid: &u.portal, postmaster: &u.postgres, os.Getpid(): &u.bots}
	for _, process := range all {
		stat, err := process.Stat()
		part := parts[process.PID]
		if stat.PPID == postmaster {
			part = &u.postgres
		}
		if err != nil || part == nil {
			continue // It has ended, or is none of ours.
		}
		part.cpuSeconds += stat.CPUTime()
		part.residentMB += float64(stat.ResidentMemory()) / megabyte
		if weigh && part != &u.bots {
			memory, _ := process.ProcSMapsRollup() // Zero if it has just ended, or is another user's.
			part.proportionalMB += float64(memory.Pss) / megabyte
		}
	}
	if u.game.residentMB == 0 || u.portal.residentMB == 0 {
		return u, errors.New("the game server or the portal has ended")
	}
	return u, nil
}
