package journal

import (
	"bytes"
	"errors"
	"os"
)

// Erase takes text out of the journal. It calls edit with each entry and the
// offset of its end, and stores those that edit says it has changed. One whose
// Kind is cleared is dropped. Entries are overwritten where they stand, so every
// offset stays true and hooks may append meanwhile.
func (j Journal) Erase(edit func(e *Entry, end int64) (changed bool)) error {
	if !j.Exists() {
		return nil
	}
	file, err := os.OpenFile(j.file(eventsFile), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for line, err := range j.entries(0) {
		if err == nil && edit(&line.Entry, line.end) {
			padded := append(bytes.Repeat([]byte{' '}, int(line.end-line.start-1)), '\n')
			if data, _ := line.encode(); line.Kind != "" && len(data) <= len(padded) {
				copy(padded, bytes.TrimSpace(data))
			}
			_, err = file.WriteAt(padded, line.start)
		}
		if err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return file.Close()
}
