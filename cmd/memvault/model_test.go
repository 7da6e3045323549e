package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"memvault/index/embed/embedtest"
	"memvault/internal/fsutil"
)

// tinyModelCommand is `tinymodel DIR SYNONYMS...`, which writes a model. With
// -serve for DIR it serves one at $ENDPOINT, and logs requests to $WORK/requests.
func tinyModelCommand(ts *testscript.TestScript, _ bool, args []string) {
	groups := args[1:]
	if args[0] != "-serve" {
		ts.Check(os.RemoveAll(ts.MkAbs(args[0])))
		ts.Check(embedtest.WriteModel(ts.MkAbs(args[0]), groups...))
		return
	}
	log := filepath.Join(ts.Getenv("WORK"), "requests")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = fsutil.Append(log, append(body, '\n'))
		var request struct{ Input []string }
		_ = json.Unmarshal(body, &request)
		var data []any
		for i, text := range request.Input {
			vector := make([]float32, len(groups))
			for g, group := range groups {
				for word := range strings.FieldsSeq(group) {
					vector[g] += float32(strings.Count(text, word))
				}
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	ts.Defer(server.Close)
	ts.Setenv("ENDPOINT", server.URL+"/v1")
}
