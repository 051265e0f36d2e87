package cli_test

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"waystone/internal/cli"
)

type stalledWriter struct {
	io.Writer
	writing chan struct{}
}

func (w stalledWriter) Write(line []byte) (int, error) {
	select {
	case w.writing <- struct{}{}:
	default:
	}
	return w.Writer.Write(line)
}

func TestAStalledLogReaderHoldsNobodyUp(t *testing.T) {
	unread, pipe := io.Pipe()
	out := stalledWriter{pipe, make(chan struct{}, 1)}
	log, finish := cli.Queued(cli.Logging{}.Logger(out))
	defer finish()
	log = log.With("server", "main")

	log.Info("first")
	<-out.writing
	for range cli.MaxQueuedLogLines + 7 {
		log.Info("more")
	}

	lines := bufio.NewScanner(unread)
	expect := func(want string) {
		if lines.Scan(); !strings.HasSuffix(lines.Text(), want) {
			t.Fatalf("read %q, want %q", lines.Text(), want)
		}
	}
	expect("msg=first server=main")
	expect("lines_lost=7")
	for range cli.MaxQueuedLogLines {
		expect("msg=more server=main")
	}
}

func TestFinishingWritesWhatWaits(t *testing.T) {
	var out strings.Builder
	log, finish := cli.Queued(cli.Logging{}.Logger(&out))
	for range 20 {
		log.Info("line")
	}
	finish()
	if written := strings.Count(out.String(), "msg=line"); written != 20 {
		t.Errorf("%d lines were written", written)
	}
}
