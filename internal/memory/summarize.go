package memory

import (
	"cmp"
	"errors"
	"strings"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/textutil"
	"memvault/vault"
)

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
		index.WordsOf(&vault.Note{Title: n.Title}).Jaccard(index.WordsOf(&vault.Note{Title: earlier.Title})) >= index.NearDuplicate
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
