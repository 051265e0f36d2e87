package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"waystone/internal/bot/bottest"
	"waystone/internal/bot/relay"
	"waystone/internal/sim/link"
	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
	"waystone/internal/testkit/browser"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

func TestBrowserMovement(t *testing.T) {
	t.Parallel()
	s := stack.New(t, "WAYSTONE_SAVE_INTERVAL=200ms")
	portal := s.StartPortal()
	s.StartGameServer("main")
	const roundTrip = 200 * time.Millisecond
	laggy, err := relay.NewTCP(strings.TrimPrefix(portal.URL, "http://"), link.Conditions{RoundTrip: roundTrip, Jitter: 40 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(laggy.Close)
	page := newGamePage(t, bottest.SignUp(t, portal.URL, "Ada"))
	page.runFirst(blankScene)
	page.Open("http://" + laggy.Addr() + "/play") // Not the address that tickets name.
	page.waitToPlay()
	wall := whereAWalkNorthEnds(t, browser.Eval[world.Point](page.Page, predictor+`.body`))

	page.Exec(`window.path = []; waystone.framed.connect(() => path.push(waystone.crowd.me.position.z))`)
	page.hold("KeyW")
	page.WaitUntil(fmt.Sprint(predictor, `.server.body.z === `, wall.Z))
	page.waitForRest()
	page.release("KeyW")
	page.waitFrames(5)

	path := browser.Eval[[]float64](page.Page, `path`)
	for i := 1; i < len(path); i++ {
		if path[i] > path[i-1] {
			t.Errorf("frame %d drew a step back, from z = %v to %v", i, path[i-1], path[i])
		}
	}
	if got := browser.Eval[world.Point](page.Page, predictor+`.body`); got != wall || path[len(path)-1] != world.Metres(wall.Z) {
		t.Errorf("the player stopped at %v and is drawn at z = %v, want %v", got, path[len(path)-1], wall)
	}
	wait.Equal(t, "the saved position", wall.Z, func() int {
		return world.Units(dbtest.Value[float64](t, s.DB, `SELECT coalesce(z, 0) FROM characters`))
	})

	page.tap("F1")
	page.WaitUntil(predictor + `.policy === "off" && correction.innerText === "off" && overlay.checkVisibility()`)
	page.WaitUntil(fmt.Sprintf(`parseInt(document.getElementById("round-trip").innerText) >= %d &&
		loss.innerText === "0.0%%" && gap.innerText === "0.000 m" && corrections.innerText !== ""`, roundTrip.Milliseconds()))
	page.tap("F1")
	page.WaitUntil(predictor + `.policy === "replay"`)
}

func whereAWalkNorthEnds(t *testing.T, from world.Point) world.Point {
	t.Helper()
	rule, err := move.NewRule(world.Builtin(), move.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	body := rule.Place(from, 0)
	for range 10 * move.StepsPerSecond {
		body = rule.Step(body, move.Input{Forward: move.FullAxis})
	}
	if !body.AtRest() || body.Point == from {
		t.Fatalf("there is no wall north of %v", from)
	}
	return body.Point
}

func TestBrowserControls(t *testing.T) {
	t.Parallel()
	s := stack.New(t)
	s.StartGameServer("main")
	page := playInBrowser(t, s.StartPortal().URL, "Ada", blankScene)
	walking := predictor + `.body.vz !== 0`
	steers := func() bool {
		return browser.Eval[bool](page.Page, `waystone.controls.read(waystone.session.visit, 0).forward > 0`)
	}

	t.Log("a click walks to its marker")
	browser.Run(page.Page, chromedp.MouseClickXY(300, 190))
	marker := `waystone.stage.scene.getObjectByName("marker")`
	page.WaitUntil(marker + `.position.length() > 0 && !` + marker + `.visible`)
	page.waitForRest()
	if miss := browser.Eval[float64](page.Page, marker+`.position.distanceTo(waystone.crowd.me.position)`); miss > 0.5 {
		t.Errorf("the walk ended %.2f m from the marker", miss)
	}

	for leave, script := range map[string]string{
		"the window loses focus": `window.dispatchEvent(new Event("blur"))`,
		"the chat takes focus":   `say.focus()`,
	} {
		page.hold("KeyS")
		page.WaitUntil(walking)
		if page.Exec(script); steers() {
			t.Errorf("a key sticks when %s", leave)
		}
		page.waitForRest()
		page.Exec(`say.blur()`)
	}

	t.Log("a hidden tab lets go of its keys, and comes back without fast-forwarding")
	page.hold("KeyS")
	page.WaitUntil(walking)
	page.setHidden(true)
	hiddenAt := browser.Eval[int](page.Page, predictor+`.server.step`)
	page.WaitUntil(fmt.Sprint(predictor, `.server.step > `, hiddenAt+move.StepsPerSecond))
	page.Exec(`window.steps = []; { const before = ` + predictor + `.sequence;
		waystone.framed.connect(() => steps.push(` + predictor + `.sequence - before)) }`)
	page.setHidden(false)
	page.waitFrames(1)
	if steps := browser.Eval[int](page.Page, `steps[0]`); steps > 1 || steers() {
		t.Errorf("the first frame back ran %d steps, and a key is stuck: %v", steps, steers())
	}
	page.waitForRest()

	t.Log("the camera stays out of hills and walls, wherever the player stands and looks")
	if buried := browser.Eval[[]string](page.Page, `{
		const {land, stage} = waystone, orbit = new waystone.orbit.constructor(stage), buried = [];
		for (let i = 0; i < 3000; i++) {
			const feet = {x: (i * 7.31) % 130 - 65, z: (i * 3.77) % 130 - 65};
			feet.y = land.height(feet.x, feet.z);
			if (land.solidsAt(feet.x, feet.z, 0.3).length > 0 || land.steepness(feet.x, feet.z) > 1.7) continue;
			Object.assign(orbit, {yaw: i, pitch: (i % 5) * 0.3 - 0.35}).follow(feet, land, 1);
			const {x, y, z} = stage.camera.position, inside = (solid) => solid.bottom < y * 3600 && y * 3600 < solid.surface(x * 3600, z * 3600, 0).height;
			if (y < land.height(x, z) + 0.2 || land.solidsAt(x, z, 0.2).some(inside)) buried.push(JSON.stringify(feet));
		}
		buried
	}`); len(buried) > 0 {
		t.Errorf("the camera is buried for a player at %v", buried)
	}

	t.Log("the stick and the jump button work on a phone")
	browser.Run(page.Page, chromedp.EmulateViewport(320, 560, chromedp.EmulateMobile, chromedp.EmulateTouch))
	page.touch("#stick", 0.1)
	page.WaitUntil(predictor + `.server.body.vz < 0`)
	page.lift()
	page.waitForRest()
	page.touch("#jump", 0.5)
	page.WaitUntil(`!` + predictor + `.server.body.onGround`)
	page.lift()

	t.Log("the chat stays above an on-screen keyboard")
	page.Exec(`say.focus(); Object.defineProperty(visualViewport, "height", {value: 260}); visualViewport.dispatchEvent(new Event("resize"))`)
	page.WaitUntil(`say.getBoundingClientRect().bottom <= 260 && !stick.checkVisibility()`)
}

// setHidden minimises the window or brings it back.
func (p gamePage) setHidden(hidden bool) {
	p.t.Helper()
	state := map[bool]cdpbrowser.WindowState{true: cdpbrowser.WindowStateMinimized, false: cdpbrowser.WindowStateNormal}[hidden]
	window := browser.Call(p.Page, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	browser.Call(p.Page, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: !hidden})
	browser.Call(p.Page, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{
		WindowID: window.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: state},
	})
	p.WaitUntil(fmt.Sprint(`document.hidden === `, hidden))
}

// touch puts a finger on an element's middle line, that share of the way down.
func (p gamePage) touch(selector string, down float64) {
	p.t.Helper()
	p.WaitFor(selector)
	spot := browser.Eval[input.TouchPoint](p.Page, fmt.Sprintf(
		`(({x, y, width, height}) => ({x: x + width / 2, y: y + height * %v}))(document.querySelector(%q).getBoundingClientRect())`, down, selector))
	browser.Call(p.Page, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{&spot}})
}

func (p gamePage) lift() {
	p.t.Helper()
	browser.Call(p.Page, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
}
