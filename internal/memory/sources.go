package memory

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"memvault/index"
	"memvault/vault"
)

// A Guest is someone other than the user, reading through a server. Guests see
// no inbox, and only the projects that the user added by name.
type Guest struct {
	// Decrypt also shows them the encrypted notes that the user can open.
	Decrypt bool
}

// readSources opens the index of each vault that m reads, and calls use with
// what may be shown of them.
func (m *Memory) readSources(care index.Freshness, use func(index.Set) error) error {
	sources := m.sources
	if sources == nil {
		sources = []*Memory{m}
	}
	open := func(mirrorCare index.Freshness) error {
		options := make([]index.Options, len(sources))
		for i, source := range sources {
			if options[i] = source.indexOptions(care); source.mirror != nil {
				options[i].Freshness = mirrorCare
			}
			options[i].Key += source.keysStamp()
		}
		return index.Use(func(set index.Set) error {
			m.conceal(set)
			return use(set)
		}, options...)
	}
	// A mirror changes only in a sync, which ends by indexing it.
	err := open(index.Cached)
	if errors.Is(err, fs.ErrNotExist) && slices.ContainsFunc(sources, func(s *Memory) bool { return s.mirror != nil }) {
		return open(index.Stat) // one is under way
	}
	return err
}

// conceal hides what a guest may not see, and the notes of a mirror that the
// same project's local vault has too.
func (m *Memory) conceal(set index.Set) {
	hide := func(docs []index.Doc) {
		for _, d := range docs {
			d.Hide()
		}
	}
	if m.Guest != nil {
		hide(set.Having(index.FieldState, index.StateInbox))
		if !m.Guest.Decrypt {
			hide(set.Having(index.FieldState, index.StateEncrypted))
		}
	}
	for i, source := range m.sources {
		if m.injecting && source.foreign {
			// Another project's work in progress is not this session's to continue.
			hide(set[i:i+1].Having(index.FieldType, vault.Summary, vault.Plan))
		}
		twin := slices.IndexFunc(m.sources, func(s *Memory) bool { return s.Project() == source.Project() })
		if twin < i {
			var ids []string
			for d := range set[twin : twin+1].All(index.Filter{}) {
				ids = append(ids, d.ID())
			}
			hide(set[i:i+1].Having(index.FieldID, ids...))
		}
	}
	if m.home != nil && m.Notify != nil && !m.injecting {
		if err := lockedError(set); err != nil {
			m.notify(err.Error())
		}
	}
}

// markOther marks a note if it is from another vault than the reader's own.
func (r *reader) markOther(d index.Doc, n *vault.Note) bool {
	if d.Index().Vault == r.m.Vault {
		return false
	}
	source := r.m.sources[slices.Index(r.Set, d.Index())]
	if r.others == nil {
		r.others = map[*Memory]*reader{}
	}
	if r.others[source] == nil {
		r.others[source] = &reader{Set: index.Set{d.Index()}, m: source}
	}
	r.others[source].mark(d, n)
	if n.Foreign = source.foreign; source.mirror != nil {
		n.Path = path.Join(source.mirror.Folder, n.Name)
	}
	return true
}
