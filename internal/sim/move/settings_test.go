package move_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

func parse(t *testing.T, args ...string) (move.Constants, error) {
	t.Helper()
	var settings move.Settings
	if _, err := kong.Must(&settings).Parse(args); err != nil {
		t.Fatal(err)
	}
	return settings.Constants()
}

func TestTheDefaultSettingsGiveTheDefaults(t *testing.T) {
	if got, err := parse(t); err != nil || got != move.Defaults() {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestSettingsBeyondTheArithmeticAreRefused(t *testing.T) {
	for flag, want := range map[string]string{
		"--sprint-speed=31": "sprint_speed must be from 0.5 m/s to 30 m/s",
		"--walk-speed=9":    "sprint_speed must be at least walk_speed",
		"--jump-speed=NaN":  "jump_speed must be from",
		"--gravity=0":       "gravity must be from 1 m/s²",
		"--max-slope=90":    "max_slope must be from 10° to 75°",
		"--body-radius=1e9": "radius must be from 0.1 m to 1 m",
		"--step-height=1":   "step_height must be at most half of height",
	} {
		if _, err := parse(t, flag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", flag, err)
		}
	}
}

func TestConstantsHaveOneSetOfNames(t *testing.T) {
	var fromJSON map[string]int
	text, err := json.Marshal(move.Defaults())
	if err != nil || json.Unmarshal(text, &fromJSON) != nil || !maps.Equal(fromJSON, move.Defaults().Named()) {
		t.Errorf("%s is not %v", text, move.Defaults().Named())
	}
	if back, err := move.ConstantsFrom(fromJSON); err != nil || back != move.Defaults() {
		t.Errorf("%+v, %v", back, err)
	}
}

func TestTheMostExtremeConstantsStillKeepBodiesOutOfThings(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	either := func(a, b int) int { return []int{a, b}[random.IntN(2)] }
	for range 60 {
		c := move.Constants{
			WalkSpeed: either(30, 1800), SprintSpeed: 1800, JumpSpeed: either(0, 1800), FallSpeed: either(60, 6000),
			Acceleration: either(5, 2000), AirAcceleration: either(0, 2000), Gravity: either(1, 200),
			MaxSlope: either(181, 3798), Radius: either(m/10, m), Height: either(m/2, 5*m),
		}
		c.StepHeight = either(m/10, min(c.Height/2, 2*m))
		r, err := move.NewRule(world.Builtin(), c)
		if err != nil {
			t.Fatal(err)
		}
		b := r.Place(world.Point{X: either(33, -45) * m, Y: -3 * m}, 0)
		for range 30 {
			in := move.Input{Forward: move.FullAxis, Yaw: uint16(random.Uint32()), Sprint: random.IntN(2) == 0, Jump: random.IntN(4) == 0}
			if b = hold(r, b, in, random.IntN(30)); !r.Free(b.Point) {
				t.Fatalf("%+v: ended at %+v", c, b)
			}
		}
	}
}
