package embed

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/blevesearch/mmap-go"

	"memvault/index/embed/internal/kernel"
	"memvault/internal/fsutil"
)

// A model file is magic, a header as one line of JSON, the slices that walk
// visits in this machine's byte order, and a CRC of all that.
const (
	magic     = "memvault model 1\n"
	extension = ".model"
	alignment = 64
	// pointer names the model in use. Windows cannot replace a mapped file.
	pointer = "current"
)

// ErrNoModel says that no model has been pulled.
var ErrNoModel = errors.New("no embedding model; run `memvault model pull` to search by meaning")

var errDamaged = errors.New("the embedding model is damaged or outdated; run `memvault model pull` again")

// Open maps the model that Pull left in dir, without reading its weights.
func Open(dir string) (*Model, error) {
	name, err := os.ReadFile(filepath.Join(dir, pointer))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoModel
	} else if err != nil {
		return nil, err
	}
	f, err := os.Open(filepath.Join(dir, string(name)))
	if err != nil {
		return nil, errDamaged
	}
	defer func() { _ = f.Close() }()
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, errDamaged
	}
	m := &Model{file: data}
	rest, known := bytes.CutPrefix(data, []byte(magic))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if known && json.Unmarshal(line, &m.header) == nil && m.check() == nil {
		m.rules, m.layers = m.Rules, make([]layer, m.Layers)
		c := &cursor{data: data, at: len(magic) + len(line) + 1}
		m.walk(c)
		if !c.failed && c.at+crc32.Size == len(data) {
			return m, nil
		}
	}
	return nil, errors.Join(errDamaged, m.Close())
}

// Verify reads the whole model, and reports whether a byte has changed.
func (m *Model) Verify() error {
	end := len(m.file) - crc32.Size
	if crc32.ChecksumIEEE(m.file[:end]) != binary.LittleEndian.Uint32(m.file[end:]) {
		return errDamaged
	}
	return nil
}

// Close unmaps the model.
func (m *Model) Close() error { return (*mmap.MMap)(&m.file).Unmap() }

// install makes m the model of dir, in one step, and removes any other.
func (m *Model) install(dir string) error {
	body := &cursor{writing: true}
	m.walk(body)
	if body.failed {
		return errors.New("its tensors do not have the sizes that config.json gives")
	}
	// The title is left out, so that a copy under another name shares vectors.
	sum := sha256.New()
	_, _ = fmt.Fprint(sum, m.Heads, m.FirstToken, m.Rules, MaxTokens)
	sum.Write(body.data)
	m.Sum = hex.EncodeToString(sum.Sum(nil)[:8])
	line, err := json.Marshal(m.header)
	if err != nil {
		return err
	}
	file := &cursor{writing: true, data: fmt.Appendf(nil, "%s%s\n", magic, line)}
	section(file, &body.data, len(body.data))
	checksum := crc32.ChecksumIEEE(file.data)
	name := fmt.Sprintf("%s-%08x%s", m.Sum, checksum, extension)
	if err := fsutil.WriteFile(filepath.Join(dir, name), binary.LittleEndian.AppendUint32(file.data, checksum), 0o600); err != nil {
		return err
	}
	if err := fsutil.WriteFile(filepath.Join(dir, pointer), []byte(name), 0o600); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) && entry.Name() != name {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // if it is in use, the next pull will
		}
	}
	return err
}

// walk visits each slice of the model, in the order of the file.
func (m *Model) walk(c *cursor) {
	norm := func(n *layerNorm) {
		section(c, &n.scale, m.Width)
		section(c, &n.bias, m.Width)
	}
	dense := func(d *kernel.Dense, in, out int) {
		d.In, d.Out = in, out
		section(c, &d.Weights, in*out)
		section(c, &d.Factors, 2*out)
	}
	section(c, &m.slots, 2*m.Vocabulary)
	section(c, &m.ends, m.Vocabulary+1)
	section(c, &m.pieces, m.Characters)
	section(c, &m.scores, m.Vocabulary)
	section(c, &m.words, m.Vocabulary*m.Width)
	section(c, &m.wordScales, m.Vocabulary)
	section(c, &m.positions, MaxTokens*m.Width)
	norm(&m.norm)
	for i := range m.layers {
		l := &m.layers[i]
		dense(&l.qkv, m.Width, 3*m.Width)
		dense(&l.mix, m.Width, m.Width)
		norm(&l.mixNorm)
		dense(&l.up, m.Width, m.Inner)
		dense(&l.down, m.Inner, m.Width)
		norm(&l.downNorm)
	}
}

// A cursor moves through a model file, either making it or reading it.
type cursor struct {
	data            []byte
	at              int
	writing, failed bool
}

// section appends the n values of *s to the file, or points *s at them.
func section[T any](c *cursor, s *[]T, n int) {
	size := n * int(unsafe.Sizeof(*new(T)))
	if c.writing {
		c.failed = c.failed || len(*s) != n
		if !c.failed {
			c.data = append(c.data, make([]byte, roundUp(len(c.data), alignment)-len(c.data))...)
			c.data = append(c.data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*s))), size)...)
		}
		return
	}
	c.at = roundUp(c.at, alignment)
	c.failed = c.failed || size <= 0 || size > len(c.data)-c.at
	if !c.failed {
		*s = unsafe.Slice((*T)(unsafe.Pointer(&c.data[c.at])), n)
		c.at += size
	}
}
