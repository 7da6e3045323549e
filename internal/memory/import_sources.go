package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/importer"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// ClaudeMemOptions say what to take from claude-mem.
type ClaudeMemOptions struct {
	// Source is a database, its folder or an export. It defaults to the user's own.
	Source string
	// Project defaults to the one named like this repository.
	Project      string
	Keep, DryRun bool
}

// ImportClaudeMem imports one project's notes, and the user's settings.
func (m *Memory) ImportClaudeMem(opts ClaudeMemOptions) (ImportReport, error) {
	c := importer.ClaudeMem{Projects: []string{opts.Project}, Root: m.Root, Keep: config.KeepNever, Labels: m.Labels()}
	if opts.Project == "" {
		c.Projects = textutil.Unique([]string{m.folderName(), m.Project()})
	}
	if opts.Keep {
		c.Keep = m.Config.Capture.Keep
	}
	source := importer.ClaudeMemDatabase(opts.Source)
	settings, settingsErr := importer.ClaudeMemSettings(source)
	// What has been chosen here already stands.
	maps.DeleteFunc(settings, func(key, _ string) bool {
		setting, err := m.Config.Setting(key)
		return err != nil || setting.Source != "default"
	})
	if language, ok := settings["language"]; ok {
		c.Labels = templates.For(language)
	}
	batch, err := c.Read(source)
	if err != nil {
		return ImportReport{}, err
	}
	if settingsErr != nil {
		batch.Warnings = append(batch.Warnings, "no settings were carried over: "+settingsErr.Error())
	}
	report, err := m.Import(*batch, ImportOptions{DryRun: opts.DryRun})
	report.Settings = settings
	if err != nil || opts.DryRun {
		return report, err
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		err = errors.Join(err, config.SetVault(m.Vault.Dir, key, settings[key]))
	}
	return report, err
}

// ImportMarkdown imports files and folders, or with none the usual places.
func (m *Memory) ImportMarkdown(sources []string, dryRun bool) (ImportReport, error) {
	if len(sources) == 0 {
		if sources = importer.MarkdownSources(m.Root); len(sources) == 0 {
			return ImportReport{}, errors.New("found no decision records, Cursor rules or Claude Code memory; name a file or a folder")
		}
	}
	into, err := m.destination()
	if err != nil {
		return ImportReport{}, err
	}
	batch, err := importer.Markdown(sources, into)
	if err != nil {
		return ImportReport{}, err
	}
	return m.Import(*batch, ImportOptions{DryRun: dryRun})
}

// ImportGitLog imports the commits in revisions whose messages explain something.
func (m *Memory) ImportGitLog(ctx context.Context, revisions string, since time.Time, dryRun bool) (ImportReport, error) {
	into, err := m.destination()
	if err != nil {
		return ImportReport{}, err
	}
	batch, err := importer.GitLog{Revisions: revisions, Since: since, Into: into}.Read(ctx)
	if err != nil {
		return ImportReport{}, err
	}
	return m.Import(*batch, ImportOptions{DryRun: dryRun})
}

// ReadGitHub returns the notes for Import that a repository's threads make.
// With an error it returns those read so far, which are worth importing.
func (m *Memory) ReadGitHub(ctx context.Context, source importer.GitHub) (batch *importer.Batch, err error) {
	if source.Into, err = m.destination(); err != nil {
		return &importer.Batch{}, err
	}
	return source.Read(ctx)
}

// destination tells an importer what the vault holds.
func (m *Memory) destination() (*importer.Destination, error) {
	var notes []*vault.Note
	err := m.read(index.Stat, func(r *reader) error {
		notes = nil
		for d := range r.All(index.Filter{}) {
			if n := d.Note(); n != nil {
				notes = append(notes, n)
			}
		}
		return nil
	})
	into := importer.NewDestination(m.Vault.Dir, m.Repo, notes)
	into.Progress = func(done, total int) { m.ReportProgress("reading", done, total) }
	return into, err
}
