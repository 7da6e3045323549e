package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/project"
	"memvault/internal/repo"
)

// A ProjectState is a listed project, and how its mirror stands.
type ProjectState struct {
	project.Project
	Remote string `json:"url,omitempty"`
	project.Status
}

func stateOf(p project.Project) ProjectState {
	state := ProjectState{Project: p, Remote: p.Address()}
	if mirror, err := p.Mirror(); err == nil && p.URL != "" {
		state.Status = mirror.Status()
	} else if p.URL == "" && !fsutil.Exists(p.Vault) {
		state.Error = "the vault is gone"
	}
	return state
}

// Projects returns the user's projects, by name.
func Projects() ([]ProjectState, error) {
	list, err := project.Load()
	states := make([]ProjectState, len(list))
	for i, p := range list {
		states[i] = stateOf(p)
	}
	return states, err
}

func (m *Memory) projectKey() string {
	return project.KeyOfVault(m.Vault.Dir, m.Repo)
}

// Register lists this vault among the user's projects, unless another clone of
// it is listed. That makes it searchable by name, and no more.
func (m *Memory) Register() error {
	_, err := enlist(project.Project{Key: m.projectKey(), Vault: m.Vault.Dir}, m.Project())
	return err
}

// AddProject lists the vault at a path or a git URL, under name if that is not
// "". It makes the mirror of a URL, and lists nothing if it cannot.
func (m *Memory) AddProject(ctx context.Context, source, name string) (ProjectState, error) {
	if err := project.CheckName(name); err != nil {
		return ProjectState{}, err
	}
	url := project.RemoteOf(m.Dir, source)
	if url == "" {
		return m.addLocal(source, name)
	}
	p := project.Project{Name: name, Key: project.KeyOfURL(url), URL: url, Added: true}
	mirror, err := p.Mirror()
	if err != nil {
		return ProjectState{}, err
	}
	if err := m.syncMirror(ctx, p); err != nil {
		if mirror.Status().Commit == "" {
			_ = mirror.Remove()
		}
		return ProjectState{}, fmt.Errorf("%s: %w", p.Address(), err)
	}
	var declared string
	if settings, err := config.Load(mirror.VaultDir()); err == nil {
		declared = settings.Project
	}
	return enlist(p, declared)
}

func (m *Memory) addLocal(dir, name string) (ProjectState, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(m.Dir, dir)
	}
	if !fsutil.Exists(dir) {
		return ProjectState{}, fmt.Errorf("%s is neither a folder nor a git URL", dir)
	}
	// Naming the vault outright keeps MEMVAULT_DIR, which is for the work done here, out of it.
	vaultDir := dir
	if !config.MarksVault(dir) {
		r, _ := repo.Find(dir)
		vaultDir = Place{Dir: dir, Repo: r}.findVault()
	}
	local, err := Open(Options{Dir: dir, Vault: vaultDir})
	if err != nil {
		return ProjectState{}, err
	}
	local.Progress = m.Progress
	if err := local.Refresh(index.Stat); err != nil {
		return ProjectState{}, err
	}
	return enlist(project.Project{Name: name, Key: local.projectKey(), Vault: local.Vault.Dir, Added: true}, local.Project())
}

// enlist adds p to the user's list, or merges it with the entry for the same
// repository. Unless p has a name, a new entry's comes from the declared one.
func enlist(p project.Project, declared string) (state ProjectState, err error) {
	err = project.Update(func(list *project.List) error {
		entry := list.Of(p.Key, p.Vault)
		if other := list.Named(p.Name); other != nil && other != entry {
			return fmt.Errorf("%s is called %s already; choose another name", other.Key, other.Name)
		}
		if entry == nil {
			*list = append(*list, project.Project{Name: list.FreeName(declared, p.Key)})
			entry = &(*list)[len(*list)-1]
		}
		entry.Name, entry.Key, entry.URL = cmp.Or(p.Name, entry.Name), p.Key, cmp.Or(p.URL, entry.URL)
		if p.Vault != "" && (p.Added || !fsutil.Exists(entry.Vault)) {
			entry.Vault = p.Vault
		}
		entry.Added = entry.Added || p.Added
		state = stateOf(*entry)
		return nil
	})
	return state, err
}

// Unregister undoes Register. A project that the user added stays.
func (m *Memory) Unregister() error {
	if list, err := project.Load(); err != nil || list.Of("", m.Vault.Dir) == nil {
		return err
	}
	return project.Update(func(list *project.List) error {
		*list = slices.DeleteFunc(*list, func(p project.Project) bool { return p.Vault == m.Vault.Dir && !p.Added })
		return nil
	})
}

// RemoveProjects takes projects off the user's list, and deletes their
// mirrors. It leaves local vaults alone.
func RemoveProjects(names ...string) error {
	return project.Update(func(list *project.List) error {
		gone, err := named(*list, names)
		if err != nil {
			return err
		}
		*list = slices.DeleteFunc(*list, func(p project.Project) bool { return gone.Named(p.Name) != nil })
		for _, p := range gone {
			if mirror, mirrorErr := p.Mirror(); mirrorErr == nil && p.URL != "" {
				err = errors.Join(err, mirror.Remove())
			}
		}
		return err
	})
}

func named(list project.List, names []string) (project.List, error) {
	var found project.List
	for _, name := range names {
		p, err := list.Find(name)
		if err != nil {
			return nil, err
		}
		found = append(found, *p)
	}
	return found, nil
}

// InProject opens the local vault of a listed project, to write to it. No
// name means this one.
func (m *Memory) InProject(name string) (*Memory, error) {
	if name == "" {
		return m, m.noVault
	}
	list, err := project.Load()
	if err != nil {
		return nil, err
	}
	p, err := list.Find(name)
	switch {
	case m.noVault == nil && (err != nil && strings.EqualFold(name, m.Project()) || err == nil && p.Key == m.projectKey()):
		return m, nil
	case err != nil:
		return nil, err
	case p.Vault == "":
		return nil, fmt.Errorf("project %s is a read-only mirror; clone it, and `memvault project add` the clone", p.Name)
	}
	return m.openLocal(*p)
}
