package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"memvault/hooks"
	"memvault/internal/memory"
	"memvault/internal/wiring"
)

// A setup is what init and uninstall share: flags, and a report of the files
// that they change.
type setup struct {
	*app
	agentNames []string
	scope      string
	dryRun     bool

	place   memory.Place
	changes []hooks.Change
	advice  []string
}

// run does the steps until one fails, and reports what was changed either way.
func (s *setup) run(steps []func() error) error {
	var err error
	for _, step := range steps {
		if err = step(); err != nil {
			break
		}
	}
	if err != nil && len(s.changes) == 0 {
		return err
	}
	var text strings.Builder
	for _, c := range s.changes {
		fmt.Fprintf(&text, "%-7s %s\n", c.Action, c.Path)
	}
	err = errors.Join(err, s.print(append([]hooks.Change{}, s.changes...), text.String()))
	if len(s.changes) == 0 {
		s.advise("there was nothing to change")
	} else if s.dryRun {
		s.advise("this was a dry run; nothing was changed")
	}
	for _, line := range s.advice {
		s.sayf("%s", line)
	}
	return err
}

// record notes a change to a file that is no agent's.
func (s *setup) record(action wiring.Action, path string) {
	s.changes = append(s.changes, hooks.Change{Change: wiring.Change{Action: action, Path: path}})
}

func (s *setup) recordChanges(site hooks.Site, changes []hooks.Change) {
	for _, c := range changes {
		if c.Path = site.Name(c.Path); c.Action != wiring.Unchanged {
			s.changes = append(s.changes, c)
		}
		if c.Custom {
			s.advise("%s holds your own version of what init writes, which is kept", c.Path)
		}
	}
}

// advise holds a message back until the changes have been listed.
func (s *setup) advise(format string, args ...any) {
	s.advice = append(s.advice, fmt.Sprintf(format, args...))
}

// confirm asks a question whose default is no, if there is someone to ask.
func (s *setup) confirm(question string) bool {
	return !s.dryRun && s.interactive() && s.agreed(question)
}

func (s *setup) checkScope() error {
	switch s.scope = strings.ToLower(s.scope); hooks.Scope(s.scope) {
	case "", hooks.Project, hooks.User:
		return nil
	}
	return usagef("--scope is project or user, not %q", s.scope)
}

func (s *setup) namedAgents() ([]hooks.Agent, error) {
	var agents []hooks.Agent
	for _, name := range s.agentNames {
		if strings.EqualFold(name, "none") {
			continue
		}
		a, err := hooks.Lookup(name)
		if err != nil {
			return nil, usageError{err}
		}
		agents = append(agents, a)
	}
	return agents, nil
}

func (s *setup) site(scope hooks.Scope) (hooks.Site, error) {
	return hooks.NewSite(scope, s.place)
}

// editWorkflow adds or removes a workflow, unless the user has made it their own.
func (s *setup) editWorkflow(path, text string, plan func(*wiring.Ledger, wiring.File) (wiring.Change, error)) error {
	ledger, err := wiring.OpenLedger(filepath.Join(s.place.State.Worktree, "workflows.json"), s.place.Root, 0o644)
	if err != nil {
		return err
	}
	change, err := plan(ledger, wiring.File{Path: s.place.Repo.Abs(path), Part: wiring.Whole(text)})
	switch {
	case err != nil:
		return err
	case change.Custom:
		s.advise("%s is your own, so it was left as it is", path)
	case change.Action != wiring.Unchanged:
		s.record(change.Action, path)
	}
	if s.dryRun {
		return nil
	}
	return ledger.Apply(change)
}

func (s *setup) shown(file string) string {
	if path, inside := s.place.Repo.Rel(file); inside {
		return path
	}
	return file
}
