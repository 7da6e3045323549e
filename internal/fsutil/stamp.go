package fsutil

import (
	"strconv"
	"time"
)

// A Stamp sums up what the system says of a file, and changes when it does.
type Stamp uint64

// UnknownStamp matches no file, so that the next sweep looks again.
const UnknownStamp Stamp = 0

func stampFrom(facts ...uint64) Stamp {
	sum := uint64(0)
	for _, fact := range facts {
		sum = (sum ^ fact) * 0x9E3779B97F4A7C15
		sum ^= sum >> 29
	}
	return Stamp(sum | 1)
}

// SettledStamp returns a stamp that any later change will differ from. A
// second change in the same tick would not, so it waits for the tick to end.
func SettledStamp(path string) Stamp {
	s, changed := StampOf(path)
	age := time.Since(changed)
	// Some file systems count in whole seconds, which is too long to wait.
	if changed.Nanosecond() == 0 && age.Abs() < 2*time.Second {
		return UnknownStamp
	}
	if age >= 0 && age < clockTick {
		time.Sleep(clockTick - age)
	}
	return s
}

// StampText returns a file's stamp as text, or "" if the file is missing.
func StampText(path string) string {
	if s, _ := StampOf(path); s != UnknownStamp {
		return strconv.FormatUint(uint64(s), 16) + " "
	}
	return ""
}
