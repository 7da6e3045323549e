package viewer

import (
	"path/filepath"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/memory"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	// longExcerpt is the number of lines from which unchanged code starts folded.
	longExcerpt = 80
	// mostCode is how many bytes of code one page shows.
	mostCode = 1 << 20
)

// An excerpt is a note's anchored lines as they are today.
type excerpt struct {
	anchor.Location
	Text string
	// Cut says that the page has no room for the rest.
	Cut bool
}

// Folded reports whether it is too long to show unasked, having nothing new.
func (e excerpt) Folded() bool {
	return e.State == vault.CodeCurrent && e.Lines() > longExcerpt
}

// Lines counts them.
func (e excerpt) Lines() int {
	return e.Last - e.First + 1
}

func (b *browser) excerpts(n *vault.Note) (excerpts []excerpt) {
	room := mostCode
	for _, at := range b.view.Git().Locator.LocateAll(n) {
		if at.First == 0 && at.State != vault.CodeGone {
			continue
		}
		e := excerpt{Location: at, Cut: room <= 0}
		if !e.Cut {
			text := textAt(b.env, at)
			e.Text, e.Cut = textutil.Clip(text, room), len(text) > room
			room -= len(text)
		}
		excerpts = append(excerpts, e)
	}
	return excerpts
}

// textAt returns the redacted text at a location. A stranger's note can name any
// file, so it returns "" for one that capture ignores, even through a symlink.
func textAt(env *memory.Env, at anchor.Location) string {
	target, err := fsutil.Resolve(filepath.Join(env.Root, filepath.FromSlash(at.Path)))
	if err != nil || at.First == 0 {
		return ""
	}
	file, inside := env.Rel(target)
	if !inside || scrub.IsPrivate(strings.ToLower(file), env.Config.Capture.IgnorePaths) {
		return ""
	}
	data, err := gitstate.ReadCode(env.Root, file)
	if err != nil {
		return ""
	}
	lines := strings.Split(textutil.Decode(data), "\n")
	last := min(at.Last, len(lines))
	return env.Redactor().Text(strings.Join(lines[min(at.First-1, last):last], "\n"))
}
