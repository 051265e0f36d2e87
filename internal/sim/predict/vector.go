package predict

import (
	"math"

	"waystone/internal/sim/world"
)

// Vector is a position for drawing, in metres.
type Vector struct{ X, Y, Z float64 }

// Metres converts a position.
func Metres(p world.Point) Vector {
	x, y, z := p.Metres()
	return Vector{x, y, z}
}

// Distance returns how far v is from w.
func (v Vector) Distance(w Vector) float64 { return math.Hypot(math.Hypot(v.X-w.X, v.Z-w.Z), v.Y-w.Y) }

// Toward returns the point that is a share of the way from v to w.
func (v Vector) Toward(w Vector, share float64) Vector {
	return Vector{v.X + (w.X-v.X)*share, v.Y + (w.Y-v.Y)*share, v.Z + (w.Z-v.Z)*share}
}

func plus(a, b world.Point) world.Point { return world.Point{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z} }
func minus(a, b world.Point) world.Point {
	return world.Point{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z}
}

func longerThan(p world.Point, length int) bool { return p.X*p.X+p.Y*p.Y+p.Z*p.Z > length*length }
