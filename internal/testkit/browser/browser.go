// Package browser drives a real headless Chromium. A test fails if its page logs an error, throws,
// or breaks the content security policy.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"waystone/internal/child"
	"waystone/internal/testkit/wait"
)

// chromium is shared by the whole test process, and exits when that closes its pipe.
var chromium = sync.OnceValues(func() (context.Context, error) {
	profile, err := newProfileDir()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.UserDataDir(profile),
		chromedp.StartTimeout(wait.Timeout),
		chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU,       // WebGL is then drawn in software.
		chromedp.IgnoreCertErrors, // A test's HTTPS proxy signs its own certificate.
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.*, EXCLUDE ::1"),
	)
	allocator, _ := chromedp.NewExecAllocator(context.Background(), options...)
	root, _ := chromedp.NewContext(allocator)
	return root, chromedp.Do(root)
})

// newProfileDir also clears away the profiles of finished runs, since a test process has no last step.
func newProfileDir() (string, error) {
	pattern := filepath.Join(os.TempDir(), "waystone-test-chromium-")
	earlier, _ := filepath.Glob(pattern + "*")
	for _, dir := range earlier {
		var pid int
		if _, err := fmt.Sscanf(dir[len(pattern):], "%d-", &pid); err == nil && !child.Alive(pid) {
			_ = os.RemoveAll(dir)
		}
	}
	return os.MkdirTemp("", fmt.Sprintf("%s%d-", filepath.Base(pattern), os.Getpid()))
}

// Page is one tab. Its methods fail the test rather than return errors, and selectors are CSS.
type Page struct {
	t       testing.TB
	ctx     context.Context
	console console
}

// New opens a tab with cookies and storage of its own, closed when the test ends.
func New(t testing.TB) *Page {
	t.Helper()
	root, err := chromium()
	if err != nil {
		t.Fatalf("start Chromium (make test installs it): %v", err)
	}
	return open(t, root, chromedp.WithNewBrowserContext())
}

// NewTab opens another tab with the same cookies and storage.
func (p *Page) NewTab() *Page {
	p.t.Helper()
	return open(p.t, p.ctx)
}

func open(t testing.TB, parent context.Context, options ...chromedp.ContextOption) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(parent, options...)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		for _, complaint := range p.console.unexpected() {
			t.Errorf("browser console: %s", complaint)
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("open a tab: %v", err)
	}
	if err := chromedp.Listen(ctx, p.onEvent); err != nil {
		t.Fatalf("watch the console: %v", err)
	}
	// Otherwise only the newest of several tabs has focus.
	Call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return p
}

// Context is the tab's chromedp context, for whatever this package lacks.
func (p *Page) Context() context.Context { return p.ctx }

// Run runs any chromedp action.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := try(p, action)
	if err != nil {
		p.t.Fatalf("browser: %v", err)
	}
	return value
}

// Call sends any DevTools command.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return Run(p, func(ctx context.Context, tab *chromedp.Target) (R, error) {
		return cdp.Call(ctx, tab, command, params)
	})
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, wait.Timeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Viewport resizes the page, in CSS pixels.
func (p *Page) Viewport(width, height int) {
	p.t.Helper()
	Run(p, chromedp.EmulateViewport(int64(width), int64(height)))
}

// DarkMode sets the colour scheme that the visitor prefers.
func (p *Page) DarkMode(dark bool) {
	p.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
}

// DisableJavaScript stops the page's own scripts. Every method but CheckAccessibility still works.
func (p *Page) DisableJavaScript() {
	p.t.Helper()
	Call(p, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// SetCookie gives the browser a cookie for the site at url.
func (p *Page) SetCookie(url, name, value string) {
	p.t.Helper()
	Call(p, network.SetCookie, network.SetCookieParams{URL: url, Name: name, Value: value, Path: "/"})
}

// Screenshot writes the whole page to a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	const lossless = 100
	if err := os.WriteFile(path, Run(p, chromedp.FullScreenshot(lossless)), 0o644); err != nil {
		p.t.Fatal(err)
	}
}
