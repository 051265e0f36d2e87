package characters

import (
	"errors"
	"strings"
	"testing"
)

func TestNamesThatAreAccepted(t *testing.T) {
	for typed, want := range map[string]string{
		"Zoë": "Zoë", "Zoe\u0308": "Zoë", "Иван": "Иван", "さくら": "さくら", "李明": "李明", "محمد": "محمد", "प्रिया": "प्रिया",
		"  Mary   Jane ": "Mary Jane", "O’Brien": "O'Brien", "Ｗｉｄｅ": "Wide", "Bo\u200bb": "Bob", "\u202eEve": "Eve",
		"Bot 12": "Bot 12", "Badminton": "Badminton", "Modesto": "Modesto", "Stafford": "Stafford", "Dev Patel": "Dev Patel",
	} {
		if got, err := parseName(typed); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestNamesThatAreRefused(t *testing.T) {
	for _, typed := range []string{
		"", "A", strings.Repeat("a", MaxNameLength+1), "<b>Bob</b>", "=1+1", "9lives", "Bob\x07", "Bob😀",
		"\u3164\u3164\u3164", "Za\u0316\u0317\u0318\u0319lgo",
	} {
		if got, err := parseName(typed); err == nil {
			t.Errorf("%q was accepted as %q", typed, got)
		}
	}
}

func TestStaffLikeNamesAreReserved(t *testing.T) {
	for _, typed := range []string{
		"Admin", "ADMIN", "Аdmin", "AdmIn", "Ádmin", "Adm1n", "a.d.m.i.n", "Admin2", "adminbob", "TheAdmin",
		"Mod Kim", "GM_Ann", "GMAnn", "Game Master", "M0derator", "System", "Server", "Owner",
	} {
		if _, err := parseName(typed); !errors.Is(err, ErrNameReserved) {
			t.Errorf("%q: got %v, want it reserved", typed, err)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	tests := []struct {
		a, b string
		want bool
	}{
		{"Alice", "aLICE", true},
		{"Иван", "ИВАН", true},
		{"Zoë", "Zoe\u0308", true},
		{"Zoë", "ZOË", true},
		{"Zoë", "Zoё", true},
		{"Paypal", "Раураl", true},
		{"bob", "ВОВ", true},
		{"Bor", "Воr", true},
		{"Alice", "Al\u200dice", true},
		{"Ian", "lan", true},
		{"Bill", "BiII", true},
		{"Bill", "Bi11", true},
		{"Tom", "Torn", true},
		{"Tom", "T0M", true},
		{"Mary Jane", "Mary_Jane", true},
		{"Straße", "STRASSE", true},
		{"O'Brien", "O\u02bcBrien", true},
		{"J.R", "J\ua4f8R", true},
		{"ジョン・ドウ", "ジョンドウ", true},
		{"Bill", "Bi\u0307ll", true},
		{"Bill", "Bı\u0307ll", true},
		{"Anja", "Anj\u0307a", true},
		{"İpek", "ipek", true},
		{"Zoë", "Zoë\u0308", true},
		{"דוד", "דויד", false},
		{"Alice", "Alicia", false},
		{"Zoë", "Zoe", false},
		{"Иван", "Ivan", false},
		{"Han", "Nan", false},
		{"さくら", "サクラ", false},
		{"Bot 1", "Bot 2", false},
	}
	for _, test := range tests {
		a, errA := parseName(test.a)
		b, errB := parseName(test.b)
		if got := lookAlike(a, b); got != test.want || errA != nil || errB != nil {
			t.Errorf("%q and %q: got %t, want %t (%v, %v)", test.a, test.b, got, test.want, errA, errB)
		}
	}
}
