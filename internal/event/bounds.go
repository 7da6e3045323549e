package event

import (
	"bytes"
	"slices"

	"memvault/internal/textutil"
)

const (
	maxName  = 256
	maxPath  = 4096
	maxPaths = 1000
	// maxValues is how many values of JSON are decoded, at some 100 bytes each.
	maxValues = 1 << 20
)

// Bounded returns e without the names and paths that are too long to be real.
// Its texts are left to redaction, which must see them before they are cut.
func (e Event) Bounded() Event {
	for _, name := range []*string{&e.Session, &e.Turn, &e.Cause, &e.Branch} {
		*name = textutil.Clip(*name, maxName)
	}
	tooLong := func(path string) bool { return len(path) > maxPath }
	for _, path := range []*string{&e.Dir, &e.Transcript} {
		if tooLong(*path) {
			*path = ""
		}
	}
	if e.Tool != nil {
		tool := *e.Tool
		tool.ID = textutil.Clip(tool.ID, maxName)
		tool.Paths = slices.DeleteFunc(slices.Clone(tool.Paths[:min(len(tool.Paths), maxPaths)]), tooLong)
		e.Tool = &tool
	}
	return e
}

// hasTooManyValues reports whether decoding JSON would take far more memory
// than its text does.
func hasTooManyValues(data []byte) bool {
	if len(data) < maxValues {
		return false
	}
	for values := 0; values <= maxValues; {
		between, rest, found := bytes.Cut(data, []byte(`"`))
		values += bytes.Count(between, []byte(",")) + bytes.Count(between, []byte("{"))
		length := stringLength(rest)
		if !found || length < 0 {
			return values > maxValues
		}
		data = rest[length+1:]
	}
	return true
}
