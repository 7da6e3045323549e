package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/llm"
)

// Level says how much a finding matters.
type Level string

// The levels. Only a Problem makes `doctor` fail.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// A Finding is the outcome of one of `doctor`'s checks.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"status"`
	Detail string `json:"detail"`
}

// Okf returns a finding that all is well.
func Okf(check, format string, args ...any) Finding {
	return Finding{check, OK, fmt.Sprintf(format, args...)}
}

// Warningf returns a finding that is worth knowing, but stops nothing.
func Warningf(check, format string, args ...any) Finding {
	return Finding{check, Warning, fmt.Sprintf(format, args...)}
}

// Problemf returns a finding that needs mending. Its text says how.
func Problemf(check, format string, args ...any) Finding {
	return Finding{check, Problem, fmt.Sprintf(format, args...)}
}

// checks lists what is examined in an open vault, in the order it is shown.
func (m *Memory) checks() []func(context.Context) []Finding {
	return []func(context.Context) []Finding{
		m.examineSettings,
		m.examineVisibility,
		m.examineStaging,
		m.examineWriting,
		m.examineIndex,
		m.examineVectors,
		m.examineExtractor,
		m.examineKeys,
		m.examineProjects,
	}
}

// Examine checks the vault and its local state. The Place is the zero one
// unless there is a vault.
func Examine(ctx context.Context, opts Options) (Place, []Finding) {
	place, err := Locate(opts)
	if errors.Is(err, ErrNoVault) && place.outsideCheckout(ctx) {
		return Place{}, []Finding{place.sparseFinding()}
	} else if err != nil {
		return Place{}, []Finding{Problemf("vault", "%v", err)}
	}
	findings := []Finding{Okf("vault", "%s", place.Vault.Dir)}
	if m, err := place.Open(); err != nil {
		findings = append(findings, Problemf("settings", "%v", err))
	} else {
		for _, check := range m.checks() {
			findings = append(findings, check(ctx)...)
		}
	}
	return place, append(findings, place.examineLog())
}

func (m *Memory) examineSettings(context.Context) []Finding {
	var findings []Finding
	for _, warning := range m.Config.Warnings {
		findings = append(findings, Warningf("settings", "%s", warning))
	}
	if m.Config.ReadOnly != nil {
		findings = append(findings, Problemf("settings", "%v", m.Config.ReadOnly))
	}
	return findings
}

// examineVisibility finds what would keep new notes from reaching the team.
func (m *Memory) examineVisibility(ctx context.Context) []Finding {
	if m.Repo == nil {
		return []Finding{Warningf("git", "this is no git repository, so notes are not shared or reviewed")}
	}
	if m.trackedPath() == "" {
		return nil
	}
	if m.outsideCheckout(ctx) {
		return []Finding{m.sparseFinding()}
	}
	var paths []string
	for _, folder := range []string{"decisions", "observations", "sessions", "plans"} {
		paths = append(paths, m.PathOf(path.Join(folder, "note.md")))
	}
	rule, err := m.Repo.IgnoredBy(ctx, paths...)
	switch {
	case err != nil:
		return []Finding{Problemf("git", "%v", err)}
	case rule != "" && !m.Vault.Exists(".gitignore"):
		return []Finding{Problemf("git", "notes are hidden from git by %s; run `memvault init` to restore the vault's .gitignore", rule)}
	case rule != "":
		return []Finding{Problemf("git", "notes are hidden from git by %s; remove that rule, or add `!/%s/` after it", rule, m.PathOf(""))}
	}
	return []Finding{Okf("git", "new notes are visible to git")}
}

func (p Place) outsideCheckout(ctx context.Context) bool {
	if p.Repo == nil {
		return false
	}
	outside, _ := p.Repo.OutsideCheckout(ctx, p.PathOf(config.FileName)) // without git, nothing is known of it
	return outside
}

func (p Place) sparseFinding() Finding {
	return Problemf("vault", "the sparse checkout leaves %[1]s out; run `git sparse-checkout add %[1]s`", p.PathOf(""))
}

func (m *Memory) examineWriting(context.Context) []Finding {
	var findings []Finding
	_ = os.MkdirAll(m.State.Shared, 0o700) // if it fails, so does the file below
	for _, dir := range []string{m.Vault.Dir, m.State.Shared} {
		file, err := os.CreateTemp(dir, ".*.tmp")
		if err == nil {
			err = errors.Join(file.Close(), os.Remove(file.Name()))
		}
		if err != nil {
			findings = append(findings, Problemf("disk", "nothing can be captured until %s can be written: %v", dir, errors.Unwrap(err)))
		}
	}
	return findings
}

func (m *Memory) examineIndex(context.Context) []Finding {
	const named = 3
	var notes, faulty int
	var causes []string
	err := m.read(index.Verify, func(r *reader) error {
		docs := r.Having(index.FieldState, index.StateFaulty)
		notes, faulty, causes = r.Count(), len(docs), nil
		for _, d := range docs[:min(faulty, named)] {
			fault := d.Note().Fault
			causes = append(causes, m.Scrub(fmt.Sprintf("%s:%d: %s", m.PathOf(d.Name()), fault.Line, fault.Reason)))
		}
		return nil
	})
	switch {
	case err != nil:
		return []Finding{Problemf("index", "%v; run `memvault reindex`", err)}
	case faulty > 0:
		return []Finding{Warningf("index", "%d of %d notes cannot be read in full (%s); `memvault check` names all but the inbox's", faulty, notes, strings.Join(causes, ". "))}
	}
	return []Finding{Okf("index", "sound and up to date; notes: %d", notes)}
}

func (m *Memory) examineExtractor(context.Context) []Finding {
	with := m.Config.Extract.With
	if with == "rules" {
		return nil
	}
	if usage := llm.ReadUsage(); usage.LastError != "" {
		return []Finding{Problemf("extractor", "%s fails, so sessions wait for their notes (failures in a row: %d, the last at %s): %s",
			with, usage.Failures, usage.LastErrorAt.Local().Format(time.DateTime), usage.LastError)}
	}
	if count, reason := m.Journals().Postponed(); count > 0 {
		return []Finding{Warningf("extractor", "sessions that wait for their notes: %d; %s", count, reason)}
	}
	return []Finding{Okf("extractor", "%s writes the notes", with)}
}

// examineLog shows the last error. It counts as a problem until capture has
// worked again, or a week has passed.
func (p Place) examineLog() Finding {
	const lasts = 7 * 24 * time.Hour
	data, _ := os.ReadFile(p.LogFile()) // no log, no error
	var stamp, message string
	for line := range strings.Lines(string(data)) {
		if before, after, ok := strings.Cut(line, " level=ERROR "); ok {
			stamp, message = strings.TrimPrefix(before, "time="), strings.TrimSpace(after)
		}
	}
	at, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return Okf("log", "no errors")
	}
	finding := Problemf("log", "last error, at %s in %s: %s", at.Local().Format(time.DateTime), p.LogFile(), message)
	past := time.Since(at) > lasts
	for _, captured := range p.LastCapture() {
		past = past || captured.After(at)
	}
	if past {
		finding.Level = Warning
	}
	return finding
}
