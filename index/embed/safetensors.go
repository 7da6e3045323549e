package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// tensors is an open safetensors file: the length of a JSON table, the table,
// and then the data. The first failed read is kept in err.
type tensors struct {
	file  *os.File
	start int64
	table map[string]struct {
		Type    string   `json:"dtype"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	err error
}

func openTensors(path string) (*tensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &tensors{file: file}
	var length int64
	err = binary.Read(file, binary.LittleEndian, &length)
	if err == nil {
		err = json.NewDecoder(io.LimitReader(file, length)).Decode(&t.table)
	}
	if err != nil {
		err = fmt.Errorf("%s is not a safetensors file (if it is a Git LFS pointer, run `git lfs pull`)", weightsFile)
		return nil, errors.Join(err, file.Close())
	}
	t.start = 8 + length
	return t, nil
}

// read returns the first n values of a tensor.
func (t *tensors) read(name string, n int) []float32 {
	values := make([]float32, n)
	if t.err != nil {
		return values
	}
	entry, ok := t.table[name]
	if !ok {
		entry = t.table["bert."+name]
	}
	size := map[string]int{"F32": 4, "F16": 2}[entry.Type]
	if size == 0 || entry.Offsets[1]-entry.Offsets[0] < int64(n*size) {
		t.err = fmt.Errorf("%s lacks %s, as %d floats of 32 or 16 bits", weightsFile, name, n)
		return values
	}
	data := make([]byte, n*size)
	if _, err := t.file.ReadAt(data, t.start+entry.Offsets[0]); err != nil {
		t.err = fmt.Errorf("%s is cut short: %w", weightsFile, err)
	}
	for i := range values {
		if size == 4 {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		} else {
			// Widening the fields leaves only the exponent's bias to correct.
			half := uint32(binary.LittleEndian.Uint16(data[2*i:]))
			values[i] = math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
		}
	}
	return values
}
