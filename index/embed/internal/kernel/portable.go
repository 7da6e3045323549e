package kernel

import "math"

func round[T int8 | int16](dst []T, src []float32, limit float32) float32 {
	largest := float32(1e-20)
	for _, v := range src {
		v = float32(math.Abs(float64(v)))
		if v > largest {
			largest = v
		}
	}
	factor := limit / largest
	for i, v := range src {
		dst[i] = T(math.RoundToEven(float64(v * factor)))
	}
	return largest / limit
}

func intTileGo(out []float32, stride int, in []int16, panel []int8, scales, factors []float32) {
	depth := len(in) / TileRows
	for row, scale := range scales {
		var sums [TileCols]int32
		for i := 0; i < depth; i += 2 {
			a := int32(in[row*depth+i])
			b := int32(in[row*depth+i+1])
			pairs := (*[2 * TileCols]int8)(panel[i*TileCols:])
			for col := range sums {
				sums[col] += a*int32(pairs[2*col]) + b*int32(pairs[2*col+1])
			}
		}
		for col, sum := range sums {
			out[row*stride+col] = float32(sum)*scale*factors[col] + factors[TileCols+col]
		}
	}
}

func floatTileGo(out []float32, stride int, a []float32, aStride int, b []float32, bStride, depth int) {
	for row := range TileRows {
		var sums [TileCols]float32
		for i, v := range a[row*aStride:][:depth] {
			for col, w := range (*[TileCols]float32)(b[i*bStride:]) {
				sums[col] += v * w
			}
		}
		copy(out[row*stride:], sums[:])
	}
}

// exp2 is 2 to the power x, to five digits.
func exp2(x float32) float32 {
	if x < -60 {
		x = -60
	} else if x > 60 {
		x = 60
	}
	whole := math.RoundToEven(float64(x))
	f := x - float32(whole)
	p := 1 + f*(0.69312418+f*(0.24024099+f*(0.05590642+f*0.00958285)))
	return p * math.Float32frombits(uint32(int32(whole)+127)<<23)
}

func geluGo(x []float32) {
	for i, v := range x {
		// The tanh form, whose error is far below that of 8-bit weights.
		x[i] = v / (1 + exp2(v*(-2.3022082-0.10294324*v*v)))
	}
}

func softmaxGo(x []float32) {
	largest := x[0]
	for _, v := range x {
		if v > largest {
			largest = v
		}
	}
	var sum float32
	for i, v := range x {
		x[i] = exp2(v - largest)
		sum += x[i]
	}
	factor := 1 / sum
	for i := range x {
		x[i] *= factor
	}
}
