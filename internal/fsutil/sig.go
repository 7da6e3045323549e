package fsutil

import (
	"strconv"
	"time"
)

// A FileSig sums up what the system says of a file, and changes when it does.
type FileSig uint64

// UnknownSig matches no file, so that the next sweep looks again.
const UnknownSig FileSig = 0

func sigFrom(facts ...uint64) FileSig {
	sum := uint64(0)
	for _, fact := range facts {
		sum = (sum ^ fact) * 0x9E3779B97F4A7C15
		sum ^= sum >> 29
	}
	return FileSig(sum | 1)
}

// SettledSig returns a signature that any later change will differ from. A
// second change in the same tick would not, so it waits for the tick to end.
func SettledSig(path string) FileSig {
	s, changed := SigOf(path)
	age := time.Since(changed)
	// Some file systems count in whole seconds, which is too long to wait.
	if changed.Nanosecond() == 0 && age.Abs() < 2*time.Second {
		return UnknownSig
	}
	if age >= 0 && age < clockTick {
		time.Sleep(clockTick - age)
	}
	return s
}

// SigText returns a file's signature as text, or "" if the file is missing.
func SigText(path string) string {
	if s, _ := SigOf(path); s != UnknownSig {
		return strconv.FormatUint(uint64(s), 16) + " "
	}
	return ""
}
