//go:build linux

package main

import (
	"errors"
	"math"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"waystone/internal/sim"
)

const (
	floorDuration     = 5 * time.Second
	datagramsPerBatch = 64 // as the game server's transport does
	maxDatagram       = 1500
	socketBuffer      = 4 << 20
)

// traffic is what the game server moved.
type traffic struct{ in, out flow }

// flow is one direction, per second.
type flow struct{ packets, bytes float64 }

// measureFloor returns the share of a core that it takes just to move the
// traffic: wake once a tick, read all that has come, send, and nothing else.
// Each system call carries up to batch datagrams.
func measureFloor(cores cores, t traffic, batch int, duration time.Duration) (figure, error) {
	// Each side holds a thread, and neither may wait for the other's turn.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	server, err := openEndpoint(batch)
	if err != nil {
		return 0, err
	}
	defer unix.Close(server.socket)
	players, err := openEndpoint(datagramsPerBatch)
	if err != nil {
		return 0, err
	}
	defer unix.Close(players.socket)

	var (
		sides         errgroup.Group
		before, after unix.Timespec
	)
	sides.Go(func() error { return on(cores.bots, func() error { return players.exchange(server, t.in, duration) }) })
	sides.Go(func() error {
		return on(cores.server, func() error {
			return errors.Join(
				unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before),
				server.exchange(players, t.out, duration),
				unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after))
		})
	})
	err = sides.Wait()
	return figure(float64(after.Nano()-before.Nano()) / float64(duration)), err
}

// endpoint is a bare socket, out of the Go poller's sight.
type endpoint struct {
	socket int
	port   int
	batch  int
}

// message is the kernel's struct mmsghdr.
type message struct {
	header unix.Msghdr
	_      uint32
}

func openEndpoint(batch int) (endpoint, error) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return endpoint{}, err
	}
	err = errors.Join(
		unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_RCVBUF, socketBuffer),
		unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, nameErr := unix.Getsockname(socket)
	if address, ok := bound.(*unix.SockaddrInet4); ok && err == nil {
		return endpoint{socket, address.Port, batch}, nil
	}
	return endpoint{}, errors.Join(err, nameErr, unix.Close(socket))
}

func (e endpoint) exchange(other endpoint, out flow, duration time.Duration) error {
	to := unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: [4]byte{127, 0, 0, 1}, Port: uint16(other.port<<8 | other.port>>8)}
	inbox := e.messages(maxDatagram, &unix.RawSockaddrInet4{})
	outbox := e.messages(max(1, int(math.Round(out.bytes/max(out.packets, 1)))), &to)
	started, sent := time.Now(), 0
	for elapsed := sim.TickInterval; elapsed <= duration; elapsed += sim.TickInterval {
		pause := unix.NsecToTimespec(int64(max(0, elapsed-time.Since(started))))
		_ = unix.Nanosleep(&pause, nil) // Waking early changes no count.
		for read := e.batch; read == e.batch; {
			read, _ = e.call(unix.SYS_RECVMMSG, inbox) // It fails once the socket is empty.
		}
		for due := int(out.packets * elapsed.Seconds()); sent < due; {
			count, err := e.call(unix.SYS_SENDMMSG, outbox[:min(e.batch, due-sent)])
			if err != nil {
				return err
			}
			sent += count
		}
	}
	return nil
}

func (e endpoint) messages(size int, address *unix.RawSockaddrInet4) []message {
	messages := make([]message, e.batch)
	for i := range messages {
		buffer := &unix.Iovec{Base: &make([]byte, size)[0]}
		buffer.SetLen(size)
		messages[i].header = unix.Msghdr{Name: (*byte)(unsafe.Pointer(address)), Namelen: unix.SizeofSockaddrInet4, Iov: buffer, Iovlen: 1}
	}
	return messages
}

func (e endpoint) call(number uintptr, messages []message) (int, error) {
	count, _, errno := unix.RawSyscall6(number, uintptr(e.socket), uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), 0, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(count), nil
}
