package traces

import (
	"math/rand/v2"
	"slices"
	"testing"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

func TestMovement(t *testing.T) {
	var cases []object
	record := func(name, file string, rule *move.Rule, b move.Body, inputs []move.Input) {
		start := bodyRow(b)
		var steps [][]int
		for _, in := range inputs {
			b = rule.Step(b, in)
			steps = append(steps, append(inputRow(in), bodyRow(b)...))
		}
		cases = append(cases, object{"name": name, "map": file, "constants": rule.Constants, "start": start, "steps": steps})
	}
	held := func(yaw uint16, steps int) []move.Input {
		sprint := slices.Repeat([]move.Input{{Forward: move.FullAxis, Yaw: yaw, Sprint: true}}, steps)
		return append(sprint, slices.Repeat([]move.Input{{Yaw: yaw}}, 15)...)
	}
	rule := vale()
	for _, c := range []struct {
		name    string
		x, y, z int
		inputs  []move.Input
	}{
		{"into the plaza's wall", 0, 0, -8, held(0, 45)},
		{"along the wall into its pillar", 2, 0, -11, held(56000, 80)},
		{"over the bridge", 20, 0, 0, held(49152, 200)},
		{"off the cliff", 0, 8, -42, held(32768, 110)},
		{"against the cliff", -3, 0, -33, held(61000, 110)},
		{"into the map's corner", 77, 20, 79, held(40000, 140)},
		{"under the bridge", 33, -3, 1, play(1, 300)},
		{"in the keep", -49, 0, 3, play(2, 300)},
	} {
		record(c.name, "vale.map", rule, rule.Place(world.Point{X: c.x * m, Y: c.y * m, Z: c.z * m}, 0), c.inputs)
	}

	rule = &move.Rule{Constants: move.Defaults(), World: crags(t)}
	record("rough ground", "crags.map", rule, rule.Spawn(0), play(3, 1500))
	rule = &move.Rule{World: rule.World, Constants: move.Constants{
		WalkSpeed: 700, SprintSpeed: 1800, JumpSpeed: 900, FallSpeed: 600, Acceleration: 333, AirAcceleration: 77,
		Gravity: 41, MaxSlope: 1009, StepHeight: 700, Radius: 555, Height: 4000,
	}}
	record("other constants, with several strides a step", "crags.map", rule, rule.Spawn(0), play(4, 900))

	var sines, grounds [][]int
	for yaw := 0; yaw < world.Turn; yaw += 509 {
		sines = append(sines, []int{yaw, world.Sin(uint16(yaw)), world.Cos(uint16(yaw))})
	}
	terrain, random := &rule.World.Terrain, rand.New(rand.NewPCG(5, 5))
	for range 100 {
		x, z := terrain.OriginX+random.IntN(26*m)-m, terrain.OriginZ+random.IntN(19*m)-m
		ground := terrain.Ground(x, z)
		grounds = append(grounds, []int{x, z, ground.Height, ground.SlopeX, ground.SlopeZ})
	}
	holdJSON(t, "movement.json", object{"sines": sines, "crags_ground": grounds, "cases": cases})
}
