package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"waystone/internal/bot"
	"waystone/internal/bot/bottest"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

// expectRun runs a command to its end, and checks its exit code and what it printed.
func expectRun(t *testing.T, command *stack.Process, wantCode int, wantTexts ...string) {
	t.Helper()
	output, code := command.Run()
	if code != wantCode {
		t.Fatalf("%s exited with %d, want %d", command, code, wantCode)
	}
	for _, text := range wantTexts {
		if !strings.Contains(output, text) {
			t.Errorf("%s did not print %q", command, text)
		}
	}
}

func TestABackupBringsTheGameBackOnAFreshMachine(t *testing.T) {
	t.Parallel()
	old := stack.New(t, "WAYSTONE_SAVE_INTERVAL=100ms")
	portal := old.StartPortal()
	old.StartGameServer("main")
	ada := bottest.SignUp(t, portal.URL, "Ada")
	playing := ada.Join(bot.ENet)
	playing.Say("remember me", "world")
	wait.Until(t, "the line and a save are stored", func() bool {
		return dbtest.Value[bool](t, old.DB, `SELECT EXISTS (SELECT FROM chat_messages, characters WHERE world IS NOT NULL)`)
	})
	file := filepath.Join(t.TempDir(), "backup.zip")
	expectRun(t, old.Command("portal", "backup", file), 0, "Wrote and checked")
	expectRun(t, old.Command("portal", "restore", "--replace", file), 1, "the database is in use")
	playing.Say("still here", "world")
	playing.WaitForChat("still here")

	// Another database and data directory, so another signing key. The portal keeps its address.
	portal.Stop()
	fresh := stack.On(t, dbtest.EmptyURL(t))
	expectRun(t, fresh.Command("portal", "restore", file), 0, "Restored the backup of")
	portal.Env = append(portal.Env, "DATABASE_URL="+fresh.DatabaseURL, "WAYSTONE_DATA_DIR="+fresh.DataDir)
	portal.Start()
	fresh.StartGameServer("main")
	ada.Join(bot.ENet)
	if got := dbtest.Value[string](t, fresh.DB, `SELECT string_agg(text, '|') FROM chat_messages`); got != "remember me" {
		t.Errorf("the restored chat is %q", got)
	}
}

func TestDailyBackups(t *testing.T) {
	t.Parallel()
	offsite := t.TempDir()
	s := stack.New(t, "WAYSTONE_BACKUP_KEEP=2", "WAYSTONE_UPKEEP_INTERVAL=50ms", "WAYSTONE_DISK_ALERT_PERCENT=0",
		`WAYSTONE_BACKUP_HOOK=cp "$1" "$OFFSITE"`, "OFFSITE="+offsite)
	backupWith := func(settings ...string) *stack.Process {
		command := s.Command("portal", "backup")
		command.Env = append(command.Env, settings...)
		return command
	}
	alert := func() string {
		return dbtest.Value[string](t, s.DB, `SELECT coalesce(max(message), '') FROM alerts WHERE key = 'backup' AND resolved_at IS NULL`)
	}

	expectRun(t, backupWith(), 0)
	expectRun(t, backupWith("WAYSTONE_BACKUP_HOOK=exit 3"), 1, "WAYSTONE_BACKUP_HOOK failed")
	if !strings.Contains(alert(), "exit status 3") {
		t.Errorf("after a failed hook the alert is %q", alert())
	}
	expectRun(t, backupWith(), 0)
	if alert() != "" {
		t.Errorf("after a good backup the alert is still %q", alert())
	}
	kept, _ := os.ReadDir(filepath.Join(s.DataDir, "backups"))
	copied, _ := os.ReadDir(offsite)
	if len(kept) != 2 || len(copied) != 2 || kept[1].Name() != copied[1].Name() || kept[0].Name() == copied[0].Name() {
		t.Errorf("want the last two of three kept, and the first and last copied; got %v and %v", kept, copied)
	}

	expectRun(t, backupWith("DATABASE_URL=postgres:///waystone?host="+offsite), 1, "reach the database")
	s.StartPortal()
	wait.Until(t, "the portal raises the alert", func() bool { return strings.Contains(alert(), "reach the database") })
}
