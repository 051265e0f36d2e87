package move

import (
	"math"

	"waystone/internal/sim/world"
)

// Settings are the Constants as an operator writes them, tagged for the command line.
type Settings struct {
	WalkSpeed       float64 `default:"5"   env:"WAYSTONE_WALK_SPEED"       help:"Walking speed in m/s."`
	SprintSpeed     float64 `default:"8"   env:"WAYSTONE_SPRINT_SPEED"     help:"Sprinting speed in m/s."`
	JumpSpeed       float64 `default:"7.2" env:"WAYSTONE_JUMP_SPEED"       help:"Upward speed of a jump in m/s."`
	FallSpeed       float64 `default:"30"  env:"WAYSTONE_FALL_SPEED"       help:"Fastest fall in m/s."`
	Acceleration    int     `default:"50"  env:"WAYSTONE_ACCELERATION"     help:"Acceleration and braking on the ground in m/s²."`
	AirAcceleration int     `default:"15"  env:"WAYSTONE_AIR_ACCELERATION" help:"Acceleration and braking in the air in m/s²."`
	Gravity         int     `default:"22"  env:"WAYSTONE_GRAVITY"          help:"Gravity in m/s²."`
	MaxSlope        float64 `default:"60"  env:"WAYSTONE_MAX_SLOPE"        help:"Steepest ground to stand on, in degrees."`
	StepHeight      float64 `default:"0.4" env:"WAYSTONE_STEP_HEIGHT"      help:"Highest ledge to walk up, in metres."`
	BodyRadius      float64 `default:"0.3" env:"WAYSTONE_BODY_RADIUS"      help:"A player's radius in metres."`
	BodyHeight      float64 `default:"1.8" env:"WAYSTONE_BODY_HEIGHT"      help:"A player's height in metres."`
}

// Defaults returns the constants that the default Settings give.
func Defaults() Constants {
	return Constants{
		WalkSpeed: 300, SprintSpeed: 480, JumpSpeed: 432, FallSpeed: 1800,
		Acceleration: 50, AirAcceleration: 15, Gravity: 22,
		MaxSlope: 1750, StepHeight: 1440, Radius: 1080, Height: 6480,
	}
}

// Constants converts and checks the settings.
func (s Settings) Constants() (Constants, error) {
	speed := func(metresPerSecond float64) int { return world.Units(metresPerSecond / StepsPerSecond) }
	c := Constants{
		WalkSpeed: speed(s.WalkSpeed), SprintSpeed: speed(s.SprintSpeed),
		JumpSpeed: speed(s.JumpSpeed), FallSpeed: speed(s.FallSpeed),
		Acceleration: s.Acceleration, AirAcceleration: s.AirAcceleration, Gravity: s.Gravity,
		MaxSlope:   slopeOf(s.MaxSlope),
		StepHeight: world.Units(s.StepHeight), Radius: world.Units(s.BodyRadius), Height: world.Units(s.BodyHeight),
	}
	return c, c.Check()
}

// slopeOf allows a quarter of a degree more than asked. Heights are rounded, so the triangles of
// a face built at exactly the limit would otherwise fall on both sides of it.
func slopeOf(degrees float64) int {
	if degrees > 0 && degrees < 89 {
		return int(math.Round(math.Tan((degrees+0.25)*math.Pi/180) * world.SlopeOne))
	}
	return 0
}
