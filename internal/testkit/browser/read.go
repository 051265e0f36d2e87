package browser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"waystone/internal/testkit/wait"
)

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Exec runs JavaScript for its effect.
func (p *Page) Exec(script string) {
	p.t.Helper()
	Eval[chromedp.Void](p, script)
}

// URL is the address of the page.
func (p *Page) URL() string {
	p.t.Helper()
	return Eval[string](p, `location.href`)
}

// Text is what the first visible match shows.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return onElement[string](p, selector, "", `return element.innerText ?? element.textContent;`)
}

// Value is what the first visible matching field holds.
func (p *Page) Value(selector string) string {
	p.t.Helper()
	return onElement[string](p, selector, "", `return element.value;`)
}

// WaitFor waits until something that matches is visible.
func (p *Page) WaitFor(selector string) {
	p.t.Helper()
	p.WaitUntil(fmt.Sprintf(`[...document.querySelectorAll(%s)].some((e) => e.checkVisibility())`, quote(selector)))
}

// WaitUntil waits until a JavaScript expression is truthy.
func (p *Page) WaitUntil(expression string) {
	p.t.Helper()
	wait.NoError(p.t, expression, func() error {
		met, err := try(p, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if err == nil && !met {
			return errors.New("it is false")
		}
		return err
	})
}

// WaitForText waits until the page has loaded and shows this text.
func (p *Page) WaitForText(text string) {
	p.t.Helper()
	p.waitForText(fmt.Sprintf("the page shows %q", text), text, true)
}

// WaitForNoText waits until the page has loaded and does not show this text.
func (p *Page) WaitForNoText(text string) {
	p.t.Helper()
	p.waitForText(fmt.Sprintf("the page no longer shows %q", text), text, false)
}

func (p *Page) waitForText(what, text string, present bool) {
	p.t.Helper()
	wait.NoError(p.t, what, func() error {
		shown, err := try(p, chromedp.Evaluate[string](
			`if (document.readyState !== "complete") throw Error("the page is loading"); document.body.innerText`))
		if err == nil && strings.Contains(shown, text) != present {
			return fmt.Errorf("it shows:\n%s", shown)
		}
		return err
	})
}
