//go:build unix && !linux

package proc

// adoptStrays does nothing: only Linux lets a process adopt its descendants.
func adoptStrays() (end func()) {
	return func() {}
}
