package sanctions

import (
	"fmt"
	"time"

	"waystone/internal/problem"
)

// Length is how long something lasts, in seconds. Zero is for ever.
type Length int64

// The units of a Length.
const (
	Forever Length = 0
	Minute  Length = 60
	Hour           = 60 * Minute
	Day            = 24 * Hour

	longest = 36500 * Day
)

func (l Length) check() error {
	if l < 0 || l > longest {
		return problem.InField("duration_seconds", "The length must be from a second to 100 years, or for ever.")
	}
	return nil
}

// interval is NULL for ever, which makes an expiry NULL too.
func (l Length) interval() *time.Duration {
	if l == Forever {
		return nil
	}
	return new(time.Duration(l) * time.Second)
}

// String completes "banned …", in the largest unit that is exact.
func (l Length) String() string {
	if l == Forever {
		return "for ever"
	}
	count, unit := l, "second"
	switch {
	case l%Day == 0:
		count, unit = l/Day, "day"
	case l%Hour == 0:
		count, unit = l/Hour, "hour"
	case l%Minute == 0:
		count, unit = l/Minute, "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("for %d %s", int64(count), unit)
}
