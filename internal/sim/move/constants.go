package move

import (
	"fmt"
	"math"

	"waystone/internal/sim/world"
)

// StepsPerSecond is how often the rule runs.
const StepsPerSecond = 60

// MetrePerSecond is a speed of 1 m/s, in length units a step.
const MetrePerSecond = world.Metre / StepsPerSecond

// Constants are the rule's tuning values, under the names they have in `welcome`.
type Constants struct {
	WalkSpeed       int `json:"walk_speed"`       // units a step
	SprintSpeed     int `json:"sprint_speed"`     // units a step
	JumpSpeed       int `json:"jump_speed"`       // units a step
	FallSpeed       int `json:"fall_speed"`       // units a step, at most
	Acceleration    int `json:"acceleration"`     // units a step per step, which is also m/s²
	AirAcceleration int `json:"air_acceleration"` // likewise
	Gravity         int `json:"gravity"`          // likewise
	MaxSlope        int `json:"max_slope"`        // rise over run, in thousandths
	StepHeight      int `json:"step_height"`      // units
	Radius          int `json:"radius"`           // units
	Height          int `json:"height"`           // units
}

// Named returns the constants as `welcome` carries them.
func (c Constants) Named() map[string]int {
	named := map[string]int{}
	for _, f := range c.fields() {
		named[f.name] = *f.value
	}
	return named
}

// ConstantsFrom undoes Named. It ignores names that it does not know.
func ConstantsFrom(named map[string]int) (Constants, error) {
	var c Constants
	for _, f := range c.fields() {
		*f.value = named[f.name]
	}
	return c, c.Check()
}

// Check refuses values that the arithmetic or the payloads cannot carry.
func (c Constants) Check() error {
	for _, f := range c.fields() {
		if *f.value < f.least || *f.value > f.most {
			return fmt.Errorf("%s must be from %s to %s", f.name, f.show(f.least), f.show(f.most))
		}
	}
	if c.SprintSpeed < c.WalkSpeed {
		return fmt.Errorf("sprint_speed must be at least walk_speed, %s", showSpeed(c.WalkSpeed))
	}
	if 2*c.StepHeight > c.Height {
		return fmt.Errorf("step_height must be at most half of height, %s", showLength(c.Height/2))
	}
	return nil
}

type field struct {
	name        string
	value       *int
	least, most int
	show        func(int) string
}

func (c *Constants) fields() []field {
	const fastest = 30 * MetrePerSecond // a snapshot's record holds speeds up to 33.8 m/s
	return []field{
		{"walk_speed", &c.WalkSpeed, MetrePerSecond / 2, fastest, showSpeed},
		{"sprint_speed", &c.SprintSpeed, MetrePerSecond / 2, fastest, showSpeed},
		{"jump_speed", &c.JumpSpeed, 0, fastest, showSpeed},
		{"fall_speed", &c.FallSpeed, MetrePerSecond, 100 * MetrePerSecond, showSpeed},
		{"acceleration", &c.Acceleration, 5, 2000, showAcceleration},
		{"air_acceleration", &c.AirAcceleration, 0, 2000, showAcceleration},
		{"gravity", &c.Gravity, 1, 200, showAcceleration},
		{"max_slope", &c.MaxSlope, slopeOf(10), slopeOf(75), showSlope},
		{"step_height", &c.StepHeight, world.Metre / 10, 2 * world.Metre, showLength},
		{"radius", &c.Radius, world.Metre / 10, world.MaxRadius, showLength},
		{"height", &c.Height, world.Metre / 2, 5 * world.Metre, showLength},
	}
}

func showSpeed(n int) string        { return fmt.Sprintf("%.3g m/s", float64(n)/MetrePerSecond) }
func showAcceleration(n int) string { return fmt.Sprintf("%d m/s²", n) }
func showLength(n int) string       { return fmt.Sprintf("%.3g m", world.Metres(n)) }
func showSlope(n int) string {
	return fmt.Sprintf("%.0f°", math.Atan2(float64(n), world.SlopeOne)*180/math.Pi)
}
