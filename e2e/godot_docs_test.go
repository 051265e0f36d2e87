package e2e

import (
	"strconv"
	"strings"
	"testing"

	"waystone/internal/testkit/godottest"
)

func TestGodotGuideConnectsAnEmptyProject(t *testing.T) {
	w := newGodotWorld(t)
	w.StartGameServer("main")
	_, rest, _ := strings.Cut(godottest.Source(t, "docs/godot.md"), "```gdscript\n")
	script, _, _ := strings.Cut(rest, "```")

	project := godottest.Empty(t)
	project.Copy("clients/godot/addons", "addons")
	project.Set("autoload/Waystone", `"*res://addons/waystone/waystone.gd"`) // What enabling the plugin does.
	project.Set("waystone/portal_url", strconv.Quote(w.portal.URL))
	project.Set("application/run/main_scene", `"res://main.tscn"`)
	project.Write("main.gd", script)
	project.Write("main.tscn", `[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="script"]
[node name="Main" type="Node3D"]
script = ExtResource("script")
`)

	for range 2 { // The second run finds the account and the character there.
		game := project.Start()
		game.WaitForLog("Playing as Ada")
		game.WaitFor(`shows("correction: replay")`)
		from := godottest.Eval[[3]float64](game, `Waystone.info.position`)
		game.Do(`key("Down", true)`)
		game.WaitFor(`Main.get_child(0).position.z > %f + 1`, from[2])
		game.Quit()
	}
}
