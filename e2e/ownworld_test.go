package e2e

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"waystone/internal/bot"
	"waystone/internal/bot/bottest"
	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
	"waystone/internal/testkit/stack"
)

func TestATeamImportsChecksAndPlaysItsOwnWorld(t *testing.T) {
	t.Parallel()
	s, dir := stack.New(t), t.TempDir()
	text, heights, built := filepath.Join(dir, "yard.txt"), filepath.Join(dir, "yard.R16"), filepath.Join(dir, "yard.map")
	save := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(wantCode int, want string, args ...string) {
		t.Helper()
		if output, code := s.Command("gameserver", append([]string{"map"}, args...)...).Run(); code != wantCode || !strings.Contains(output, want) {
			t.Fatalf("map %v ended with %d: %s", args, code, output)
		}
	}
	const yard = "name Yard\nheightmap yard.R16\nsize 3 2\nspacing 20\nheights 7 8\norigin -20 -10\nbox at 0 ground -3 size 10 3 1\n"
	save(heights, strings.Repeat("\x00", 12))

	save(text, yard+"spawn at 0 ground -3\nspwan at 0 0 0")
	expect(1, `line 9: "spwan"`, "import", text)
	save(text, yard+"spawn at 0 ground -3")
	expect(1, "is something else", "import", text, "--output", heights)
	expect(0, "Bad spawn points: 1", "import", text)
	expect(1, "is in a solid", "check", built)
	save(text, yard+"spawn at 0 ground 0")
	expect(0, "Wrote "+built, "import", text)
	expect(0, "Bad spawn points: 0", "check", built)
	preview, err := os.ReadFile(filepath.Join(dir, "yard.preview.png"))
	if size, _ := png.DecodeConfig(strings.NewReader(string(preview))); err != nil || size.Width != 1000 || size.Height != 501 {
		t.Errorf("the preview is %d × %d: %v", size.Width, size.Height, err)
	}

	portal := s.StartPortal()
	s.StartGameServer("main", "WAYSTONE_MAP="+built)
	player := bottest.SignUp(t, portal.URL, "Ada")
	for _, via := range []bot.Transport{bot.ENet, bot.WebSocket} {
		ada := player.Join(via)
		ada.Hold(move.Toward(0, -1))
		ada.Until("she is at the wall", func() bool { return ada.Position().Z < -2*world.Metre })
		if at, want := ada.WaitForRest(), world.At(0, 7, -2.2); at != want {
			t.Errorf("over %s she stopped at %v, want %v", via, at, want)
		}
	}
}
