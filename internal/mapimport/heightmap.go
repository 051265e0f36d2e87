package mapimport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"math/bits"
	"path/filepath"
	"strings"

	"waystone/internal/sim/world"
)

// readHeightmap fills in the terrain's samples, and its size if that is not stated.
func (d *description) readHeightmap(path string, file []byte) (warnings []string, err error) {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case bytes.HasPrefix(file, []byte("\x89PNG")):
		return d.readPNG(file)
	case extension == ".png":
		return nil, errors.New("it is not a PNG file, despite its name")
	case extension == ".r16" || extension == ".raw":
		return d.readRaw(file)
	default:
		return nil, fmt.Errorf("%q files cannot be read; export the heights as .r16, .raw or .png", extension)
	}
}

func (d *description) readRaw(file []byte) ([]string, error) {
	t := &d.terrain
	if t.Columns == 0 {
		return nil, fmt.Errorf("a raw file does not say how large it is%s; %w", squareHint(len(file)), missing("size"))
	}
	if want := 2 * t.Columns * t.Rows; len(file) != want {
		return nil, fmt.Errorf("it has %d bytes, but %d × %d samples of 16 bits take %d: %s", len(file), t.Columns, t.Rows, want, sizeAdvice(len(file), want))
	}
	order := d.byteOrder
	if order == nil {
		order = binary.LittleEndian
	}
	t.Samples = make([]uint16, t.Columns*t.Rows)
	for i := range t.Samples {
		t.Samples[i] = order.Uint16(file[2*i:])
	}

	// Neither mistake changes the file's length, but each turns hills into spikes.
	const noisy, clearly = 8000, 4
	asRead := func(sample uint16) uint16 { return sample }
	if rough := roughness(t.Samples, 1, asRead); d.byteOrder == nil && rough > noisy && rough > clearly*roughness(t.Samples, 1, bits.ReverseBytes16) {
		return nil, errors.New(`its bytes seem to be in big-endian order; add the line "byte-order big", or "byte-order little" if they are not`)
	}
	if min(t.Columns, t.Rows) >= 16 && roughness(t.Samples, t.Columns, asRead) > clearly*max(roughness(t.Samples, t.Rows, asRead), roughness(t.Samples, 1, asRead)) {
		return []string{fmt.Sprintf(`the heightmap's rows do not line up; if the preview shows stripes, write "size %d %d"`, t.Rows, t.Columns)}, nil
	}
	return nil, nil
}

// roughness is the mean difference between samples that lie stride apart.
func roughness(samples []uint16, stride int, read func(uint16) uint16) float64 {
	sum := 0
	for i := stride; i < len(samples); i++ {
		sum += world.Abs(int(read(samples[i])) - int(read(samples[i-stride])))
	}
	return float64(sum) / float64(len(samples)-stride)
}

func sizeAdvice(got, want int) string {
	switch {
	case got == 2*want:
		return "it seems to hold 32-bit samples; export it with 16"
	case 2*got == want:
		return "it is cut short by half, or holds 8-bit samples"
	case got < want:
		return "it is cut short, or the size is wrong" + squareHint(got)
	default:
		return "the size is wrong" + squareHint(got)
	}
}

func squareHint(fileBytes int) string {
	if side := int(math.Sqrt(float64(fileBytes / 2))); side > 1 && 2*side*side == fileBytes {
		return fmt.Sprintf(" (%d × %[1]d would fit)", side)
	}
	return ""
}

func (d *description) readPNG(file []byte) ([]string, error) {
	t := &d.terrain
	header, err := png.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is cut short or damaged: %w", err)
	case max(header.Width, header.Height) > world.MaxSamples:
		return nil, fmt.Errorf("it is %d × %d, but the limit is %d each way", header.Width, header.Height, world.MaxSamples)
	case min(header.Width, header.Height) < 2:
		return nil, fmt.Errorf("it is %d × %d, but a heightmap needs at least 2 samples each way", header.Width, header.Height)
	case t.Columns != 0 && (t.Columns != header.Width || t.Rows != header.Height):
		return nil, fmt.Errorf("it is %d × %d, but line %d gives the size as %d × %d", header.Width, header.Height, d.setOn["size"], t.Columns, t.Rows)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("it is cut short or damaged: %w", err)
	}
	t.Columns, t.Rows = header.Width, header.Height
	t.Samples = make([]uint16, t.Columns*t.Rows)
	for i := range t.Samples {
		x, y := i%t.Columns, i/t.Columns
		red, green, blue, alpha := picture.At(x, y).RGBA()
		// Godot writes a single-channel image as red alone.
		if isHeight := green == blue && (green == red || green == 0); !isHeight || alpha != math.MaxUint16 {
			return nil, fmt.Errorf("pixel %d, %d is coloured or transparent; a heightmap must be opaque and grey, or red only", x, y)
		}
		t.Samples[i] = uint16(red)
	}
	if model := header.ColorModel; model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		return nil, nil
	}
	return []string{fmt.Sprintf("the heightmap has 8 bits, so the ground rises in steps of %.3g m; 16 bits would be smoother", world.Metres(t.MaxHeight-t.MinHeight)/255)}, nil
}
