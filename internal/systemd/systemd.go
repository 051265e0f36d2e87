// Package systemd reports to the service manager. Without one, it does nothing.
package systemd

import (
	"context"
	"log/slog"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// pingsPerTimeout lets a few checks fail in a row before the process is restarted.
const pingsPerTimeout = 5

// Report says that the process is ready, feeds the watchdog for as long as alive returns true, and
// says that it is stopping when ctx ends. alive should notice a hang in this process only: a
// restart does not cure a missing database.
func Report(ctx context.Context, log *slog.Logger, alive func() bool) {
	send := func(state string) {
		if _, err := daemon.SdNotify(false, state); err != nil {
			log.Warn("cannot reach systemd", "error", err)
		}
	}
	send(daemon.SdNotifyReady)
	defer send(daemon.SdNotifyStopping)

	timeout, err := daemon.SdWatchdogEnabled(false)
	if err != nil {
		log.Warn("cannot read systemd's watchdog setting", "error", err)
	}
	pings := time.Tick(timeout / pingsPerTimeout) // Never ticks when there is no watchdog.
	for {
		select {
		case <-ctx.Done():
			return
		case <-pings:
			if alive() {
				send(daemon.SdNotifyWatchdog)
			}
		}
	}
}
