// Package systemd reports to the service manager. Without one, it does nothing.
package systemd

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// pingsPerTimeout lets a few checks fail in a row before the process is restarted.
const pingsPerTimeout = 5

// Report says that the process is ready, with any status for "systemctl status" to show. Until ctx
// ends it then feeds the watchdog, for as long as alive returns true. alive should notice a hang in
// this process only: a restart does not cure a missing database.
func Report(ctx context.Context, log *slog.Logger, alive func() bool, status ...string) {
	send := func(state string) {
		if _, err := daemon.SdNotify(false, state); err != nil {
			log.Warn("cannot reach systemd", "error", err)
		}
	}
	send(daemon.SdNotifyReady + "\nSTATUS=" + strings.Join(status, " "))
	// Switches the watchdog off, so that the last saves may take their time.
	defer daemon.SdNotify(false, daemon.SdNotifyStopping) //nolint:errcheck // Whoever listened may be gone.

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
