//go:build !linux && !darwin && !windows

package proc

// describe knows no process here, so Caller returns the zero ID.
func describe(int) (name string, parent int, running bool) {
	return "", 0, false
}

func commandLine(int) []string { return nil }
