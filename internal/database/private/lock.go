package private

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

const (
	shared    = syscall.LOCK_SH
	exclusive = syscall.LOCK_EX
	noWait    = syscall.LOCK_NB
)

var errLocked = errors.New("locked by another process")

// lock takes a lock that lasts until unlock, or until every process with the file has ended.
func lock(path string, how int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o644)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(file.Fd()), how)
	}
	if err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errLocked
	}
	return nil, fmt.Errorf("lock %s: %w", path, err)
}

func waitForLock(ctx context.Context, path string, how int) (*os.File, error) {
	for {
		file, err := lock(path, how|noWait)
		if !errors.Is(err, errLocked) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for %s: %w", path, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// unlock is explicit because a child between fork and exec would keep a closed file's lock.
func unlock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}

// refused reports whether another holder stands in the way of this kind of lock.
func refused(path string, how int) bool {
	file, err := lock(path, how|noWait)
	if err == nil {
		unlock(file)
	}
	return errors.Is(err, errLocked)
}
