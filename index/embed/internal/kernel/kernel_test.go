package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(n int, spread float64) []float32 {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64() * spread)
	}
	return x
}

func near(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestDense(t *testing.T) {
	const rows, in, out = 12, 80, 48
	x, w, bias := noise(rows*in, 1), noise(out*in, 0.1), noise(out, 1)
	want := make([]float32, rows*out)
	for i := range want {
		want[i] = bias[i%out]
		for k := range in {
			want[i] += x[i/out*in+k] * w[i%out*in+k]
		}
	}
	var input Rows
	input.Set(x, in)
	layer, got := Pack(w, bias), make([]float32, rows*out)
	layer.Apply(got, &input)
	near(t, got, want, 0.03)

	portable := slices.Clone(got)
	intTileGo(portable, out, input.values[:TileRows*in], layer.Weights, input.scales[:TileRows], layer.Factors)
	near(t, portable, got, 1e-5)
}

func TestDenseDoesNotOverflow(t *testing.T) {
	const depth = MaxDepth / TileCols * TileCols
	var input Rows
	input.Set(slices.Repeat([]float32{1}, TileRows*depth), depth)
	layer := Pack(slices.Repeat([]float32{1}, TileCols*depth), make([]float32, TileCols))
	got := make([]float32, TileRows*TileCols)
	layer.Apply(got, &input)
	near(t, got, []float32{depth}, 0.01)
}

func TestMultiply(t *testing.T) {
	const rows, depth, cols = 8, 7, 32
	a, b := Matrix{noise(rows*9, 1), 9}, Matrix{noise(depth*40, 1), 40}
	want := make([]float32, rows*cols)
	for i := range want {
		for k := range depth {
			want[i] += a.Data[i/cols*a.Stride+k] * b.Data[k*b.Stride+i%cols]
		}
	}
	got := make([]float32, rows*cols)
	Multiply(Matrix{got, cols}, a, b, rows, depth, cols)
	near(t, got, want, 1e-5)
	floatTileGo(got, cols, a.Data, a.Stride, b.Data, b.Stride, depth)
	near(t, got, want, 1e-5)
}

func TestGELU(t *testing.T) {
	x := append(noise(62, 3), -200, 200)
	var want []float32
	for _, v := range x {
		want = append(want, v*float32(1+math.Erf(float64(v)/math.Sqrt2))/2)
	}
	for _, gelu := range []func([]float32){GELU, geluGo} {
		got := slices.Clone(x)
		gelu(got)
		near(t, got, want, 1e-3)
	}
}

func TestSoftmax(t *testing.T) {
	x := append(noise(31, 2), -1e30)
	var sum float64
	for _, v := range x {
		sum += math.Exp2(float64(v))
	}
	var want []float32
	for _, v := range x {
		want = append(want, float32(math.Exp2(float64(v))/sum))
	}
	for _, softmax := range []func([]float32){Softmax, softmaxGo} {
		got := slices.Clone(x)
		softmax(got)
		near(t, got, want, 1e-4)
	}
}
