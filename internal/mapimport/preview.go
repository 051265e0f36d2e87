package mapimport

import (
	"image"
	"image/color"
	"math"
	"slices"

	"waystone/internal/sim/world"
)

// PreviewPixels is the length of a preview's longer side.
const PreviewPixels = 1000

var (
	lowland   = color.RGBA{88, 140, 92, 255}
	highland  = color.RGBA{226, 218, 180, 255}
	steep     = color.RGBA{220, 50, 40, 255}
	box       = color.RGBA{60, 64, 76, 255}
	ramp      = color.RGBA{150, 156, 176, 255}
	goodSpawn = color.RGBA{255, 255, 255, 255}
	badSpawn  = color.RGBA{255, 0, 220, 255}
	marker    = color.RGBA{40, 150, 255, 255}
	outline   = color.RGBA{0, 0, 0, 255}
)

// Legend explains the colours of a preview.
const Legend = "-Z is up; red is too steep, grey is solid, white dots are spawn points, pink dots bad ones, blue dots markers"

// canvas is a picture of a terrain from above.
type canvas struct {
	*image.RGBA
	terrain *world.Terrain
	scale   float64 // length units to a pixel
}

// Preview draws the map from above, with the findings marked.
func (f *Findings) Preview() image.Image {
	t := &f.world.Terrain
	c := canvas{terrain: t, scale: float64(max(t.EndX()-t.OriginX, t.EndZ()-t.OriginZ)) / (PreviewPixels - 1)}
	c.RGBA = image.NewRGBA(image.Rectangle{Max: c.pixel(world.Point{X: t.EndX(), Z: t.EndZ()}).Add(image.Pt(1, 1))})
	c.shadeGround()
	for cell, isSteep := range f.steepCells {
		if isSteep {
			from := f.corner(cell)
			c.paint(from, world.Point{X: from.X + t.Cell, Z: from.Z + t.Cell}, steep, func(_, _ int) bool { return true })
		}
	}
	for i, s := range f.world.Solids {
		colour := map[world.Shape]color.RGBA{world.Box: box, world.Ramp: ramp}[s.Shape]
		if _, isSteep := slices.BinarySearch(f.SteepRamps, i); isSteep {
			colour = steep
		}
		reach := s.HalfX + s.HalfZ
		c.paint(world.Point{X: s.X - reach, Z: s.Z - reach}, world.Point{X: s.X + reach, Z: s.Z + reach}, colour, func(x, z int) bool {
			return s.Covers(x, z, int(c.scale/2)) // A wall thinner than a pixel still shows.
		})
	}
	for _, m := range f.world.Markers {
		c.dot(m.Point, marker)
	}
	for i, spawn := range f.world.Spawns {
		if f.BadSpawns[i] == "" {
			c.dot(spawn.Point, goodSpawn)
		} else {
			c.dot(spawn.Point, badSpawn)
		}
	}
	return c.RGBA
}

func (c canvas) pixel(p world.Point) image.Point {
	return image.Pt(int(math.Round(float64(p.X-c.terrain.OriginX)/c.scale)), int(math.Round(float64(p.Z-c.terrain.OriginZ)/c.scale)))
}

func (c canvas) spot(column, row int) (x, z int) {
	return c.terrain.OriginX + int(float64(column)*c.scale), c.terrain.OriginZ + int(float64(row)*c.scale)
}

// shadeGround tints the ground by height and lights it from the upper left.
func (c canvas) shadeGround() {
	t := c.terrain
	vertex := func(sample uint16) int {
		return t.Vertex(slices.Index(t.Samples, sample), 0)
	}
	lowest, highest := vertex(slices.Min(t.Samples)), vertex(slices.Max(t.Samples))
	for row := range c.Rect.Dy() {
		for column := range c.Rect.Dx() {
			ground := t.Ground(c.spot(column, row))
			altitude := float64(ground.Height-lowest) / float64(max(1, highest-lowest))
			light := 0.85 + 0.27*math.Tanh(float64(ground.SlopeX+ground.SlopeZ)/world.SlopeOne)
			mix := func(low, high uint8) uint8 {
				return uint8(light * (float64(low)*(1-altitude) + float64(high)*altitude))
			}
			c.SetRGBA(column, row, color.RGBA{mix(lowland.R, highland.R), mix(lowland.G, highland.G), mix(lowland.B, highland.B), 255})
		}
	}
}

// paint colours the pixels between two corners for which covers holds.
func (c canvas) paint(from, to world.Point, colour color.RGBA, covers func(x, z int) bool) {
	area := image.Rectangle{c.pixel(from), c.pixel(to).Add(image.Pt(1, 1))}.Intersect(c.Rect)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			if covers(c.spot(column, row)) {
				c.SetRGBA(column, row, colour)
			}
		}
	}
}

func (c canvas) dot(at world.Point, colour color.RGBA) {
	disc := func(pixels float64, colour color.RGBA) {
		radius := int(pixels * c.scale)
		c.paint(world.Point{X: at.X - radius, Z: at.Z - radius}, world.Point{X: at.X + radius, Z: at.Z + radius}, colour, func(x, z int) bool {
			return world.Length(x-at.X, z-at.Z) <= radius
		})
	}
	disc(6, outline)
	disc(4.5, colour)
}
