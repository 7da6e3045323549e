package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// load writes the vault's and the user's file, and loads them.
func load(t *testing.T, vault, user string) (*Config, error) {
	t.Helper()
	dir, home := t.TempDir(), t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	for path, text := range map[string]string{filepath.Join(dir, FileName): vault, UserFile(): user} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir)
}

func TestSavedAnotherWayReadsTheSame(t *testing.T) {
	const clean = "format: 1\nrecall:\n  mode: semi-auto\n  sessions: 3\ncapture:\n  skip_tools: [A, B]\n"
	want, _ := load(t, clean, "")
	for _, text := range []string{
		"\uFEFF" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		"\n\n---\n" + clean + "\n\n",
		strings.ToUpper(clean),
		strings.ReplaceAll(clean, " ", "\u00a0"),
		"format: '1'\nrecall.mode: Semi_Auto\nrecall: {sessions: \"3\"}\ncapture:\n  skip-tools: A, B\n",
	} {
		got, err := load(t, text, "")
		if err != nil || got.ReadOnly != nil || len(got.Warnings) > 0 {
			t.Fatalf("%q: %v, %+v", text, err, got)
		}
		if got.Recall.Mode != RecallSemiAuto || !cmp.Equal(got.Recall, want.Recall) || !cmp.Equal(got.Capture, want.Capture) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestPrecedence(t *testing.T) {
	t.Setenv("MEMVAULT_RECALL_SESSIONS", "3")
	c, err := load(t,
		"recall: {sessions: 1, observations: 1, max_age_days: 1}\ncapture: {ignore_paths: [team]}",
		"recall: {sessions: 2, observations: 2}\ncapture: {ignore_paths: [mine]}")
	if err != nil {
		t.Fatal(err)
	}
	if r := c.Recall; r.Sessions != 3 || r.Observations != 2 || r.MaxAgeDays != 1 || !slices.Equal(c.Capture.IgnorePaths, []string{"team", "mine"}) {
		t.Errorf("got %+v", c)
	}
}

func TestAClonedFileCannotNameAnEndpoint(t *testing.T) {
	c, err := load(t, "extract:\n  with: openai\n  base_url: http://127.0.0.1:1\n", "")
	if err != nil || c.Extract != Default().Extract || len(c.Warnings) != 2 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestWhatCannotBeHonouredIsReadOnly(t *testing.T) {
	for _, text := range []string{"format: 2\nrecall: {mode: future}", "capture: {ignore_path: secrets}"} {
		if c, err := load(t, text, ""); err != nil || c.ReadOnly == nil {
			t.Errorf("%q: %+v, %v", text, c, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nrecall:\n  mode: manul":           "config.yaml:3: recall.mode must be one of",
		"recall: {max_memory_tokens: 1.200}": "config.yaml:1: recall.max_memory_tokens must be a whole number",
		"recall:\n\tmode: auto":              "indent with spaces",
		"recall: {min_score: 7}":             "from 0 to 1",
		"a: b\n\tc: d":                       "config.yaml: yaml: line 2",
	} {
		if _, err := load(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
