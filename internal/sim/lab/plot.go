package lab

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"waystone/internal/sim/predict"
)

//go:embed plot.html
var plotPage string

// The drawing area of a chart, in the SVG's units, and the most points in a line.
const (
	chartWidth, chartHeight = 300, 130
	maxPoints               = 400
)

type section struct {
	Name, About string
	Panels      []panel
}

type panel struct {
	Result
	Charts []chart
}

type chart struct {
	Title, Left, Right, Bottom, Top string
	Predicted, Authoritative, Drawn string // SVG points
}

// WriteHTML writes a page that plots each result's first trial. It needs no other file.
func WriteHTML(w io.Writer, results []Result) error {
	page, err := template.New("plot").Parse(plotPage)
	if err != nil {
		return err
	}
	var sections []section
	for _, r := range results {
		if len(sections) == 0 || sections[len(sections)-1].Name != r.Scenario {
			sections = append(sections, section{Name: r.Scenario, About: r.about})
		}
		last := &sections[len(sections)-1]
		last.Panels = append(last.Panels, panel{r, charts(r.outcomes[0].path)})
	}
	return page.Execute(w, sections)
}

func charts(path []sample) []chart {
	if len(path) == 0 {
		return nil
	}
	start := path[0].authoritative
	return []chart{
		draw("From above, -Z to the right", "m", path, func(_ float64, v predict.Vector) (float64, float64) {
			return start.Z - v.Z, start.X - v.X
		}),
		draw("Distance from the start", "s", path, func(at float64, v predict.Vector) (float64, float64) {
			return at, math.Hypot(v.X-start.X, v.Z-start.Z)
		}),
		draw("Height", "s", path, func(at float64, v predict.Vector) (float64, float64) { return at, v.Y }),
	}
}

// span is the range of an axis.
type span struct{ low, high float64 }

func (s *span) include(value float64) { s.low, s.high = min(s.low, value), max(s.high, value) }

// rounded widens s to whole units, and to one unit at least.
func (s span) rounded() span {
	low := math.Floor(s.low) + 0 // Adding zero turns -0 into 0.
	return span{low, max(math.Ceil(s.high), low+1)}
}

func (s span) share(value float64) float64 { return (value - s.low) / (s.high - s.low) }

func draw(title, unit string, path []sample, place func(seconds float64, v predict.Vector) (x, y float64)) chart {
	across, up := span{math.Inf(1), math.Inf(-1)}, span{math.Inf(1), math.Inf(-1)}
	var lines [3][][2]float64
	for i := 0; i < len(path); i += len(path)/maxPoints + 1 {
		s := path[i]
		for n, v := range []predict.Vector{s.predicted, s.authoritative, s.drawn} {
			x, y := place(s.at.Seconds(), v)
			across.include(x)
			up.include(y)
			lines[n] = append(lines[n], [2]float64{x, y})
		}
	}
	across, up = across.rounded(), up.rounded()
	points := func(line [][2]float64) string {
		var text strings.Builder
		for _, p := range line {
			fmt.Fprintf(&text, "%.1f,%.1f ", across.share(p[0])*chartWidth, (1-up.share(p[1]))*chartHeight)
		}
		return text.String()
	}
	return chart{
		Title: title, Left: fmt.Sprintf("%.0f %s", across.low, unit), Right: fmt.Sprintf("%.0f %s", across.high, unit),
		Bottom: fmt.Sprintf("%.0f m", up.low), Top: fmt.Sprintf("%.0f m", up.high),
		Predicted: points(lines[0]), Authoritative: points(lines[1]), Drawn: points(lines[2]),
	}
}
