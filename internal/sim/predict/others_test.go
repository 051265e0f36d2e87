package predict

import (
	"math"
	"testing"

	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

// stage feeds Others a snapshot every third step, across the wrap of the server's clock.
type stage struct {
	*Others
	step uint32
	path []Vector
}

func newStage(first packet.Record) *stage {
	s := &stage{Others: NewOthers(vale()), step: math.MaxUint32 - 20}
	s.play(1, first)
	return s
}

func (s *stage) play(snapshots int, records ...packet.Record) {
	for i := range records {
		records[i].ID, records[i].Kind, records[i].Step = 1, packet.Player, uint8(s.step)
	}
	for range snapshots {
		s.Receive(&packet.Snapshot{Header: packet.Header{Step: s.step}, Records: records})
		s.wait(3)
		records = nil
	}
}

func (s *stage) wait(steps int) {
	for range steps {
		s.step++
		s.Frame(step)
		s.path = append(s.path, s.Find(1).Drawn())
	}
}

func (s *stage) end() Vector { return s.path[len(s.path)-1] }

func walkingNorth(z int) packet.Record {
	return packet.Record{Body: move.Body{Point: world.Point{Z: z}, VZ: -300, OnGround: true}, Wish: move.Wish{Z: -300}}
}

func TestOthersAreDrawnATenthOfASecondAgo(t *testing.T) {
	s := newStage(walkingNorth(0))
	if s.play(19); math.Abs(s.end().Z+5*0.9) > 0.001 {
		t.Errorf("after 1 s, drawn at %+v", s.end())
	}
}

func TestReckoningStopsAtAWall(t *testing.T) {
	s := newStage(walkingNorth(-10 * m))
	if s.play(40); math.Abs(s.end().Z+11.5) > 0.011 {
		t.Errorf("drawn at %+v", s.end())
	}
}

func TestEveryoneStopsAQuarterOfASecondAfterSnapshotsDo(t *testing.T) {
	s := newStage(walkingNorth(0))
	if s.wait(120); math.Abs(s.end().Z+5*(0.25-0.1)) > 0.001 {
		t.Errorf("drawn at %+v", s.end())
	}
}

func TestAMissIsBlendedButATeleportIsNot(t *testing.T) {
	for teleports, want := range map[uint8]int{0: 5, 1: 0} {
		s := newStage(packet.Record{Body: on(0, 0)})
		s.play(10)
		s.play(10, packet.Record{Body: on(m, 0), Teleports: teleports})
		between := 0
		for _, drawn := range s.path {
			if drawn.X > 0.01 && drawn.X < 0.99 {
				between++
			}
		}
		if between < want || between > 2*want || s.end().X != 1 {
			t.Errorf("%d teleports: %d frames on the way to %+v", teleports, between, s.end())
		}
	}
}

func TestSomeoneRarelyUpdatedIsDrawnFurtherInThePast(t *testing.T) {
	s := newStage(walkingNorth(0))
	for range 20 {
		s.play(10, walkingNorth(0))
	}
	if delay := s.Clock() - s.Find(1).Time(); delay < 20 {
		t.Errorf("the delay is %g steps", delay)
	}
	s.play(200, packet.Record{Body: on(0, 0)})
	if delay := s.Clock() - s.Find(1).Time(); math.Abs(delay-shortestDelay) > 0.001 {
		t.Errorf("at rest the delay is still %g steps", delay)
	}
}

func TestAGoneRecordRemoves(t *testing.T) {
	s := newStage(walkingNorth(0))
	if s.Receive(&packet.Snapshot{Header: packet.Header{Step: s.step}, Records: []packet.Record{{ID: 1}}}); s.Len() != 0 {
		t.Error("still in view")
	}
}
