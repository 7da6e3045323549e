package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// An object is an agent's settings, or a part of them.
type object = map[string]any

// readJSON returns the settings in the files, of which the last has the last
// word. A file that is missing or broken has none, for its agent too.
func readJSON(paths ...string) object {
	all := object{}
	for _, path := range paths {
		data, err := fsutil.ReadFile(path)
		if err != nil {
			continue
		}
		var settings object
		data, _ = hujson.Standardize([]byte(textutil.Decode(data)))
		_ = json.Unmarshal(data, &settings)
		merge(all, settings)
	}
	return all
}

// merge copies from over into, and merges the objects that both have.
func merge(into, from object) {
	for key, value := range from {
		inner, ok := value.(object)
		if !ok {
			into[key] = value
			continue
		}
		merged := object{}
		merge(merged, objectAt(into, key))
		merge(merged, inner)
		into[key] = merged
	}
}

func objectAt(settings object, path ...string) object {
	for _, key := range path {
		settings, _ = settings[key].(object)
	}
	return settings
}

// only returns the settings that have one of the keys.
func only(settings object, keys ...string) object {
	kept := object{}
	maps.Copy(kept, settings)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return !slices.Contains(keys, key) })
	return kept
}

func environment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

func inHome(names ...string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, filepath.Join(names...))
}

// upward yields a folder and each that holds it. It yields nothing for "".
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir != "" && yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// records yields the lines of a transcript that hold one of the marks, decoded.
func records[Record any](transcript string, marks ...string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		file, err := os.Open(transcript)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()
		for lines := bufio.NewReader(file); err == nil; {
			var line []byte
			line, err = lines.ReadBytes('\n')
			marked := slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) })
			var record Record
			if marked && json.Unmarshal(line, &record) == nil && !yield(record) {
				return
			}
		}
	}
}

// jsonLines yields the lines of a program's output that are JSON, decoded.
func jsonLines[Line any](output string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for text := range strings.Lines(output) {
			var line Line
			if json.Unmarshal([]byte(text), &line) == nil && !yield(line) {
				return
			}
		}
	}
}
