// Package kernel is the arithmetic of a transformer. Its inner loops exist in
// portable Go and, some twenty times faster, for AVX2 and NEON.
package kernel

import "math"

// Products are computed a tile at a time, so every matrix is padded to a
// multiple of these.
const (
	TileRows = 4
	TileCols = 16
)

// MaxDepth is the most inputs that a Dense may have: beyond it, a sum of
// products could overflow 32 bits.
const MaxDepth = math.MaxInt32 / (math.MaxInt8 * activationRange)

// Activations keep 13 bits, since a few of them are far larger than the rest.
const activationRange = 4095

// A Dense is a linear layer with 8-bit weights.
type Dense struct {
	In, Out int
	// Weights holds a panel for each TileCols outputs. A panel holds, for each
	// pair of inputs and then each output, the two weights side by side.
	Weights []int8
	// Factors holds, for each panel, TileCols scales and then TileCols biases.
	Factors []float32
}

// Pack makes a Dense from a row of weights and a bias for each output.
func Pack(weights, bias []float32) Dense {
	d := Dense{In: len(weights) / len(bias), Out: len(bias)}
	d.Weights = make([]int8, len(weights))
	d.Factors = make([]float32, 2*d.Out)
	row := make([]int8, d.In)
	for o := range d.Out {
		first, col := o-o%TileCols, o%TileCols
		d.Factors[2*first+col] = Quantize8(row, weights[o*d.In:][:d.In])
		d.Factors[2*first+TileCols+col] = bias[o]
		for i, w := range row {
			d.Weights[first*d.In+(i-i%2)*TileCols+2*col+i%2] = w
		}
	}
	return d
}

// Rows is the input of a Dense: rows of integers, each with its scale.
type Rows struct {
	values []int16
	scales []float32
}

// Set quantizes x, which is a multiple of TileRows rows of the given width.
func (r *Rows) Set(x []float32, width int) {
	if cap(r.values) < len(x) {
		r.values = make([]int16, len(x))
	}
	r.values, r.scales = r.values[:len(x)], r.scales[:0]
	for at := 0; at < len(x); at += width {
		r.scales = append(r.scales, quantize(r.values[at:at+width], x[at:at+width]))
	}
}

// Apply writes the layer's outputs for each row of in.
func (d *Dense) Apply(out []float32, in *Rows) {
	// A panel stays in the first cache while every row passes over it.
	for col := 0; col < d.Out; col += TileCols {
		panel := d.Weights[col*d.In:][:TileCols*d.In]
		factors := d.Factors[2*col:][:2*TileCols]
		for row := 0; row < len(in.scales); row += TileRows {
			intTile(out[row*d.Out+col:][:(TileRows-1)*d.Out+TileCols], d.Out,
				in.values[row*d.In:][:TileRows*d.In], panel, in.scales[row:][:TileRows], factors)
		}
	}
}

// A Matrix is a view of floats in which each row starts Stride after the last.
type Matrix struct {
	Data   []float32
	Stride int
}

// Multiply sets out (rows × cols) to a (rows × depth) times b (depth × cols).
func Multiply(out, a, b Matrix, rows, depth, cols int) {
	for col := 0; col < cols; col += TileCols {
		panel := b.Data[col:][:(depth-1)*b.Stride+TileCols]
		for row := 0; row < rows; row += TileRows {
			floatTile(out.Data[row*out.Stride+col:][:(TileRows-1)*out.Stride+TileCols], out.Stride,
				a.Data[row*a.Stride:][:(TileRows-1)*a.Stride+depth], a.Stride, panel, b.Stride, depth)
		}
	}
}

// Quantize8 rounds src to 8 bits, and returns what one step is worth.
func Quantize8(dst []int8, src []float32) float32 {
	return round(dst, src, math.MaxInt8)
}
