package memory

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"memvault/internal/fsutil"
	"memvault/internal/project"
	"memvault/internal/recall"
	"memvault/vault"
)

// A Scope says which projects to read. The zero Scope is this one and those in
// the setting recall.default_projects.
type Scope struct {
	// Projects are names from the user's list, or this project's own.
	Projects []string
	All      bool
}

// scoped is what a Memory knows of other projects, or as one of them.
type scoped struct {
	// home is the Memory that Across was called on, and sources are the vaults
	// that its result reads, its own first.
	home    *Memory
	sources []*Memory
	// injecting says that the notes are for a hook to inject.
	injecting bool

	foreign bool            // a source that is another project
	mirror  *project.Status // a source that is a mirror
}

// HasVault reports whether there is a vault here. Only OpenOrEmpty opens none.
func (m *Memory) HasVault() bool {
	return m.noVault == nil
}

// forRecall returns the Memory that an injection is drawn from. A path
// means another file in another project, so recall by file stays at home.
func (m *Memory) forRecall(moment recall.Moment, live bool) *Memory {
	wide, err := m.Across(Scope{})
	if err != nil {
		m.Log.Warn("cannot read other projects", "error", err)
		return m
	}
	if moment == recall.File {
		wide.sources = wide.sources[:1]
	}
	wide.injecting, wide.ForAgent = true, live
	return wide
}

// OpenOrEmpty is Open for a caller that can do with other projects alone.
// Where there is no vault, the result has no notes of its own and is read-only.
func OpenOrEmpty(opts Options) (*Memory, error) {
	place, err := Locate(opts)
	if err != nil && !errors.Is(err, ErrNoVault) {
		return nil, err
	}
	m, openErr := place.Open()
	if openErr == nil && err != nil {
		m.noVault, m.Config.ReadOnly = err, err
	} else if openErr == nil {
		m.Program = opts.Program
	}
	return m, openErr
}

// Across returns a read-only Memory whose searches, timelines and notes come
// from the projects in scope, with scores that compare.
func (m *Memory) Across(scope Scope) (*Memory, error) {
	wide, settings := *m, *m.Config
	settings.ReadOnly = errors.New("notes are changed one project at a time")
	wide.Config, wide.home = &settings, m
	withOwn := len(scope.Projects) == 0 || scope.All
	if withOwn && !scope.All && len(m.Config.Recall.DefaultProjects) == 0 {
		wide.sources = []*Memory{&wide}
		return &wide, m.noVault
	}
	list, err := project.Load()
	if err != nil {
		return nil, err
	}
	chosen, ownNamed, err := m.choose(list, scope)
	if err != nil {
		return nil, err
	}
	ownKey := sync.OnceValue(m.projectKey)
	// Only git can tell another clone of this project, and hooks do not ask it without cause.
	isOwn := func(p project.Project) bool {
		suspect := scope.All || len(scope.Projects) > 0 || strings.EqualFold(path.Base(p.Name), m.Project())
		return m.noVault == nil && (p.Vault == m.Vault.Dir || suspect && p.Key == ownKey())
	}
	if i := slices.IndexFunc(list, isOwn); i >= 0 {
		settings.Project = list[i].Name
	} else if list.Named(m.Project()) != nil && m.noVault == nil {
		settings.Project = list.FreeName(m.Project(), ownKey())
	}
	if m.noVault == nil && (withOwn || ownNamed || slices.ContainsFunc(chosen, isOwn)) {
		wide.sources = []*Memory{&wide}
	}
	for _, p := range chosen {
		sources, err := m.openProject(p, isOwn(p))
		if err != nil && len(sources) == 0 && !withOwn && !isOwn(p) {
			return nil, err
		} else if err != nil {
			m.notify(err.Error())
		}
		wide.sources = append(wide.sources, sources...)
	}
	if len(wide.sources) == 0 {
		return nil, errors.New("there is no vault here and no other project; run `memvault init`, or `memvault project add PATH|URL`")
	}
	return &wide, nil
}

// choose returns the listed projects in a scope, and whether it names this
// one by a name that the list lacks.
func (m *Memory) choose(list project.List, scope Scope) (chosen project.List, ownNamed bool, err error) {
	if m.Guest != nil {
		// Having run init in a repository does not offer it to a server's clients.
		list = slices.DeleteFunc(slices.Clone(list), func(p project.Project) bool { return !p.Added && p.Vault != m.Vault.Dir })
	}
	if scope.All {
		return list, true, nil
	}
	for _, name := range scope.Projects {
		p, err := list.Find(strings.TrimSpace(name))
		switch {
		case err != nil && m.noVault == nil && strings.EqualFold(strings.TrimSpace(name), m.Project()):
			ownNamed = true
		case err != nil:
			return nil, false, err
		case chosen.Named(p.Name) == nil:
			chosen = append(chosen, *p)
		}
	}
	if len(scope.Projects) > 0 {
		return chosen, ownNamed, nil
	}
	// The setting may have come with a clone, so it reaches only what the user added.
	for _, name := range m.Config.Recall.DefaultProjects {
		if p := list.Named(name); p == nil || !p.Added {
			m.notify(fmt.Sprintf("recall.default_projects names %q, which is not read until you add it with `memvault project add`", name))
		} else if chosen.Named(name) == nil {
			chosen = append(chosen, *p)
		}
	}
	return chosen, false, nil
}

// openProject returns a project's local vault and its mirror, whichever it has.
// An error says what is missing or out of date.
func (m *Memory) openProject(p project.Project, own bool) (sources []*Memory, err error) {
	if p.Vault != "" && !own {
		local, localErr := m.openLocal(p)
		if err = localErr; err == nil {
			sources = append(sources, local)
		}
	}
	if p.URL != "" {
		mirror, mirrorErr := m.openMirror(p)
		if err = mirrorErr; err == nil {
			sources, err = append(sources, mirror), m.staleness(p.Name, *mirror.mirror)
		}
	}
	for _, source := range sources {
		source.foreign = !own
	}
	return sources, err
}

func (m *Memory) openLocal(p project.Project) (*Memory, error) {
	local, err := Open(Options{Dir: p.Vault, Vault: p.Vault})
	if err != nil {
		if !fsutil.Exists(p.Vault) {
			err = fmt.Errorf("%s is gone; add the project again, or remove it with `memvault project remove`", p.Vault)
		}
		return nil, fmt.Errorf("project %s: %w", p.Name, err)
	}
	local.Config.Project, local.Progress, local.Notify = p.Name, m.Progress, m.Notify
	return local, nil
}

// openMirror takes none of the remote's settings, since it only reads notes.
func (m *Memory) openMirror(p project.Project) (*Memory, error) {
	mirror, err := p.Mirror()
	if err != nil {
		return nil, err
	}
	status := mirror.Status()
	if status.Commit == "" || !fsutil.Exists(mirror.VaultDir()) {
		return nil, fmt.Errorf("project %s has no mirror%s; run `memvault project sync`", p.Name, strings.TrimSuffix(" ("+status.Error+")", " ()"))
	}
	source := m.inMirror(mirror, p.Name)
	source.mirror = &status
	return source, nil
}

func (m *Memory) inMirror(mirror project.Mirror, name string) *Memory {
	settings := *m.Config
	settings.Project, settings.ReadOnly = name, errors.New("a mirror is read-only")
	source := &Memory{Config: &settings, Log: m.Log, Now: m.Now, Keys: m.Keys}
	source.Dir, source.Root = mirror.VaultDir(), mirror.VaultDir()
	source.Vault = &vault.Vault{Dir: mirror.VaultDir(), Cipher: m.Keys}
	source.State = State{Shared: mirror.StateDir(), Worktree: mirror.StateDir()}
	return source
}
