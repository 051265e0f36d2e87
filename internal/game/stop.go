package game

import (
	"context"
	"time"

	"waystone/internal/admin/commands"
	"waystone/internal/admin/servers"
	"waystone/internal/protocol"
)

// farewell is how long a stopping server keeps resending the reason to players who have not
// confirmed it. Their saves do not wait for this.
const farewell = 5 * time.Second

// ending is a stop in progress.
type ending struct {
	why     protocol.Kick
	since   time.Time
	restart bool
	fault   error // Set if the server did not stop by anyone's wish.
}

// stop saves and kicks everyone. The tick goes on until they have heard why.
func (s *Server) stop(e ending) {
	if s.ending != nil {
		return
	}
	s.log.Info("stopping", "players", len(s.players), "reason", e.why.Reason)
	e.since = s.now
	s.ending = &e
	for _, c := range s.clients {
		s.kick(c, e.why)
	}
	s.wake.heartbeat.now()
}

func (s *Server) stopAsOrdered(order servers.Shutdown) {
	code, did := protocol.Shutdown, "shut down"
	if order.Restart {
		code, did = protocol.Restart, "stopped for a restart"
	}
	result := did + " with " + count(len(s.players), "player") + " online"
	s.stop(ending{why: kickWith(code, order.Reason), restart: order.Restart})
	s.backlog.AddOutcome(commands.Outcome{CommandID: order.CommandID, Status: commands.Done, Result: result})
}

func (s *Server) everyoneHasLeft() bool {
	return s.ending != nil && (len(s.clients) == 0 || s.now.Sub(s.ending.since) > farewell)
}

// settle writes the backlog once the tick has ended: to the database, or else to the spool file.
func (s *Server) settle(ctx context.Context) error {
	if err := s.backlog.Write(ctx, s.config.Pool); err != nil {
		s.log.Warn("the database did not take the last writes; the next start will apply them",
			"writes", s.backlog.Len(), "file", s.spoolPath(), "error", err)
		s.run.Release(ctx)
		return s.backlog.Spool(s.spoolPath())
	}
	s.signOff(ctx)
	return nil
}

// signOff lists the server as offline. If that fails it only looks so a little later.
func (s *Server) signOff(ctx context.Context) {
	defer s.run.Release(ctx)
	err := s.run.Beat(ctx, servers.Vitals{State: servers.Offline}, s.state == servers.Maintenance)
	if err == nil {
		err = commands.Expire(ctx, s.config.Pool)
	}
	if err != nil {
		s.log.Warn("cannot mark the server as offline", "error", err)
	}
}
