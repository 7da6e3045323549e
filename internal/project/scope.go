package project

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
)

// A Scope says which projects to read. The zero Scope is this one and those in
// the setting recall.default_projects.
type Scope struct {
	// Projects are names from the user's list, or this project's own.
	Projects []string
	All      bool
}

// Read calls use with a view of the projects in scope.
func (s Scope) Read(ctx context.Context, e *memory.Env, freshness index.Freshness, use func(*memory.View) error) error {
	sources, err := s.Sources(e)
	if err != nil {
		return err
	}
	if sources[0].Env == e {
		for _, inbox := range e.OtherInboxes() {
			inbox.Project = sources[0].Project
			sources = append(sources, inbox)
		}
	}
	return e.ReadAcross(ctx, sources, freshness, use)
}

// Sources returns the vaults of the projects in scope, this one's first.
func (s Scope) Sources(e *memory.Env) ([]memory.Source, error) {
	own, hasVault := e.Source(), e.NoVault == nil
	explicit := s.All || len(s.Projects) > 0
	if !explicit && len(e.Config.Recall.DefaultProjects) == 0 {
		return []memory.Source{own}, e.NoVault
	}
	list, err := Load()
	if err != nil {
		return nil, err
	}
	chosen, ownNamed, err := s.choose(e, list)
	if err != nil {
		return nil, err
	}
	ownKey := sync.OnceValue(func() string { return keyOf(e) })
	// Only git can tell another clone of this project, and hooks do not ask it without cause.
	isOwn := func(p Project) bool {
		suspect := explicit || strings.EqualFold(path.Base(p.Name), e.Project())
		return hasVault && (p.Vault == e.Vault.Dir || suspect && p.Key == ownKey())
	}
	if i := slices.IndexFunc(list, isOwn); i >= 0 {
		own.Project = list[i].Name
	} else if hasVault && list.Named(e.Project()) != nil {
		own.Project = list.FreeName(e.Project(), ownKey())
	}

	var sources []memory.Source
	onlyNamed := len(s.Projects) > 0 && !s.All
	if hasVault && (!onlyNamed || ownNamed || slices.ContainsFunc(chosen, isOwn)) {
		sources = append(sources, own)
	}
	for _, p := range chosen {
		found, err := sourcesOf(e, p, isOwn(p))
		if err != nil && onlyNamed && len(found) == 0 && !isOwn(p) {
			return nil, err
		} else if err != nil {
			e.Notify(err.Error())
		}
		sources = append(sources, found...)
	}
	if len(sources) == 0 {
		return nil, errors.New("there is no vault here and no other project; run `memvault init`, or `memvault project add PATH|URL`")
	}
	return sources, nil
}

// choose returns the listed projects in the scope, and whether it names this
// one by a name that the list lacks.
func (s Scope) choose(e *memory.Env, list List) (chosen List, ownNamed bool, err error) {
	if e.Options.Audience.Guest {
		// Having run init in a repository does not offer it to a server's clients.
		list = slices.DeleteFunc(slices.Clone(list), func(p Project) bool { return !p.Added && p.Vault != e.Vault.Dir })
	}
	if s.All {
		return list, true, nil
	}
	for _, name := range s.Projects {
		name = strings.TrimSpace(name)
		p, err := list.Find(name)
		switch {
		case err != nil && e.NoVault == nil && strings.EqualFold(name, e.Project()):
			ownNamed = true
		case err != nil:
			return nil, false, err
		case chosen.Named(p.Name) == nil:
			chosen = append(chosen, *p)
		}
	}
	if len(s.Projects) > 0 {
		return chosen, ownNamed, nil
	}
	// The setting may have come with a clone, so it reaches only what the user added.
	for _, name := range e.Config.Recall.DefaultProjects {
		if p := list.Named(name); p == nil || !p.Added {
			e.Notify(fmt.Sprintf("recall.default_projects names %q, which is not read until you add it with `memvault project add`", name))
		} else if chosen.Named(name) == nil {
			chosen = append(chosen, *p)
		}
	}
	return chosen, false, nil
}

// sourcesOf returns a project's local vault and its mirror, whichever it has.
// An error says what is missing or out of date.
func sourcesOf(e *memory.Env, p Project, own bool) (sources []memory.Source, err error) {
	if p.Vault != "" && !own {
		var local *memory.Store
		if local, err = openLocal(e, p); err == nil {
			sources = append(sources, memory.Source{Env: local.Env, Project: p.Name, Foreign: true})
		}
	}
	if p.URL == "" {
		return sources, err
	}
	mirror, err := p.Mirror()
	if err != nil {
		return sources, err
	}
	status := mirror.Status()
	if status.Commit == "" || !fsutil.Exists(mirror.VaultDir()) {
		cause := strings.TrimSuffix(" ("+status.Error+")", " ()")
		return sources, fmt.Errorf("project %s has no mirror%s; run `memvault project sync`", p.Name, cause)
	}
	source := memory.Source{Env: e.Mirror(mirror.VaultDir(), mirror.StateDir()), Project: p.Name, Foreign: !own, Mirrors: status.Folder}
	return append(sources, source), status.Staleness(p.Name, e.Now())
}
