package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const maxSettingsBytes = 64 << 10

// settings returns the changes to the files that say how the vault is kept.
func (c *change) settings(ctx context.Context) ([]Finding, error) {
	var findings []Finding
	for _, d := range c.diffs {
		// A file that is moved away stops counting, though no line of it changes.
		parts := []repo.Diff{d}
		if d.From.Path != d.To.Path {
			parts = []repo.Diff{{From: d.From}, {To: d.To}}
		}
		for _, part := range parts {
			name := cmp.Or(part.To.Path, part.From.Path)
			if !c.isSetting(name) {
				continue
			}
			was, now, err := c.changedLines(ctx, part)
			if err != nil {
				return nil, err
			}
			if len(was)+len(now) > 0 {
				findings = append(findings, Finding{Kind: SettingsChanged, Path: name, Was: was, Now: now, Removed: part.To.Path == ""})
			}
		}
	}
	return findings, nil
}

func (c *change) isSetting(file string) bool {
	if file == path.Join(c.vault, config.FileName) || file == path.Join(c.vault, vault.RecipientsFile) {
		return true
	}
	return (c.inVault(file) || path.Dir(file) == c.vault) && slices.Contains([]string{".gitignore", ".gitattributes"}, path.Base(file))
}

// changedLines returns the lines that a file of settings loses and gains, without comments.
func (c *change) changedLines(ctx context.Context, d repo.Diff) (was, now []string, err error) {
	sizes, err := c.files.sizes(ctx, []string{d.From.Hash, d.To.Hash})
	if err != nil {
		return nil, nil, err
	}
	if max(sizes[d.From.Hash], sizes[d.To.Hash]) > maxSettingsBytes {
		return nil, []string{"(not shown: over the limit of 64 KiB)"}, nil
	}
	if was, err = c.settingsIn(d.From); err != nil {
		return nil, nil, err
	}
	if now, err = c.settingsIn(d.To); err != nil {
		return nil, nil, err
	}
	// Order and indentation can be all that changes the meaning.
	if len(without(was, now))+len(without(now, was)) == 0 && !slices.Equal(was, now) {
		return was, now, nil
	}
	return without(was, now), without(now, was), nil
}

func (c *change) settingsIn(file repo.Entry) (lines []string, err error) {
	if file.Hash == "" {
		return nil, nil
	}
	data, err := c.files.Blob(file.Hash)
	for line := range strings.Lines(textutil.Decode(data)) {
		if bare := strings.TrimSpace(line); bare != "" && bare[0] != '#' {
			lines = append(lines, strings.TrimRight(line, " \r\n"))
		}
	}
	return lines, err
}

func without(these, others []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(others, line) })
}

// guards returns the changes to what the base's notes forbid.
func (c *change) guards() []Finding {
	var findings []Finding
	after := byID(c.after)
	for _, old := range c.before {
		was, now := guardOf(old), guardOf(after[old.ID])
		if slices.Equal(was, now) {
			continue
		}
		findings = append(findings, Finding{
			Kind: SettingsChanged, Note: cmp.Or(after[old.ID], old), Was: without(was, now), Now: without(now, was), Removed: after[old.ID] == nil,
		})
	}
	return append(findings, c.supersededGuards()...)
}

// supersededGuards returns the standing notes whose successors forbid something else, or nothing.
func (c *change) supersededGuards() []Finding {
	var findings []Finding
	for _, old := range c.merged.standing() {
		if len(old.Forbid) == 0 {
			continue
		}
		for _, successor := range c.proposed.graph.Successors(old) {
			if was, now := guardOf(old), guardOf(successor); !slices.Equal(was, now) {
				findings = append(findings, Finding{Kind: SettingsChanged, Note: old, Was: without(was, now), Now: without(now, was)})
			}
		}
	}
	return findings
}
