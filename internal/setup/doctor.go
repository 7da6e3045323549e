package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"memvault/hooks"
	"memvault/index"
	"memvault/index/embed"
	"memvault/internal/diag"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/project"
	"memvault/internal/semantic"
	"memvault/internal/workspace"
	"memvault/vault"
)

// Doctor checks the vault, its local state and the agents.
func Doctor(ctx context.Context, opts workspace.Options) []diag.Diagnostic {
	w, err := workspace.Locate(opts)
	if errors.Is(err, workspace.ErrNoVault) {
		if sparse := workspace.CheckCheckout(ctx, w); sparse != nil {
			err = sparse
		}
	}
	if err != nil {
		return one(diag.Errorf("vault", "%v", err))
	}
	found := one(diag.Okf("vault", "%s", w.Vault.Dir))
	if store, err := memory.OpenIn(w, memory.Options{}); err != nil {
		found = append(found, diag.Errorf("settings", "%v", err))
	} else {
		for _, check := range []func(context.Context, *memory.Env) []diag.Diagnostic{
			checkSettings, checkVisibility, checkStaging, checkWriting, checkIndex, checkVectors, checkExtractor, checkKeys, checkProjects,
		} {
			found = append(found, check(ctx, store.Env)...)
		}
	}
	found = append(found, checkLog(w))
	return append(found, hooks.Examine(ctx, w)...)
}

func one(d diag.Diagnostic) []diag.Diagnostic { return []diag.Diagnostic{d} }

func checkSettings(_ context.Context, e *memory.Env) (found []diag.Diagnostic) {
	for _, warning := range e.Config.Warnings {
		found = append(found, diag.Warningf("settings", "%s", warning))
	}
	if e.Config.ReadOnly != nil {
		found = append(found, diag.Errorf("settings", "%v", e.Config.ReadOnly))
	}
	return append(found, e.Documents(e.Config).Check()...)
}

// checkVisibility finds what would keep new notes from reaching the team.
func checkVisibility(ctx context.Context, e *memory.Env) []diag.Diagnostic {
	if e.Repo == nil {
		return one(diag.Warningf("git", "this is no git repository, so notes are not shared or reviewed"))
	}
	if e.TrackedDir() == "" {
		return nil
	}
	if err := workspace.CheckCheckout(ctx, e.Workspace); err != nil {
		return one(diag.Errorf("vault", "%v", err))
	}
	var paths []string
	for _, folder := range []string{"decisions", "observations", "sessions", "plans"} {
		paths = append(paths, e.PathOf(path.Join(folder, "note.md")))
	}
	rule, err := e.Repo.Config().IgnoredBy(ctx, paths...)
	switch {
	case err != nil:
		return one(diag.Errorf("git", "%v", err))
	case rule != "" && !e.Vault.Exists(".gitignore"):
		return one(diag.Errorf("git", "notes are hidden from git by %s; run `memvault init` to restore the vault's .gitignore", rule))
	case rule != "":
		return one(diag.Errorf("git", "notes are hidden from git by %s; remove that rule, or add `!/%s/` after it", rule, e.PathOf("")))
	}
	return one(diag.Okf("git", "new notes are visible to git"))
}

// checkStaging finds a pre-commit hook that another tool has written over.
func checkStaging(ctx context.Context, e *memory.Env) []diag.Diagnostic {
	if e.TrackedDir() == "" || !e.Repo.Config().Staging(ctx) {
		return nil
	}
	hook, err := e.Repo.Config().PreCommit(ctx)
	switch {
	case err != nil:
		return one(diag.Errorf("staging", "%v", err))
	case !hook.Installed():
		return one(diag.Warningf("staging",
			"%s does not run `memvault stage`, unless through a hook manager; run `memvault init --stage`", hook.Path))
	}
	return one(diag.Okf("staging", "%s adds notes to each commit", hook.Path))
}

func checkWriting(_ context.Context, e *memory.Env) (found []diag.Diagnostic) {
	for _, dir := range []string{e.Vault.Dir, e.State.Root} {
		file, err := os.CreateTemp(dir, ".*.tmp")
		if err == nil {
			err = errors.Join(file.Close(), os.Remove(file.Name()))
		}
		if err != nil {
			found = append(found, diag.Errorf("disk", "nothing can be captured until %s can be written: %v", dir, errors.Unwrap(err)))
		}
	}
	return found
}

func checkIndex(ctx context.Context, e *memory.Env) []diag.Diagnostic {
	const named = 3
	var notes, faulty int
	var causes []string
	var found []diag.Diagnostic
	err := e.Read(ctx, index.Verify, func(v *memory.View) error {
		docs := v.Notes().Having(index.FieldState, index.StateFaulty)
		notes, faulty = v.Notes().Count(), len(docs)
		for _, d := range docs[:min(faulty, named)] {
			fault := d.Note().Fault
			causes = append(causes, e.Redactor().Text(fmt.Sprintf("%s:%d: %s", e.PathOf(d.Name()), fault.Line, fault.Reason)))
		}
		for d := range v.Notes().Newest(index.Filter{Since: vault.LatestDate(e.Now())}) {
			if n := d.Note(); n != nil && len(found) < named {
				found = append(found, diag.Warningf("date", "%s: %s", e.PathOf(d.Name()), n.DateFault(e.Now())))
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return one(diag.Errorf("index", "%v; run `memvault reindex`", err))
	case faulty > 0:
		return append(found, diag.Warningf("index", "%d of %d notes cannot be read in full (%s); `memvault check` names all but the inbox's",
			faulty, notes, strings.Join(causes, ". ")))
	}
	return append(found, diag.Okf("index", "sound and up to date; notes: %d", notes))
}

// checkVectors says how far search by meaning is ready, and tries the model.
func checkVectors(ctx context.Context, e *memory.Env) []diag.Diagnostic {
	status, err := e.MissingVectors(ctx, func(embedder *semantic.Embedder, _ []semantic.Pending) error { return embedder.Probe(ctx) })
	const kind = "meaning"
	switch {
	case err != nil:
		return one(diag.Errorf(kind, "keywords answer alone: %v", err))
	case status.Model == "":
		return one(diag.Okf(kind, "keywords answer alone: %v", embed.ErrNoModel))
	case status.Missing > 0:
		return one(diag.Warningf(kind,
			"%d of %d notes have no vector from %s yet, and are found by keywords alone; `memvault reindex` makes them now",
			status.Missing, status.Missing+status.Ready, status.Model))
	}
	return one(diag.Okf(kind, "every note has a vector from %s", status.Model))
}

func checkExtractor(_ context.Context, e *memory.Env) []diag.Diagnostic {
	with := e.Config.Extract.With
	if with == "rules" {
		return nil
	}
	if usage := llm.ReadUsage(); usage.LastError != "" {
		return one(diag.Errorf("extractor", "%s fails, so sessions wait for their notes (failures in a row: %d, the last at %s): %s",
			with, usage.Failures, usage.LastErrorAt.Local().Format(time.DateTime), usage.LastError))
	}
	if count, reason := e.Journals().Postponed(); count > 0 {
		return one(diag.Warningf("extractor", "sessions that wait for their notes: %d; %s", count, reason))
	}
	return one(diag.Okf("extractor", "%s writes the notes", with))
}

// checkKeys finds what keeps the user from reading or sharing encrypted notes.
func checkKeys(ctx context.Context, e *memory.Env) (found []diag.Diagnostic) {
	if !e.Vault.Exists(vault.RecipientsFile) {
		return nil
	}
	pending, err := e.Keys.Pending()
	if err != nil {
		return one(diag.Errorf("keys", "%v", err))
	}
	for _, r := range pending {
		found = append(found, diag.Warningf("keys", "notes are not encrypted to %s until you run `memvault key accept`", r))
	}
	if err := e.Read(ctx, index.Stat, (*memory.View).CheckLocked); err != nil {
		return append(found, diag.Warningf("keys", "%v", err))
	}
	return append(found, diag.Okf("keys", "your key opens every encrypted note; keep a backup of it"))
}

// checkProjects finds the other projects that are out of date or gone.
func checkProjects(_ context.Context, e *memory.Env) (found []diag.Diagnostic) {
	projects, err := project.States()
	if err != nil {
		return one(diag.Errorf("projects", "%v", err))
	}
	for _, p := range projects {
		if err := p.Staleness(p.Name, e.Now()); err != nil && p.URL != "" {
			found = append(found, diag.Warningf("projects", "%v", err))
		}
	}
	return found
}

// checkLog shows the last error. It counts as one until capture has worked
// again, or a week has passed.
func checkLog(w workspace.Workspace) diag.Diagnostic {
	const lasts = 7 * 24 * time.Hour
	file := string(w.State.Log())
	data, _ := os.ReadFile(file) // no log, no error
	var stamp, message string
	for line := range strings.Lines(string(data)) {
		if before, after, ok := strings.Cut(line, " level=ERROR "); ok {
			stamp, message = strings.TrimPrefix(before, "time="), strings.TrimSpace(after)
		}
	}
	at, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return diag.Okf("log", "no errors")
	}
	d := diag.Errorf("log", "last error, at %s in %s: %s", at.Local().Format(time.DateTime), file, message)
	past := time.Since(at) > lasts
	for _, captured := range w.Journals().LastHeard() {
		past = past || captured.After(at)
	}
	if past {
		d.Level = diag.Warning
	}
	return d
}
