//go:build !linux

package fsutil

func swapIn(temp, path string, _ func(file string) bool) error {
	return Rename(temp, path)
}
