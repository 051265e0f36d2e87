package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Chromium logs every refusal as an error, though a refused form is the site working.
var harmless = regexp.MustCompile(`responded with a status of (400|401|403|409|422|429) |/favicon\.ico$`)

type console struct {
	mu      sync.Mutex
	errors  []string
	allowed []string
}

// AllowConsoleError lets through the errors that contain any of these texts, such as "status of 404".
func (p *Page) AllowConsoleError(texts ...string) {
	p.console.mu.Lock()
	defer p.console.mu.Unlock()
	p.console.allowed = append(p.console.allowed, texts...)
}

func (p *Page) onEvent(event any) {
	if p.t.Context().Err() != nil {
		return // The test is over, and its portal may stop before its page closes.
	}
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		p.console.add((&chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		if event.Type == runtime.ConsoleAPICalledTypeError || event.Type == runtime.ConsoleAPICalledTypeAssert {
			var parts []string
			for _, arg := range event.Args {
				parts = append(parts, cmp.Or(arg.Description, string(arg.Value)))
			}
			p.console.add(strings.Join(parts, " "))
		}
	case *log.EventEntryAdded: // Failed requests and policy violations.
		if event.Entry.Level == log.EntryLevelError {
			p.console.add(event.Entry.Text + " " + event.Entry.URL)
		}
	case *page.EventJavascriptDialogOpening:
		// A confirmation is accepted. An alert is how injected script shows itself.
		if event.Type == page.DialogTypeAlert {
			p.console.add("alert: " + event.Message)
		}
		go func() {
			_, _ = chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}()
	}
}

func (c *console) add(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !harmless.MatchString(text) {
		c.errors = append(c.errors, text)
	}
}

func (c *console) unexpected() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.errors), func(text string) bool {
		return slices.ContainsFunc(c.allowed, func(allowed string) bool { return strings.Contains(text, allowed) })
	})
}
