package characters_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"waystone/internal/characters"
	"waystone/internal/problem"
	"waystone/internal/testkit/dbtest"
)

func TestCreatingAtTheSameMoment(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name     string
		names    []string
		accounts int
		want     int32
	}{
		{"look-alikes have one winner", []string{"Bill", "BILL", "BiII", "Вill", "Bi\u200bll", "bill"}, 6, 1},
		{"the limit holds", []string{"Ann", "Ben", "Cat", "Dan", "Eve", "Fay"}, 1, 2},
	}
	for _, test := range tests {
		db := dbtest.New(t)
		var ids []int64
		for n := range test.accounts {
			ids = append(ids, dbtest.Value[int64](t, db, `INSERT INTO accounts (email, password_hash) VALUES ($1, '') RETURNING id`, fmt.Sprint(n)))
		}
		var created atomic.Int32
		var racers sync.WaitGroup
		for n, name := range test.names {
			racers.Go(func() {
				_, err := characters.Create(t.Context(), db, ids[n%len(ids)], characters.Draft{Name: name}, 2)
				if err == nil {
					created.Add(1)
				} else if problem.From(err) == nil {
					t.Errorf("%s: %v", test.name, err)
				}
			})
		}
		racers.Wait()
		if created.Load() != test.want {
			t.Errorf("%s: created %d, want %d", test.name, created.Load(), test.want)
		}
	}
}
