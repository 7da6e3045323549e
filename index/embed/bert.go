package embed

import (
	"math"

	"memvault/index/embed/internal/kernel"
)

// scratch is the memory that one text passes through.
type scratch struct {
	x, out, qkv, inner, keys, shares []float32
	in                               kernel.Rows
}

// sized returns *s with length n, and whatever was in it.
func sized(s *[]float32, n int) []float32 {
	if cap(*s) < n {
		*s = make([]float32, n)
	}
	return (*s)[:n]
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// encode runs the network on one text's tokens.
func (m *Model) encode(tokens []int32) []float32 {
	s, _ := m.scratch.Get().(*scratch)
	if s == nil {
		s = new(scratch)
	}
	defer m.scratch.Put(s)

	width, rows := m.Width, roundUp(len(tokens), kernel.TileRows)
	x := sized(&s.x, rows*width)
	out := sized(&s.out, rows*width)
	qkv := sized(&s.qkv, rows*3*width)
	inner := sized(&s.inner, rows*m.Inner)
	clear(x)
	for row, token := range tokens {
		for i, v := range m.words[int(token)*width:][:width] {
			x[row*width+i] = float32(v) * m.wordScales[token]
		}
	}
	m.addAndNorm(x, m.positions, m.norm)

	apply := func(d *kernel.Dense, dst, src []float32) {
		s.in.Set(src, d.In)
		d.Apply(dst, &s.in)
	}
	for i := range m.layers {
		l := &m.layers[i]
		apply(&l.qkv, qkv, x)
		m.attend(s, out, qkv, len(tokens))
		apply(&l.mix, out, out)
		m.addAndNorm(x, out, l.mixNorm)
		apply(&l.up, inner, x)
		kernel.GELU(inner)
		apply(&l.down, out, inner)
		m.addAndNorm(x, out, l.downNorm)
	}

	pooled := len(tokens)
	if m.FirstToken {
		pooled = 1
	}
	vector := make([]float32, width)
	for row := range pooled {
		for i, v := range x[row*width:][:width] {
			vector[i] += v
		}
	}
	Normalize(vector)
	return vector
}

// attend mixes the values of n tokens, head by head. The queries already
// carry the scale of the softmax.
func (m *Model) attend(s *scratch, out, qkv []float32, n int) {
	width, size := m.Width, m.Width/m.Heads
	rows := roundUp(n, kernel.TileRows)
	cols := roundUp(n, kernel.TileCols)
	keys := kernel.Matrix{Data: sized(&s.keys, size*cols), Stride: cols}
	shares := kernel.Matrix{Data: sized(&s.shares, rows*cols), Stride: cols}
	for head := 0; head < width; head += size {
		for token := range n {
			for i, v := range qkv[(3*token+1)*width+head:][:size] {
				keys.Data[i*cols+token] = v
			}
		}
		kernel.Multiply(shares, kernel.Matrix{Data: qkv[head:], Stride: 3 * width}, keys, rows, size, cols)
		for row := range rows {
			scores := shares.Data[row*cols:][:cols]
			for padding := n; padding < cols; padding++ {
				scores[padding] = -1e30
			}
			kernel.Softmax(scores)
		}
		values := kernel.Matrix{Data: qkv[2*width+head:], Stride: 3 * width}
		kernel.Multiply(kernel.Matrix{Data: out[head:], Stride: width}, shares, values, rows, n, size)
	}
}

// addAndNorm sets each row of x to the layer norm of its sum with y's.
func (m *Model) addAndNorm(x, y []float32, norm layerNorm) {
	for at := 0; at < len(x); at += m.Width {
		row := x[at:][:m.Width]
		other, scale, bias := y[at:][:len(row)], norm.scale[:len(row)], norm.bias[:len(row)]
		var sum, squares float32
		for i := 1; i < len(row); i += 2 {
			a, b := row[i-1]+other[i-1], row[i]+other[i]
			row[i-1], row[i] = a, b
			sum += a + b
			squares += a*a + b*b
		}
		mean := sum / float32(len(row))
		variance := max(0, squares/float32(len(row))-mean*mean)
		factor := float32(1 / math.Sqrt(float64(variance)+m.Epsilon))
		for i, v := range row {
			row[i] = (v-mean)*factor*scale[i] + bias[i]
		}
	}
}
