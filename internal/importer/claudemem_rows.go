package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"memvault/internal/fsutil"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A table is one of claude-mem's, as its database and its export name it.
type table struct{ sql, json string }

var (
	sessionTable     = table{"sdk_sessions", "sessions"}
	observationTable = table{"observations", "observations"}
	summaryTable     = table{"session_summaries", "summaries"}
	promptTable      = table{"user_prompts", "prompts"}

	// Sessions come first, since other rows refer to them.
	tables = [...]table{sessionTable, observationTable, summaryTable, promptTable}
)

// A row holds its columns by name, as text. Which ones it has depends on the
// version of claude-mem that wrote it.
type row map[string]string

func (r row) text(column string) string { return trimText(r[column]) }
func (r row) kind() string              { return strings.ToLower(r.text("type")) }
func (r row) session() string           { return cmp.Or(r["memory_session_id"], r["sdk_session_id"]) }
func (r row) agentSession() string      { return cmp.Or(r["content_session_id"], r["claude_session_id"]) }
func (r row) turn() string              { return r.session() + "\x00" + r["prompt_number"] }

// list reads a column that holds a JSON array. Any other text is one item.
func (r row) list(column string) []string {
	var values []any
	if json.Unmarshal([]byte(r[column]), &values) != nil {
		values = []any{r[column]}
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = trimText(jsonText(value))
	}
	return textutil.Unique(items)
}

// created reads the epoch if it is plausible in milliseconds, and else the date.
func (r row) created() time.Time {
	if ms, err := strconv.ParseFloat(r["created_at_epoch"], 64); err == nil && ms > 1e11 && ms < 1e14 {
		return time.UnixMilli(int64(ms)).UTC()
	}
	created, _ := vault.ParseTime(r["created_at"])
	return created
}

// jsonText returns a decoded JSON value as a database column would hold it.
func jsonText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	text, _ := json.Marshal(value) // what was decoded can be encoded
	return string(text)
}

// readClaudeMem calls visit with every row of a database or an export, and
// with nil for one that cannot be read.
func readClaudeMem(path string, visit func(table, row)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; name claude-mem's database or a JSON export of it", path)
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	const magic = "SQLite format 3\x00"
	head := make([]byte, len(magic))
	_, _ = file.ReadAt(head, 0)
	if string(head) == magic {
		return readDatabase(path, visit)
	}
	data, err := fsutil.ReadAll(file, maxExportMiB)
	if err != nil {
		return fmt.Errorf("%s: %w; import claude-mem's database instead", path, err)
	}
	return readExport(path, data, visit)
}

func readExport(path string, data []byte, visit func(table, row)) error {
	text := strings.TrimSpace(textutil.Decode(data))
	if !strings.HasPrefix(text, "{") {
		return fmt.Errorf("%s is neither a claude-mem database nor its JSON export", path)
	}
	var export map[string]any
	if err := json.Unmarshal([]byte(text), &export); err != nil {
		return fmt.Errorf("%s is damaged; export it again: %w", path, err)
	}
	if _, ok := export[observationTable.json].([]any); !ok {
		return fmt.Errorf("%s is not a claude-mem export: it has no list of observations", path)
	}
	for _, t := range tables {
		records, _ := export[t.json].([]any)
		for _, record := range records {
			var r row
			if columns, ok := record.(map[string]any); ok {
				r = make(row, len(columns))
				for name, value := range columns {
					r[name] = jsonText(value)
				}
			}
			visit(t, r)
		}
	}
	return nil
}

func readDatabase(path string, visit func(table, row)) error {
	uri, err := readOnlyURI(path)
	if err != nil {
		return err
	}
	err = readTables(uri, visit)
	switch {
	case errors.Is(err, errNoObservations):
		return fmt.Errorf("%s is not a claude-mem database: %w", path, err)
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB):
		return fmt.Errorf("%s is damaged; import a backup, or what sqlite3's .recover saves of it: %w", path, err)
	case err != nil:
		return fmt.Errorf("reading %s: %w; copy it with its -wal file to a folder of your own, and import the copy", path, err)
	}
	return nil
}

// readOnlyURI returns the name under which SQLite reads all of a database and
// leaves no trace. A running claude-mem keeps its newest rows in the -wal file.
// Where there is none, SQLite would create one, unless told that nothing changes.
func readOnlyURI(path string) (string, error) {
	path, err := fsutil.Resolve(path)
	if err != nil {
		return "", err
	}
	query := "mode=ro"
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		query += "&immutable=1"
	}
	uri := url.URL{Scheme: "file", Opaque: url.PathEscape(path), RawQuery: query}
	return uri.String(), nil
}

var errNoObservations = errors.New("it has no table of observations")

func readTables(uri string, visit func(table, row)) error {
	db, err := sqlite3.OpenFlags(uri, sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	// One transaction sees all tables at one instant.
	if err := db.Exec("PRAGMA busy_timeout = 5000; BEGIN"); err != nil {
		return err
	}
	present := map[string]bool{}
	if err := query(db, "SELECT name FROM sqlite_schema WHERE type = 'table'", func(r row) { present[r["name"]] = true }); err != nil {
		return err
	}
	if !present[observationTable.sql] {
		return errNoObservations
	}
	for _, t := range tables {
		if !present[t.sql] {
			continue
		}
		if err := query(db, "SELECT * FROM "+t.sql, func(r row) { visit(t, r) }); err != nil {
			return err
		}
	}
	return nil
}

func query(db *sqlite3.Conn, sql string, visit func(row)) error {
	stmt, _, err := db.Prepare(sql)
	if err != nil {
		return err
	}
	defer func() { _ = stmt.Close() }()
	names := make([]string, stmt.ColumnCount())
	for i := range names {
		names[i] = stmt.ColumnName(i)
	}
	for stmt.Step() {
		r := make(row, len(names))
		for i, name := range names {
			if text := stmt.ColumnText(i); text != "" {
				r[name] = strings.ToValidUTF8(text, "\uFFFD")
			}
		}
		visit(r)
	}
	return stmt.Err()
}
