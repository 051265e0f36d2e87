package stack

import (
	"context"
	"testing"
	"time"

	"waystone/internal/testkit/dbtest"
)

func TestPostgresStopsAndFreezesAndComesBack(t *testing.T) {
	s, pg := NewWithOwnPostgres(t)
	for name, fault := range map[string]struct{ begin, end func() }{
		"stopped": {pg.Stop, pg.Start},
		"frozen":  {pg.Freeze, pg.Thaw},
	} {
		fault.begin()
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		if s.DB.Ping(ctx) == nil {
			t.Errorf("PostgreSQL answered while %s", name)
		}
		cancel()
		fault.end()
		dbtest.Exec(t, s.DB, `TABLE accounts`)
	}
}
