package marks

import "memvault/vault"

// FormerPaths returns the paths that a file had before it was renamed.
func (m *Marker) FormerPaths(path string) []string {
	tips, err := m.Tips()
	if err != nil || tips.Head == "" {
		return nil
	}
	name := "former/" + vault.DigestOf([]byte(path)).String()
	var t trail
	if !m.cache.load(name, &t) || !m.stillHolds(t, tips.Head) {
		commits, former, err := m.Repo.History(m.searching(), tips.Head, path)
		if err != nil {
			return former
		}
		if len(commits) == 0 {
			return m.deleted() // it may be a rename that is not committed yet
		}
		t = trail{Shallow: m.Repo.ShallowStamp(), Paths: append([]string{path}, former...)}
	}
	if t.Head != tips.Head {
		t.Head = tips.Head
		m.cache.store(name, t)
	}
	return t.Paths[1:]
}

// deleted returns the committed files that the work tree lacks.
func (m *Marker) deleted() []string {
	pending, _ := m.uncommitted()
	var paths []string
	for _, p := range pending {
		if p.Deleted && len(paths) < maxCandidates {
			paths = append(paths, p.Path)
		}
	}
	return paths
}
