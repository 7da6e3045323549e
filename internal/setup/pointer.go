package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/hooks"
	"memvault/internal/fsutil"
	"memvault/internal/wiring"
	"memvault/templates"
	"memvault/vault"
)

// The pointer is a few lines that tell an agent without memvault where the notes are.

// The files that clients read at the start of a session.
const (
	agentsFile       = "AGENTS.md"
	geminiFile       = "GEMINI.md"
	claudeFile       = "CLAUDE.md"
	hiddenClaudeFile = ".claude/CLAUDE.md"
)

func isAmong(agents []hooks.Agent, name string) bool {
	return slices.ContainsFunc(agents, func(a hooks.Agent) bool { return a.Name == name })
}

// addPointer puts the pointer where each wired agent reads it. At the top of a
// vault, those files would be notes themselves.
func (r *initRun) addPointer(context.Context) error {
	w := r.workspace
	folder, inside := w.Rel(w.Vault.Dir)
	if r.wantsNoAgent || w.Private() || !inside || folder == "." {
		return nil
	}
	files := []string{agentsFile}
	if file := r.claudesOwnFile(); file != "" && isAmong(r.Agents, "claude") {
		files = append(files, file)
	}
	if isAmong(r.Agents, "gemini") {
		files = append(files, geminiFile)
	}
	for _, file := range files {
		text := templates.Pointer(folder)
		// OpenCode reads CLAUDE.md only while there is no AGENTS.md.
		if file == agentsFile && !r.exists(agentsFile) && r.exists(claudeFile) {
			text += "\nRead `" + claudeFile + "` too: it has this project's instructions.\n"
		}
		r.editPointer(file, text, (*wiring.Ledger).Add)
	}
	return nil
}

// claudesOwnFile returns the file that Claude Code reads instead of AGENTS.md, if there is one.
func (r *run) claudesOwnFile() string {
	for _, file := range []string{claudeFile, hiddenClaudeFile} {
		text, err := fsutil.ReadPlain(r.abs(file), 1)
		if strings.Contains(string(text), "@"+agentsFile) {
			return ""
		}
		if err == nil {
			return file
		}
	}
	return ""
}

// removePointer takes the pointer out of the files that no wired agent needs any more.
func (r *uninstallRun) removePointer(context.Context) error {
	if r.Scope == hooks.User {
		return nil
	}
	staysWired := func(a hooks.Agent) bool {
		return !isAmong(r.Agents, a.Name) && slices.ContainsFunc(hooks.Sites(r.workspace), func(s hooks.Site) bool { return s.Wired(a) })
	}
	all := r.Agents == nil || len(r.Agents) > 0 && !slices.ContainsFunc(hooks.Agents(), staysWired)
	for _, f := range []struct{ agent, file string }{
		{"", agentsFile}, {"claude", claudeFile}, {"claude", hiddenClaudeFile}, {"gemini", geminiFile},
	} {
		if all || isAmong(r.Agents, f.agent) && !r.isSame(f.file, agentsFile) {
			r.editPointer(f.file, "", (*wiring.Ledger).Remove)
		}
	}
	return nil
}

// editPointer only advises of a file that it cannot edit, since the hooks work without it.
func (r *run) editPointer(file, text string, plan planner) {
	// A symlink may have come with the clone.
	if r.exists(file) {
		target, err := fsutil.Resolve(r.abs(file))
		if _, inside := r.workspace.Rel(target); err != nil || !inside || !vault.IsMarkdown(target) {
			r.advise("%s does not lead to a Markdown file of this repository, so it was left as it is", file)
			return
		}
	}
	if err := r.editFile(file, wiring.Block(text), plan); err != nil {
		r.advise("%v", err)
	}
}

func (r *run) abs(file string) string {
	return filepath.Join(r.workspace.Root, filepath.FromSlash(file))
}

func (r *run) exists(file string) bool {
	_, err := os.Lstat(r.abs(file))
	return err == nil
}

func (r *run) isSame(file, other string) bool {
	a, errA := os.Stat(r.abs(file))
	b, errB := os.Stat(r.abs(other))
	return errA == nil && errB == nil && os.SameFile(a, b)
}
