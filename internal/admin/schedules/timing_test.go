package schedules

import (
	"slices"
	"testing"
	"time"
)

func TestNext(t *testing.T) {
	daily := func(clock, zone string) Timing { return Timing{Repeat: Daily, Time: clock, TimeZone: zone} }
	for name, c := range map[string]struct {
		timing Timing
		from   string
		want   []string
	}{
		"a skipped time comes an hour later": {daily("02:30", "America/New_York"), "2027-03-13T00:00",
			[]string{"2027-03-13T07:30", "2027-03-14T07:30", "2027-03-15T06:30"}},
		"a repeated time comes once": {daily("01:30", "America/New_York"), "2027-11-06T00:00",
			[]string{"2027-11-06T05:30", "2027-11-07T05:30", "2027-11-08T06:30"}},
		"a repeated time comes once east of Greenwich": {daily("02:30", "Europe/Berlin"), "2027-10-30T00:00",
			[]string{"2027-10-30T00:30", "2027-10-31T00:30", "2027-11-01T01:30"}},
		"midnight is skipped": {daily("00:00", "America/Havana"), "2027-03-13T00:00",
			[]string{"2027-03-13T05:00", "2027-03-14T05:00", "2027-03-15T04:00"}},
		"weekdays are the zone's own": {Timing{Repeat: Weekly, Weekdays: []string{"mon", "sat"}, Time: "01:00", TimeZone: "Asia/Tokyo"}, "2027-01-04T00:00",
			[]string{"2027-01-08T16:00", "2027-01-10T16:00", "2027-01-15T16:00"}},
		"an interval ignores the clocks": {Timing{Repeat: Interval, EveryMinutes: 45, TimeZone: "Europe/Berlin"}, "2027-10-31T00:00",
			[]string{"2027-10-31T00:45", "2027-10-31T01:30", "2027-10-31T02:15"}},
		"once is once": {Timing{Repeat: Once, Date: "2027-07-01", Time: "12:00", TimeZone: "Europe/Berlin"}, "2027-01-01T00:00",
			[]string{"2027-07-01T10:00"}},
	} {
		const layout = "2006-01-02T15:04"
		moment, _ := time.Parse(layout, c.from)
		var got []string
		for found := true; found && len(got) < 3; {
			if moment, found = c.timing.Next(moment, moment); found {
				got = append(got, moment.UTC().Format(layout))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestADailyScheduleFiresOnceOnEachDayOfTheYear(t *testing.T) {
	for _, zone := range []string{"America/Santiago", "America/Nuuk", "Australia/Lord_Howe", "Africa/Casablanca", "Pacific/Chatham", "Europe/London"} {
		for _, clock := range []string{"00:00", "01:30", "02:15", "03:00", "23:30"} {
			timing := Timing{Repeat: Daily, Time: clock, TimeZone: zone}
			previous, _ := timing.Next(time.Time{}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
			for range 365 {
				next, _ := timing.Next(previous, previous)
				if gap := next.Sub(previous); gap < 23*time.Hour || gap > 25*time.Hour {
					t.Fatalf("%s in %s: %v is followed by %v", clock, zone, previous, next)
				}
				previous = next
			}
		}
	}
}
