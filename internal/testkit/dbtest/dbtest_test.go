package dbtest

import "testing"

func TestDatabasesAreMigratedAndSeparate(t *testing.T) {
	first, second, empty := New(t), New(t), Connect(t, EmptyURL(t))
	Exec(t, first, `DROP TABLE characters CASCADE`)

	const hasCharacters = `SELECT to_regclass('characters') IS NOT NULL`
	if !Value[bool](t, second, hasCharacters) {
		t.Error("a change to one database reached another")
	}
	if Value[bool](t, empty, hasCharacters) {
		t.Error("the empty database has tables")
	}
}
