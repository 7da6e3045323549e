//go:build unix && !linux

package proc

// adoptOrphans does nothing: only Linux lets a process adopt its descendants.
func adoptOrphans() (end func()) {
	return func() {}
}
