package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
	"memvault/vault"
)

// maxExportMiB is the size of the largest JSON file, which is read whole.
const maxExportMiB = 512

// JSON reads what `memvault export` writes: an array of notes, or one a line.
// Each note keeps its id and its place in the vault.
func JSON(r io.Reader) (Batch, error) {
	data, err := fsutil.ReadAll(r, maxExportMiB)
	if err != nil {
		return Batch{}, fmt.Errorf("%w; export it in parts, with --since and --until", err)
	}
	records, err := jsonRecords(textutil.Decode(data))
	if err != nil {
		return Batch{}, err
	}
	var batch Batch
	for i, record := range records {
		if n, err := exportedNote(record); err != nil {
			batch.reject(fmt.Errorf("note %d: %w", i+1, err))
		} else {
			batch.Notes = append(batch.Notes, n)
		}
	}
	if len(batch.Notes) == 0 && len(records) > 0 {
		return Batch{}, fmt.Errorf("not an export of memvault: %s", batch.Warnings[0])
	}
	nameByPath(batch.Notes)
	return batch, nil
}

func jsonRecords(text string) ([]json.RawMessage, error) {
	var records []json.RawMessage
	switch trimmed := strings.TrimSpace(text); {
	case strings.HasPrefix(trimmed, "["):
		err := json.Unmarshal([]byte(text), &records)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
		}
		return records, err
	case json.Valid([]byte(trimmed)):
		return append(records, []byte(trimmed)), nil
	}
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			records = append(records, []byte(line))
		}
	}
	return records, nil
}

func exportedNote(record []byte) (*vault.Note, error) {
	var exported struct {
		vault.Note
		Created string `json:"created"`
	}
	decoder := json.NewDecoder(bytes.NewReader(record))
	decoder.UseNumber()
	err := decoder.Decode(&exported)
	if err != nil {
		return nil, err
	}
	n := &exported.Note
	if strings.TrimSpace(n.Title) == "" {
		return nil, errors.New("it has no title")
	}
	if exported.Created != "" {
		n.Created, err = vault.ParseTime(exported.Created)
	}
	n.ID = cmp.Or(n.ID, vault.DeriveID("json", n.Title, n.Body))
	return n, err
}

// nameByPath takes the old vault's folder off each path. That is what all the
// paths start with, up to any folder that a vault has inside it.
func nameByPath(notes []*vault.Note) {
	var prefix []string
	first := true
	for _, n := range notes {
		if n.Path == "" {
			continue
		}
		folders := strings.Split(path.Dir(n.Path), "/")
		if first {
			prefix, first = folders, false
		}
		for len(prefix) > len(folders) || !slices.Equal(prefix, folders[:len(prefix)]) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	if at := slices.Index(prefix, ".memory"); at >= 0 {
		prefix = prefix[:at+1]
	} else if at := slices.IndexFunc(prefix, vault.IsOwnFolder); at >= 0 {
		prefix = prefix[:at]
	}
	for _, n := range notes {
		name := vault.CleanPath(strings.TrimPrefix(n.Path, strings.Join(prefix, "/")+"/"))
		if filepath.IsLocal(name) && vault.IsNote(name) {
			n.Name = name
		}
		n.Path, n.Encrypted, n.Locked = "", false, false
	}
}
