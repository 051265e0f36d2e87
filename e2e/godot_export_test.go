package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"waystone/internal/sim/world"
	"waystone/internal/testkit/godottest"
	"waystone/internal/testkit/stack"
)

const (
	godotExporter = "addons/waystone/editor/export_map.gd"
	godotSpawn    = "[node name=\"Start\" type=\"Marker3D\" parent=\".\" groups=[\"waystone_spawn\"]]\n"
)

// godotLevel returns the example project with level.tscn, whose root has that script and then the rest.
func godotLevel(t *testing.T, script, rest string) *godottest.Project {
	t.Helper()
	t.Parallel()
	project := godottest.Example(t)
	project.Copy("e2e/testdata/godot", "tests")
	project.Write("level.tscn", fmt.Sprintf(`[gd_scene format=3]
[ext_resource type="Script" path="res://tests/%s" id="script"]
[node name="Green Valley" type="Node3D"]
script = ExtResource("script")
%s`, script, rest))
	return project
}

// exportAndImport takes level.tscn through the addon's exporter and `gameserver map import`.
func exportAndImport(t *testing.T, project *godottest.Project) (imported *world.World, report string) {
	t.Helper()
	text := filepath.Join(project.Dir, "my level.txt")
	report = project.RunScript(godotExporter, "res://level.tscn", text)
	expectRun(t, stack.NewProcess(t, stack.Binary(t, "cmd/gameserver"), "map", "import", text), 0, "Wrote")
	imported, err := world.Load(filepath.Join(project.Dir, "my level.map"))
	if err != nil {
		t.Fatal(err)
	}
	return imported, report
}

// topAt is the height at which a ray from the sky meets the map.
func topAt(w *world.World, x, z float64) float64 {
	at := world.At(x, 0, z)
	top := w.Terrain.Ground(at.X, at.Z).Height
	for _, solid := range w.SolidsNear(at.X, at.Z) {
		if solid.Covers(at.X, at.Z, 0) {
			top = max(top, solid.Top)
		}
	}
	return world.Metres(top)
}

func TestGodotExportsTheGroundThatItsPhysicsHas(t *testing.T) {
	for _, turn := range []int{0, 90, 180, 270} {
		t.Run(fmt.Sprint("turned by ", turn), func(t *testing.T) {
			project := godotLevel(t, "level.gd", fmt.Sprintf("turn = %d.0\n", turn))
			imported, report := exportAndImport(t, project)

			want := "Skipped Leaning/Shape: the box is tilted.\n" +
				"Skipped Boulder/Shape: a SphereShape3D cannot be exported; cover it with boxes.\n" +
				"Skipped Lift/Shape: its body can move.\n"
			if !strings.HasSuffix(report, want) || !strings.Contains(report, "2 boxes, 1 spawn points, 1 markers") {
				t.Errorf("the report is:\n%s", report)
			}
			spawn := world.Spawn{Point: world.At(95, 6.5, -55), Yaw: world.Turn / 4}
			stone := world.Marker{Kind: "waystone", Name: "Höhe #1", Point: world.At(101, 2, -51), Yaw: world.Turn / 4}
			if imported.Name != "Green Valley" || imported.Spawns[0] != spawn || imported.Markers[0] != stone {
				t.Errorf("%q has %v and %v", imported.Name, imported.Spawns, imported.Markers)
			}

			tolerance := 0.003
			if noted := regexp.MustCompile(`other diagonal, up to (\S+) m`).FindStringSubmatch(report); (noted != nil) != (turn%180 == 0) {
				t.Errorf("the report is wrong about the diagonal:\n%s", report)
			} else if noted != nil {
				metres, _ := strconv.ParseFloat(noted[1], 64)
				tolerance += metres + 0.005
			}
			project.Set("application/run/main_scene", `"res://level.tscn"`)
			game := project.Start()
			game.WaitFor(`frames > 5`)
			game.Do(`get_tree().current_scene.survey()`)
			game.Quit()
			var rays int
			var worst float64
			for line := range strings.Lines(game.Log()) {
				var x, y, z float64
				if _, err := fmt.Sscanf(line, "ground %f %f %f", &x, &y, &z); err == nil {
					rays, worst = rays+1, max(worst, math.Abs(topAt(imported, x, z)-y))
				}
			}
			if t.Logf("%d rays differ by up to %.4f m", rays, worst); rays != 900 || worst > tolerance {
				t.Errorf("want 900 within %.3f m", tolerance)
			}
		})
	}
}

func TestGodotExportsRegionsLaidOutAsTerrain3Ds(t *testing.T) {
	imported, report := exportAndImport(t, godotLevel(t, "terrain_3d.gd", godotSpawn))
	if !strings.Contains(report, "128 by 128 heights") || !strings.Contains(report, "4097 samples are holes or lie between regions") {
		t.Errorf("the report is:\n%s", report)
	}
	for _, spot := range [][2]float64{{0, 0}, {126, 126}, {-128, 126}, {126, -128}, {-1, 33.3}, {50.5, -1}} {
		if got, want := topAt(imported, spot[0], spot[1]), spot[0]/10+spot[1]/100; math.Abs(got-want) > 0.002 {
			t.Errorf("the ground at %v is at %.3f m, want %.3f", spot, got, want)
		}
	}
}

func TestGodotExportsALevelOfBoxesAndRefusesOneWithNoSpawn(t *testing.T) {
	t.Parallel()
	project := godottest.Example(t)
	const room = `[gd_scene format=3]
[sub_resource type="BoxShape3D" id="floor"]
size = Vector3(20, 1, 10)
[node name="Room" type="StaticBody3D"]
[node name="Floor" type="CollisionShape3D" parent="."]
position = Vector3(0, -0.5, 0)
shape = SubResource("floor")
`
	project.Write("level.tscn", room)
	expectRun(t, project.Command("--script", "res://"+godotExporter, "--", "res://level.tscn", "room.txt"), 1,
		"Nothing was exported: put a Marker3D in the group waystone_spawn.")

	project.Write("level.tscn", room+godotSpawn)
	imported, report := exportAndImport(t, project)
	if top := topAt(imported, 9.9, -4.9); top != 0 || !strings.Contains(report, "level ground was put under its boxes") {
		t.Errorf("the floor is at %v, and the report is:\n%s", top, report)
	}
}
