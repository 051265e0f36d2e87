package bot

import (
	"math"
	"math/rand/v2"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

// Wander is a way of walking about: from one spot near Home to the next.
type Wander struct {
	Home   world.Point
	Radius float64 // metres
	// Restless bots never pause, which is the costly case for a server.
	Restless bool
}

type wanderer struct {
	Wander
	random *rand.Rand

	goal             world.Point
	sprint           bool
	patience, resume int // frames left to reach the goal, and until it sets off
	yaw              uint16
	blocked          int // frames
}

// Steering returns a function for Bot.Steer whose choices follow from the seed.
func (w Wander) Steering(seed uint64) func(move.Body) move.Input {
	return (&wanderer{Wander: w, random: rand.New(rand.NewPCG(seed, 0))}).steer //nolint:gosec // It must repeat.
}

func (w *wanderer) steer(body move.Body) move.Input {
	const (
		turnRate       = world.Turn / 90 // a frame
		jumpAt, giveUp = 10, 30          // frames against an obstacle
	)
	stuck := w.blocked > giveUp
	if w.patience--; w.patience < 0 || stuck || world.Length(w.goal.X-body.X, w.goal.Z-body.Z) < 2*world.Metre {
		w.chooseGoal(body)
	}
	if stuck {
		w.yaw += world.Turn / 2
	}
	dx, dz := w.goal.X-body.X, w.goal.Z-body.Z
	if w.resume--; w.resume >= 0 {
		return move.Input{Yaw: w.yaw}
	}
	if w.blocked++; world.Length(body.VX, body.VZ) > move.MetrePerSecond {
		w.blocked = 0
	}
	// Like a hand on a mouse, it turns at a limited rate and ignores a small error.
	if turn := int(int16(move.Toward(float64(dx), float64(dz)).Yaw - w.yaw)); world.Abs(turn) > turnRate/2 {
		w.yaw += uint16(max(-turnRate, min(turn, turnRate)))
	}
	jump := w.blocked == jumpAt || w.random.IntN(20*move.StepsPerSecond) == 0
	return move.Input{Forward: move.FullAxis, Yaw: w.yaw, Sprint: w.sprint, Jump: jump}
}

func (w *wanderer) chooseGoal(body move.Body) {
	sin, cos := math.Sincos(2 * math.Pi * w.random.Float64())
	distance := w.Radius * math.Sqrt(w.random.Float64())
	w.goal = world.Point{X: w.Home.X + world.Units(distance*sin), Z: w.Home.Z + world.Units(distance*cos)}
	w.sprint, w.yaw, w.blocked, w.resume = w.random.IntN(5) == 0, body.Yaw, 0, 0
	if !w.Restless && w.random.IntN(3) > 0 {
		w.resume = (1 + w.random.IntN(8)) * move.StepsPerSecond
	}
	w.patience = w.resume + (3+w.random.IntN(10))*move.StepsPerSecond
}
