package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"waystone/internal/child"
)

const stopPatience = time.Minute

// process is one of the programs that lie beside the launcher.
type process struct {
	*exec.Cmd
	exited chan struct{}
	status string // What it said of itself on becoming ready. The portal gives its URL.
}

func start(name string, env []string, args ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{Cmd: exec.Command(filepath.Join(filepath.Dir(self), name), args...), exited: make(chan struct{})}
	p.Env = append(os.Environ(), env...)
	p.Stdout, p.Stderr = os.Stdout, os.Stderr
	p.SysProcAttr = child.Attributes(syscall.SIGTERM)
	if err := p.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.Wait() // ProcessState has the outcome.
		close(p.exited)
	}()
	return p, nil
}

// startService runs "name serve" and waits for the word that it would send to systemd. If ctx ends
// first, there is neither a process nor an error.
func startService(ctx context.Context, name string) (*process, error) {
	dir, err := os.MkdirTemp("/tmp", "waystone-launch-") // TMPDIR may be too long for a socket.
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) // Nothing that it says later matters here.
	socket, err := net.ListenPacket("unixgram", filepath.Join(dir, "notify"))
	if err != nil {
		return nil, err
	}
	defer socket.Close()

	// A terminal can inherit the last two from a desktop that systemd started.
	p, err := start(name, []string{"NOTIFY_SOCKET=" + socket.LocalAddr().String(), "WATCHDOG_USEC=", "JOURNAL_STREAM="}, "serve")
	if err != nil {
		return nil, err
	}
	ready := make(chan string, 1)
	go func() {
		message := make([]byte, 4096)
		if length, _, err := socket.ReadFrom(message); err == nil {
			_, status, _ := strings.Cut(string(message[:length]), "STATUS=")
			ready <- status
		}
	}()

	select {
	case p.status = <-ready:
		return p, nil
	case <-p.exited:
		err = fmt.Errorf("%s did not start (%s)", name, p.ProcessState)
	case <-ctx.Done():
	}
	p.stop()
	return nil, err
}

// stop asks the process to end and waits until it has. It does nothing to a nil or ended one.
func (p *process) stop() {
	if p == nil {
		return
	}
	_ = p.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopPatience):
		_ = p.Process.Kill()
		<-p.exited
	}
}
