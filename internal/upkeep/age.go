package upkeep

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Age is how long something is kept. Zero is for ever.
type Age time.Duration

// UnmarshalText reads whole days, such as 90d, or any Go duration, such as 36h.
func (a *Age) UnmarshalText(text []byte) error {
	duration := string(text)
	if days, found := strings.CutSuffix(duration, "d"); found {
		if count, err := strconv.ParseUint(days, 10, 32); err == nil {
			duration = fmt.Sprintf("%dh", 24*count)
		}
	}
	age, err := time.ParseDuration(duration)
	if err != nil || age < 0 {
		return fmt.Errorf("%q is not an age such as 90d or 36h, or 0 to keep for ever", text)
	}
	*a = Age(age)
	return nil
}
