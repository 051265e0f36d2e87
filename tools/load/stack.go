//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"

	"waystone/internal/database/private"
	"waystone/tools/internal/service"
)

const logShownOnFailure = 2000 // bytes, from the end

// stack is PostgreSQL, a portal and a game server, in a directory that goes when they do.
type stack struct {
	dir      string
	log      *os.File
	settings []string
	cores    cores

	postgres     *private.Server
	portal, game *service.Process
	metricsURL   string // the game server's
}

// start leaves s fit to stop, whatever it returns.
func (s *stack) start(ctx context.Context, settings ...string) (err error) {
	// The shell's settings could point at a real database, port or mailbox.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "WAYSTONE_") {
			_ = os.Unsetenv(name) // The name came from the environment, so it is valid.
		}
	}
	// Not in /tmp, which may be memory: commits should wait for a real disk.
	if s.dir, err = os.MkdirTemp("/var/tmp", "waystone-load-"); err != nil {
		return err
	}
	if s.log, err = os.Create(filepath.Join(s.dir, "log")); err != nil {
		return err
	}
	if s.postgres, err = private.Start(ctx, s.dir, slog.New(slog.NewTextHandler(s.log, nil))); err != nil {
		return err
	}
	metrics, err := freeAddress(ctx)
	if err != nil {
		return err
	}
	s.metricsURL = "http://" + metrics
	s.settings = append(settings, //nolint:gocritic // The caller is done with settings.
		"DATABASE_URL="+s.postgres.URL(), "WAYSTONE_DATA_DIR="+s.dir, "WAYSTONE_GAME_METRICS_LISTEN="+metrics,
		"WAYSTONE_LISTEN=127.0.0.1:0", "WAYSTONE_GAME_LISTEN=127.0.0.1:0", "WAYSTONE_WS_LISTEN=127.0.0.1:0")
	if s.portal, err = service.Serve(ctx, "portal", s.log, s.settings...); s.portal == nil {
		return cmp.Or(err, ctx.Err())
	}
	return s.startGame(ctx)
}

func (s *stack) startGame(ctx context.Context) error {
	return on(s.cores.server, func() (err error) {
		s.game, err = service.Serve(ctx, "gameserver", s.log, s.settings...)
		return cmp.Or(err, ctx.Err())
	})
}

func (s *stack) portalURL() string { return s.portal.Status }

// explain adds the end of the programs' log to an error.
func (s *stack) explain(err error) error {
	if err == nil || s.log == nil {
		return err
	}
	log, _ := os.ReadFile(s.log.Name()) // Without it the error still stands.
	return fmt.Errorf("%w\n\nThe log ends:\n%s", err, log[max(0, len(log)-logShownOnFailure):])
}

func (s *stack) stop() {
	s.game.Stop()
	s.portal.Stop()
	if s.postgres != nil {
		_ = s.postgres.Close() // Its files go next.
	}
	_ = s.log.Close()
	if err := os.RemoveAll(s.dir); err != nil {
		progress("Left behind: %v", err)
	}
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
