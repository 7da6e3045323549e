//go:build !linux

package fsutil

// A Watcher watches nothing here. macOS and Windows may report a change some
// time after it is made, which is too late for the call that follows an edit.
type Watcher struct{}

// Sig returns UnknownSig.
func (*Watcher) Sig([]string) FileSig {
	return UnknownSig
}
