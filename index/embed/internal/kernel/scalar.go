//go:build !amd64

package kernel

// GELU applies the activation function to a multiple of TileCols values.
func GELU(x []float32) { geluGo(x) }

// Softmax turns a multiple of TileCols base-2 logarithms into shares of one.
func Softmax(x []float32) { softmaxGo(x) }

func quantize(dst []int16, src []float32) float32 { return round(dst, src, activationRange) }
