package bot

import (
	"testing"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

func TestWanderersKeepMovingAndStayNearHome(t *testing.T) {
	rule := move.Rule{Constants: move.Defaults(), World: world.Builtin()}
	for seed := range uint64(10) {
		const frames = 120 * move.StepsPerSecond
		body, moving := rule.Spawn(seed), 0
		steer := Wander{Radius: 30, Restless: true}.Steering(seed)
		for range frames {
			if body = rule.Step(body, steer(body)); world.Length(body.VX, body.VZ) > move.MetrePerSecond {
				moving++
			}
			if away := world.Metres(world.Length(body.X, body.Z)); away > 36 {
				t.Fatalf("seed %d strayed %.0f m", seed, away)
			}
		}
		if moving < frames*9/10 {
			t.Errorf("seed %d moved in only %d of %d frames", seed, moving, frames)
		}
	}
}

func TestNamesDiffer(t *testing.T) {
	seen := map[string]bool{}
	for number := range 4147 {
		if name := Name(number); seen[name] {
			t.Fatalf("%s comes twice", name)
		}
		seen[Name(number)] = true
	}
}
