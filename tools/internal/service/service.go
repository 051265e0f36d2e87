// Package service runs the programs that lie beside the one that is running.
package service

import (
	"context"
	"fmt"
	"io"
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

// Process is a program that has been started.
type Process struct {
	*exec.Cmd
	Exited chan struct{}
	Status string // What it said of itself on becoming ready. The portal gives its URL.
}

// Start runs a program with settings added to the environment, and both its streams going to output.
func Start(name string, output io.Writer, env []string, args ...string) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &Process{Cmd: exec.Command(filepath.Join(filepath.Dir(self), name), args...), Exited: make(chan struct{})}
	p.Env = append(os.Environ(), env...)
	p.Stdout, p.Stderr = output, output
	p.SysProcAttr = child.Attributes(syscall.SIGTERM)
	if err := p.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.Wait() // ProcessState has the outcome.
		close(p.Exited)
	}()
	return p, nil
}

// Serve runs "name serve" and waits for the word that it would send to systemd. If ctx ends
// first, there is neither a process nor an error.
func Serve(ctx context.Context, name string, output io.Writer, env ...string) (*Process, error) {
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
	p, err := Start(name, output, append(env, "NOTIFY_SOCKET="+socket.LocalAddr().String(), "WATCHDOG_USEC=", "JOURNAL_STREAM="), "serve")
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
	case p.Status = <-ready:
		return p, nil
	case <-p.Exited:
		err = fmt.Errorf("%s did not start (%s)", name, p.ProcessState)
	case <-ctx.Done():
	}
	p.Stop()
	return nil, err
}

// Stop asks the process to end and waits until it has. It does nothing to a nil or ended one.
func (p *Process) Stop() {
	if p == nil {
		return
	}
	_ = p.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.Exited:
	case <-time.After(stopPatience):
		_ = p.Process.Kill()
		<-p.Exited
	}
}
