package importer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// DestinationOf tells an importer what a vault holds.
func DestinationOf(ctx context.Context, s *memory.Store) (*Destination, error) {
	var notes []*vault.Note
	err := s.Read(ctx, index.Stat, func(v *memory.View) error {
		for d := range v.Notes().All(index.Filter{}) {
			if n := d.Note(); n != nil {
				notes = append(notes, n)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	into := NewDestination(s.Vault.Dir, s.Repo, notes)
	into.Progress = func(done, total int) { s.Progress("reading", done, total) }
	return into, nil
}

// Into imports the batch, and accounts for its records that made no note too.
func (b *Batch) Into(ctx context.Context, s *memory.Store, opts memory.ImportOptions) (memory.ImportReport, error) {
	var updated []*vault.Note
	if len(b.Files) > 0 {
		b.stamp(s.Redactor())
		err := s.Update(ctx, func(tx *memory.Tx) (err error) {
			updated, err = b.revise(tx, opts.DryRun)
			return err
		})
		if err != nil {
			return memory.ImportReport{}, err
		}
	}
	report, err := s.Import(ctx, b.Notes, opts)
	report.Warnings = slices.Concat(b.Warnings, b.cuts(report.Notes), b.cuts(updated))
	for _, n := range updated {
		report.Present--
		report.Updated = append(report.Updated, n.Path)
	}
	for reason, count := range b.Skipped {
		report.Skipped[reason] += count
	}
	return report, err
}

// cuts warns of each note that has lost its end to a private tag.
func (b *Batch) cuts(notes []*vault.Note) []string {
	var warnings []string
	for _, n := range notes {
		if strings.Contains(n.Title+n.Description+n.Body, redact.CutNotice) {
			source := cmp.Or(b.Files[n.ID], n.Name)
			warnings = append(warnings, source+": all text after a lone <private> was cut; close the tag, or put it in backticks")
		}
	}
	return warnings
}

// ClaudeMemOptions say what to take from claude-mem.
type ClaudeMemOptions struct {
	// Source is a database, its folder or an export. It defaults to the user's own.
	Source string
	// Project defaults to the one named like this repository.
	Project      string
	Keep, DryRun bool
}

// ImportClaudeMem imports one project's notes, and the user's settings.
func ImportClaudeMem(ctx context.Context, s *memory.Store, opts ClaudeMemOptions) (memory.ImportReport, error) {
	c := ClaudeMem{Projects: []string{opts.Project}, Root: s.Root, Keep: config.KeepNever, Labels: s.Labels()}
	if opts.Project == "" {
		c.Projects = textutil.Unique([]string{s.Name(), s.Project()})
	}
	if opts.Keep {
		c.Keep = s.Config.Capture.Keep
	}
	source := ClaudeMemDatabase(opts.Source)
	settings, settingsErr := ClaudeMemSettings(source)
	// What has been chosen here already stands.
	maps.DeleteFunc(settings, func(key, _ string) bool {
		setting, err := s.Config.Setting(key)
		return err != nil || setting.Source != "default"
	})
	if language, ok := settings["language"]; ok {
		c.Labels = templates.For(language)
	}
	batch, err := c.Read(source)
	if err != nil {
		return memory.ImportReport{}, err
	}
	if settingsErr != nil {
		batch.Warnings = append(batch.Warnings, "no settings were carried over: "+settingsErr.Error())
	}
	report, err := batch.Into(ctx, s, memory.ImportOptions{DryRun: opts.DryRun})
	report.Settings = settings
	if err != nil || opts.DryRun {
		return report, err
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		err = errors.Join(err, config.SetVault(s.Vault.Dir, key, settings[key]))
	}
	return report, err
}
