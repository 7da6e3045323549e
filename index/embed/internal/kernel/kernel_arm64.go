package kernel

// Accelerated reports whether this processor runs the vector code.
func Accelerated() bool { return true }

//go:noescape
func intTile(out []float32, stride int, in []int16, panel []int8, scales, factors []float32)

//go:noescape
func floatTile(out []float32, stride int, a []float32, aStride int, b []float32, bStride, depth int)
