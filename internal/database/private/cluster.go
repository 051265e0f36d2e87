package private

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"waystone/internal/child"
	"waystone/internal/database/programs"
)

// startIfStopped starts a keeper unless one runs, and returns a channel that closes when that
// new keeper ends. The channel is nil if there was one already.
func (h home) startIfStopped(ctx context.Context, log *slog.Logger, settings []string) (<-chan struct{}, error) {
	keeperLock, err := lock(h.keeperLock(), exclusive|noWait)
	if errors.Is(err, errLocked) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer keeperLock.Close() // Not unlock: the keeper inherits it.

	if _, err := os.Stat(h.cluster()); errors.Is(err, os.ErrNotExist) {
		log.InfoContext(ctx, "creating the private database", "dir", h.dir)
		if err := h.createCluster(keeperLock); err != nil {
			return nil, err
		}
	}
	version, err := os.ReadFile(filepath.Join(h.cluster(), "PG_VERSION"))
	if err != nil {
		return nil, err
	}
	postgres, err := programs.FindVersion("postgres", strings.TrimSpace(string(version)))
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", h.cluster(), err)
	}
	if err := h.prepareSocketDir(); err != nil {
		return nil, err
	}
	return h.startKeeper(keeperLock, postgres, settings)
}

// createCluster works under another name until it is done, so an interruption leaves no half cluster.
func (h home) createCluster(keeperLock *os.File) error {
	initdb, err := programs.Find("initdb")
	if err != nil {
		return err
	}
	unfinished := h.cluster() + ".new"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if err := os.Mkdir(unfinished, 0o700); err != nil {
		return err
	}
	if err := os.Chown(unfinished, h.uid, h.gid); err != nil {
		return err
	}
	dir, err := os.Open(unfinished)
	if err != nil {
		return err
	}
	defer dir.Close()

	cmd := h.command(initdb, dir, keeperLock,
		"--username="+role, "--auth=trust", "--encoding=UTF8", "--locale="+utf8Locale())
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, strings.Join(strings.Fields(string(output)), " "))
	}
	return os.Rename(unfinished, h.cluster())
}

// command prepares initdb or postgres to work on the open directory cluster. The program holds
// keeperLock too, so nothing else starts on this cluster until its last process has ended.
func (h home) command(program string, cluster, keeperLock *os.File, args ...string) *exec.Cmd {
	attributes := child.Attributes(fastShutdown)
	path := cluster.Name()
	if os.Geteuid() != h.uid {
		attributes.Credential = &syscall.Credential{Uid: uint32(h.uid), Gid: uint32(h.gid)}
		if runtime.GOOS == "linux" {
			// Through the descriptor, PostgreSQL's user reaches a cluster under a directory that only root may enter.
			path = "/proc/self/fd/3"
		}
	}
	cmd := exec.Command(program, append([]string{"-D", path}, args...)...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=" + utf8Locale(), "TZ=UTC"}
	cmd.ExtraFiles = []*os.File{cluster, keeperLock}
	cmd.SysProcAttr = attributes
	return cmd
}

func utf8Locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
