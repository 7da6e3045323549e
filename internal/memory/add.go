package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A NewNote is what a person or an agent asks to remember.
type NewNote struct {
	Title, Type, Description, Body string
	Tags                           []string
	// Files are paths, each perhaps with :LINE or :FIRST-LAST.
	Files []string
	// Supersedes are ids, or anything else that Show takes.
	Supersedes []string
	Source     string
	Inbox      bool
	Encrypt    bool
}

// Add writes a new note.
func (m *Memory) Add(request NewNote) (*vault.Note, error) {
	if len(request.Title)+len(request.Description)+len(request.Body) > vault.MaxNoteSize {
		return nil, vault.ErrTooLarge
	}
	n := &vault.Note{
		Title: request.Title, Type: request.Type, Description: request.Description, Body: request.Body,
		Tags: request.Tags, Source: request.Source,
	}
	if err := m.attachFiles(n, request.Files); err != nil {
		return nil, err
	}
	replaced, err := m.Show(request.Supersedes...)
	if err != nil {
		return nil, err
	}
	if len(replaced) > 0 {
		n.Type = cmp.Or(n.Type, replaced[0].Type)
	}
	// What replaces an encrypted note is likely to repeat its secret.
	n.Encrypted = request.Encrypt || slices.ContainsFunc(replaced, func(old *vault.Note) bool { return old.Encrypted })
	m.sign(n)
	if m.Prepare(n, request.Inbox); n.Title == "" {
		return nil, errors.New("a note needs a title")
	}
	if err := m.Supersede(n, replaced...); err != nil {
		return nil, err
	}
	if err := m.Save(n); err != nil {
		return nil, err
	}
	return m.reread(n.Name)
}

// sign says who is writing, and on which branch.
func (m *Memory) sign(n *vault.Note) {
	if m.Repo != nil {
		n.Author, n.Branch = m.Repo.UserName(), m.Repo.Branch()
	}
}

// Supersede makes a prepared note replace others. It lists their ancestors
// too, so that removing one note of a chain revives none, and links to them.
func (m *Memory) Supersede(n *vault.Note, replaced ...*vault.Note) error {
	for _, old := range replaced {
		if old.ID == n.ID {
			return fmt.Errorf("%s cannot supersede itself", n.ID)
		}
		if slices.Contains(n.Supersedes, old.ID) {
			continue
		}
		// An id that comes from a path would be lost with a rename.
		if old.ImplicitID {
			if err := m.rewrite(old, func(*vault.Note) error { return nil }); err != nil {
				return err
			}
		}
		n.Supersedes = textutil.Unique(slices.Concat(n.Supersedes, []string{old.ID}, old.Supersedes))
		if n.InInbox() || !old.InInbox() {
			n.AddParagraph(m.Labels().Replaces + " " + vault.Link(n, old) + ".")
		}
	}
	return nil
}

// Summarize saves an agent's account of its session. It amends earlier, the
// summary that the same session saved before, while nobody has touched that.
func (m *Memory) Summarize(progress vault.Progress, source string, earlier *vault.Note, exposure Exposure) (*vault.Note, error) {
	headline, _, _ := strings.Cut(strings.TrimSpace(m.Scrub(cmp.Or(progress.Request, progress.Completed, progress.Learned))), "\n")
	if headline == "" {
		return nil, errors.New("a summary needs at least a request, or what was completed or learned")
	}
	n := &vault.Note{
		Type: vault.Summary, Title: textutil.Clip(headline, 160), Source: source,
		Body: vault.SummaryBody(progress, m.Labels()),
	}
	m.sign(n)
	// One server may outlive a cleared session, so another request starts anew.
	continued := earlier != nil && m.Vault.Exists(earlier.Name) &&
		index.WordsOf(&vault.Note{Title: n.Title}).Likeness(index.WordsOf(&vault.Note{Title: earlier.Title})) >= index.NearDuplicate
	amended := continued && m.untouched(earlier)
	n.Encrypted = exposure.Encrypted
	// An earlier summary that is more public than this one may be is left as it is.
	if continued && (exposure.Any() && !earlier.InInbox() || n.Encrypted && !earlier.Encrypted) {
		amended = false
	}
	if amended {
		n.ID, n.Name, n.Created, n.Supersedes = earlier.ID, earlier.Name, earlier.Created, earlier.Supersedes
	}
	m.Prepare(n, m.Config.Capture.Keep == config.KeepNever || exposure.Any())
	if continued && !amended {
		if err := m.Supersede(n, earlier); err != nil {
			return nil, err
		}
	}
	return n, m.Save(n)
}

// untouched reports whether a note is as it was saved, and unknown to git.
func (m *Memory) untouched(n *vault.Note) bool {
	data, err := m.Vault.ReadFile(n.Name)
	if err != nil || vault.DigestOf(data) != n.Digest {
		return false
	}
	if m.Repo == nil {
		return true
	}
	tracked, _ := m.Repo.Tracked(m.PathOf(n.Name))
	return len(tracked) == 0
}

// Related returns the notes that say much the same as n and, if n is a
// decision, the other standing decisions on its subject.
func (m *Memory) Related(n *vault.Note) (duplicates, rivals []*vault.Note, err error) {
	const candidates, sameSubject = 8, 0.25
	err = m.read(index.Quick, func(r *reader) error {
		duplicates, rivals = nil, nil
		words, title := ownWords(n), index.WordsOf(&vault.Note{Title: n.Title})
		looked := 0
		for hit := range r.Search(n.Title+"\n"+n.Description, index.Filter{ExceptState: index.StateRetired}) {
			if looked++; looked > candidates {
				break
			}
			other, err := r.whole(hit.Doc)
			if err != nil || other.ID == n.ID || len(other.SupersededBy) > 0 {
				continue
			}
			switch {
			case words.Likeness(ownWords(other)) >= index.NearDuplicate:
				duplicates = append(duplicates, other)
			case n.Type == vault.Decision && other.Type == vault.Decision &&
				title.Likeness(index.WordsOf(&vault.Note{Title: other.Title})) >= sameSubject:
				rivals = append(rivals, other)
			}
		}
		return nil
	})
	return duplicates, rivals, err
}

// ownWords returns a note's words without the closing lines that link to other
// notes, which in a short note would outweigh the rest.
func ownWords(n *vault.Note) index.Words {
	prose, _ := splitClosingLinks(n.Body)
	return index.WordsOf(&vault.Note{Title: n.Title, Description: n.Description, Body: prose})
}

// splitClosingLinks splits off the last paragraphs of a body that are one short
// line with a link to a note, as memvault adds them.
func splitClosingLinks(body string) (prose, links string) {
	const longestLead = 30
	end := len(strings.TrimRight(body, "\n"))
	for {
		at := strings.LastIndex(body[:end], "\n\n")
		lead, link, _ := strings.Cut(body[max(at, 0):end], "[")
		if at < 0 || len(lead) > longestLead || strings.Contains(link, "\n") || !strings.HasSuffix(strings.TrimSuffix(link, "."), ".md)") {
			return body[:end], body[end:]
		}
		end = at
	}
}
