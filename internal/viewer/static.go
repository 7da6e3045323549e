package viewer

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"net/http"
	"path"
	"time"
)

// serveStatic serves an embedded style sheet, script or font.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	data, err := files.ReadFile(r.URL.Path[1:])
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// Windows may have scripts registered as text/plain, which browsers refuse to run.
	if path.Ext(r.URL.Path) == ".js" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	// An embedded file has no time, and a new release must not meet an old script.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%08x"`, crc32.ChecksumIEEE(data)))
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(data))
}
