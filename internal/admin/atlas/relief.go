package atlas

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"

	"waystone/internal/sim/world"
)

const (
	reliefPixels = 1280 // Along the longer side.
	contours     = 24   // From the lowest ground to the highest.
)

type tint [3]float64

var (
	// heightTints run from the map's lowest ground to its highest.
	heightTints = []tint{{96, 138, 122}, {138, 176, 128}, {178, 198, 142}, {214, 208, 160}, {232, 222, 196}}
	rock        = tint{150, 140, 128}
)

// relief paints the terrain by height with contour lines, lit from the north-west, with steep faces as rock.
func relief(t *world.Terrain) []byte {
	width, depth := t.EndX()-t.OriginX, t.EndZ()-t.OriginZ
	longer := max(width, depth)
	picture := image.NewRGBA(image.Rect(0, 0, max(reliefPixels*width/longer, 1), max(reliefPixels*depth/longer, 1)))
	columns, rows := picture.Rect.Dx(), picture.Rect.Dy()

	level := func(sample uint16) float64 {
		return float64(t.MinHeight) + float64(t.MaxHeight-t.MinHeight)*float64(sample)/math.MaxUint16
	}
	lowest := level(slices.Min(t.Samples))
	span := max(level(slices.Max(t.Samples))-lowest, 10*world.Metre) // Keeps a flat world from looking like mountains.
	reach := max(t.Cell/2, longer/reliefPixels)                      // Slopes are taken over this much, which hides the triangles.
	interval := span / contours
	height := func(x, z int) float64 { return float64(t.Ground(x, z).Height) }

	for row := range rows {
		for column := range columns {
			x, z := t.OriginX+width*(2*column+1)/(2*columns), t.OriginZ+depth*(2*row+1)/(2*rows)
			slopeX := (height(x+reach, z) - height(x-reach, z)) / float64(2*reach)
			slopeZ := (height(x, z+reach) - height(x, z-reach)) / float64(2*reach)
			// A contour fades out over one pixel's rise. Level ground and cliffs get none.
			slope, line := math.Hypot(slopeX, slopeZ), 0.0
			if rise := slope * float64(longer) / reliefPixels; slope > 0.02 && rise < interval/3 {
				line = max(1-math.Abs(math.Remainder(height(x, z)-interval/2, interval))/rise, 0)
			}
			picture.SetRGBA(column, row, shade((height(x, z)-lowest)/span, slopeX, slopeZ, line))
		}
	}
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 88}) // The size is valid, and a buffer takes every write.
	return encoded.Bytes()
}

// shade takes slopes as rise over run, and the altitude and the strength of a contour line from 0 to 1.
func shade(altitude, slopeX, slopeZ, line float64) color.RGBA {
	position := min(max(altitude, 0), 0.999) * float64(len(heightTints)-1)
	step, between := math.Modf(position)
	steepness := math.Hypot(slopeX, slopeZ)
	ground := mix(mix(heightTints[int(step)], heightTints[int(step)+1], between), rock, min(max(steepness-0.7, 0), 1))

	light := 0.98 + 0.2*(slopeX+slopeZ)/math.Hypot(steepness, 1) - 0.16*line
	channel := func(i int) uint8 { return uint8(min(ground[i]*light, 255)) }
	return color.RGBA{channel(0), channel(1), channel(2), 255}
}

func mix(from, to tint, share float64) (mixed tint) {
	for i := range mixed {
		mixed[i] = from[i] + (to[i]-from[i])*share
	}
	return mixed
}
