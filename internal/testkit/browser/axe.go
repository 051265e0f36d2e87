package browser

import _ "embed"

//go:embed testdata/axe-core-4.14.1/axe.min.js
var axeSource string

// CheckAccessibility fails the test for each WCAG 2.2 A or AA violation that axe-core finds.
func (p *Page) CheckAccessibility() {
	p.t.Helper()
	if !Eval[bool](p, `"axe" in window`) {
		p.Exec(axeSource)
	}
	// A colour in transition has neither theme's contrast.
	p.Exec(`for (const a of document.getAnimations()) if (a instanceof CSSTransition) a.finish()`)
	violations := Eval[[]string](p, `axe.run({
		runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
		resultTypes: ["violations"],
		preload: false,
	}).then(({violations}) => violations.flatMap(
		(rule) => rule.nodes.map((node) => rule.id + " at " + node.html + "\n" + node.failureSummary)))`)
	for _, violation := range violations {
		p.t.Errorf("accessibility of %s: %s", p.URL(), violation)
	}
}
