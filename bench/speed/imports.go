//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"
)

// imports times bringing the same notes from claude-mem into an empty vault.
func (b *bench) imports() {
	database := b.scratch("claude-mem.db")
	b.fail(b.writeClaudeMem(database))
	b.measure("`import claude-mem`, indexing included", b.slowRuns(), func(i int) sample {
		dir := b.scratch(fmt.Sprint("import-", i))
		b.fail(os.MkdirAll(filepath.Join(dir, ".memory"), 0o700))
		return b.memvault(fmt.Sprint("Imported ", len(b.Notes)), "-C", dir, "import", "claude-mem", database, "--project", "shop")
	})
}

func (b *bench) writeClaudeMem(path string) error {
	db, err := sqlite3.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	err = db.Exec(`BEGIN; CREATE TABLE observations
		(id INTEGER PRIMARY KEY, project, type, title, subtitle, narrative, concepts, files_modified, created_at_epoch)`)
	if err != nil {
		return err
	}
	insert, _, err := db.Prepare("INSERT INTO observations VALUES (NULL, 'shop', ?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	for _, n := range b.Notes {
		tags, _ := json.Marshal(n.Tags)
		files, _ := json.Marshal(n.Files)
		created := fmt.Sprint(n.Created.UnixMilli())
		for i, text := range []string{n.Type, n.Title, n.Description, n.Body, string(tags), string(files), created} {
			err = errors.Join(err, insert.BindText(i+1, text))
		}
		err = errors.Join(err, insert.Exec())
	}
	return errors.Join(err, insert.Close(), db.Exec("COMMIT"))
}
