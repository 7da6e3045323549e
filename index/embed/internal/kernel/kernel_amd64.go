package kernel

import "golang.org/x/sys/cpu"

// Accelerated reports whether this processor runs the vector code.
func Accelerated() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// GELU applies the activation function to a multiple of TileCols values.
func GELU(x []float32) {
	if Accelerated() {
		geluAVX2(x)
	} else {
		geluGo(x)
	}
}

// Softmax turns a multiple of TileCols base-2 logarithms into shares of one.
func Softmax(x []float32) {
	if Accelerated() {
		softmaxAVX2(x)
	} else {
		softmaxGo(x)
	}
}

func quantize(dst []int16, src []float32) float32 {
	if Accelerated() {
		return quantizeAVX2(dst, src, activationRange)
	}
	return round(dst, src, activationRange)
}

func intTile(out []float32, stride int, in []int16, panel []int8, scales, factors []float32) {
	if Accelerated() {
		intTileAVX2(out, stride, in, panel, scales, factors)
	} else {
		intTileGo(out, stride, in, panel, scales, factors)
	}
}

func floatTile(out []float32, stride int, a []float32, aStride int, b []float32, bStride, depth int) {
	if Accelerated() {
		floatTileAVX2(out, stride, a, aStride, b, bStride, depth)
	} else {
		floatTileGo(out, stride, a, aStride, b, bStride, depth)
	}
}

//go:noescape
func geluAVX2(x []float32)

//go:noescape
func softmaxAVX2(x []float32)

//go:noescape
func quantizeAVX2(dst []int16, src []float32, limit float32) float32

//go:noescape
func intTileAVX2(out []float32, stride int, in []int16, panel []int8, scales, factors []float32)

//go:noescape
func floatTileAVX2(out []float32, stride int, a []float32, aStride int, b []float32, bStride, depth int)
