package memory

import (
	"log/slog"
	"os"
	"path/filepath"

	"memvault/internal/fsutil"
)

// maxLogSize is the size at which the log is set aside and started again.
const maxLogSize = 512 << 10

// LogFile returns the path of the log.
func (p Place) LogFile() string {
	return filepath.Join(p.State.Shared, "log")
}

// Logger returns a logger that writes redacted lines to the log. It touches
// no file until there is something to say.
func (p Place) Logger(level string) *slog.Logger {
	least := slog.LevelWarn
	_ = least.UnmarshalText([]byte(level))
	return slog.New(slog.NewTextHandler(logWriter{p}, &slog.HandlerOptions{
		Level: least,
		// Before quoting, which would hide a secret's shape.
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
				return a
			}
			return slog.String(a.Key, p.Scrub(a.Value.String()))
		},
	}))
}

type logWriter struct {
	place Place
}

func (w logWriter) Write(line []byte) (int, error) {
	if err := os.MkdirAll(w.place.State.Shared, 0o700); err != nil {
		return 0, err
	}
	file := w.place.LogFile()
	if info, err := os.Stat(file); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(file, file+".old")
	}
	return len(line), fsutil.Append(file, line)
}
