package project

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
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/workspace"
)

// A State is a listed project, and how its mirror stands.
type State struct {
	Project
	Remote string `json:"url,omitempty"`
	Status
}

func stateOf(p Project) State {
	s := State{Project: p, Remote: p.Address()}
	if mirror, err := p.Mirror(); err == nil && p.URL != "" {
		s.Status = mirror.Status()
	} else if p.URL == "" && !fsutil.Exists(p.Vault) {
		s.Error = "the vault is gone"
	}
	return s
}

// States returns the user's projects, by name.
func States() ([]State, error) {
	list, err := Load()
	states := make([]State, len(list))
	for i, p := range list {
		states[i] = stateOf(p)
	}
	return states, err
}

func keyOf(e *memory.Env) string {
	return KeyOfVault(e.Vault.Dir, e.Repo)
}

// Register lists a vault among the user's projects, unless another clone of it
// is listed. That makes it searchable by name, and no more.
func Register(e *memory.Env) error {
	_, err := register(Project{Key: keyOf(e), Vault: e.Vault.Dir}, e.Project())
	return err
}

// Unregister undoes Register. A project that the user added stays.
func Unregister(vaultDir string) error {
	if list, err := Load(); err != nil || list.Of("", vaultDir) == nil {
		return err
	}
	return Update(func(list *List) error {
		*list = slices.DeleteFunc(*list, func(p Project) bool { return p.Vault == vaultDir && !p.Added })
		return nil
	})
}

// Add lists the vault at a path or a git URL, under name if that is not "". It
// makes the mirror of a URL, and lists nothing if it cannot.
func Add(ctx context.Context, e *memory.Env, source, name string) (State, error) {
	if err := CheckName(name); err != nil {
		return State{}, err
	}
	url := RemoteOf(e.Dir, source)
	if url == "" {
		return addLocal(ctx, e, source, name)
	}
	p := Project{Name: name, Key: KeyOfURL(url), URL: url, Added: true}
	mirror, err := p.Mirror()
	if err != nil {
		return State{}, err
	}
	if err := syncMirror(ctx, e, p); err != nil {
		if mirror.Status().Commit == "" {
			_ = mirror.Remove()
		}
		return State{}, fmt.Errorf("%s: %w", p.Address(), err)
	}
	var declared string
	if settings, err := config.Load(mirror.VaultDir()); err == nil {
		declared = settings.Project
	}
	return register(p, declared)
}

func addLocal(ctx context.Context, e *memory.Env, dir, name string) (State, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(e.Dir, dir)
	}
	if !fsutil.Exists(dir) {
		return State{}, fmt.Errorf("%s is neither a folder nor a git URL", dir)
	}
	// Naming the vault outright keeps MEMVAULT_DIR, which is for the work done here, out of it.
	vaultDir := dir
	if !config.MarksVault(dir) {
		r, _ := repo.Find(dir)
		vaultDir = workspace.FindVault(dir, r)
	}
	local, err := memory.Open(e.Options.In(dir, vaultDir))
	if err != nil {
		return State{}, err
	}
	if err := local.Refresh(ctx, index.Stat); err != nil {
		return State{}, err
	}
	return register(Project{Name: name, Key: keyOf(local.Env), Vault: local.Vault.Dir, Added: true}, local.Project())
}

// register adds p to the user's list, or merges it with the entry for the same
// repository. Unless p has a name, a new entry's comes from the declared one.
func register(p Project, declared string) (s State, err error) {
	err = Update(func(list *List) error {
		entry := list.Of(p.Key, p.Vault)
		if other := list.Named(p.Name); other != nil && other != entry {
			return fmt.Errorf("%s is called %s already; choose another name", other.Key, other.Name)
		}
		if entry == nil {
			*list = append(*list, Project{Name: list.FreeName(declared, p.Key)})
			entry = &(*list)[len(*list)-1]
		}
		entry.Name, entry.Key, entry.URL = cmp.Or(p.Name, entry.Name), p.Key, cmp.Or(p.URL, entry.URL)
		if p.Vault != "" && (p.Added || !fsutil.Exists(entry.Vault)) {
			entry.Vault = p.Vault
		}
		entry.Added = entry.Added || p.Added
		s = stateOf(*entry)
		return nil
	})
	return s, err
}

// Remove takes projects off the user's list, and deletes their mirrors. It
// leaves local vaults alone.
func Remove(names ...string) error {
	return Update(func(list *List) error {
		gone, err := list.findAll(names)
		if err != nil {
			return err
		}
		*list = slices.DeleteFunc(*list, func(p Project) bool { return gone.Named(p.Name) != nil })
		for _, p := range gone {
			if mirror, mirrorErr := p.Mirror(); mirrorErr == nil && p.URL != "" {
				err = errors.Join(err, mirror.Remove())
			}
		}
		return err
	})
}

func (l List) findAll(names []string) (List, error) {
	var found List
	for _, name := range names {
		p, err := l.Find(name)
		if err != nil {
			return nil, err
		}
		found = append(found, *p)
	}
	return found, nil
}

// Open opens the local vault of a listed project, to write to it. No name means this one.
func Open(e *memory.Env, name string) (*memory.Store, error) {
	if name == "" {
		return e.Store()
	}
	list, err := Load()
	if err != nil {
		return nil, err
	}
	p, err := list.Find(name)
	switch {
	case err != nil && e.NoVault == nil && strings.EqualFold(name, e.Project()):
		return e.Store()
	case err != nil:
		return nil, err
	case e.NoVault == nil && p.Key == keyOf(e):
		return e.Store()
	case p.Vault == "":
		return nil, fmt.Errorf("project %s is a read-only mirror; clone it, and `memvault project add` the clone", p.Name)
	}
	return openLocal(e, *p)
}

func openLocal(e *memory.Env, p Project) (*memory.Store, error) {
	local, err := memory.Open(e.Options.In(p.Vault, p.Vault))
	if err == nil {
		local.Config.Project = p.Name
		return local, nil
	}
	if !fsutil.Exists(p.Vault) {
		err = fmt.Errorf("%s is gone; add the project again, or remove it with `memvault project remove`", p.Vault)
	}
	return nil, fmt.Errorf("project %s: %w", p.Name, err)
}
