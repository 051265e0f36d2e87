package cli

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

// MaxQueuedLogLines is how many lines may wait for a reader that has stalled.
const MaxQueuedLogLines = 10_000

// Queued returns a logger that never waits for log, so a paused terminal or a busy journal cannot
// stop the tick. Lines that find the queue full are counted, and the count is logged. Call finish
// at the end: it writes what waits, for a second at most.
func Queued(log *slog.Logger) (queued *slog.Logger, finish func()) {
	q := &logQueue{lines: make(chan logLine, MaxQueuedLogLines)}
	finishing, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		q.write(log, finishing)
	}()
	return slog.New(queuedHandler{log.Handler(), q}), func() {
		close(finishing)
		select {
		case <-finished:
		case <-time.After(time.Second):
		}
	}
}

type logQueue struct {
	lines chan logLine
	lost  atomic.Int64
}

type logLine struct {
	handler slog.Handler
	record  slog.Record
}

func (q *logQueue) write(log *slog.Logger, finishing <-chan struct{}) {
	for {
		select {
		case line := <-q.lines:
			_ = line.handler.Handle(context.Background(), line.record) // There is nowhere to report a failure.
			if lost := q.lost.Swap(0); lost > 0 {
				log.Warn("the log was not read fast enough", "lines_lost", lost)
			}
		case <-finishing:
			if len(q.lines) == 0 {
				return
			}
		}
	}
}

type queuedHandler struct {
	slog.Handler
	queue *logQueue
}

func (h queuedHandler) Handle(_ context.Context, record slog.Record) error {
	select {
	case h.queue.lines <- logLine{h.Handler, record.Clone()}:
	default:
		h.queue.lost.Add(1)
	}
	return nil
}

func (h queuedHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return queuedHandler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h queuedHandler) WithGroup(name string) slog.Handler {
	return queuedHandler{h.Handler.WithGroup(name), h.queue}
}
