//go:build !amd64 && !arm64

package kernel

// Accelerated reports whether this processor runs the vector code.
func Accelerated() bool { return false }

var intTile, floatTile = intTileGo, floatTileGo
