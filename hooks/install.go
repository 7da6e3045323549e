package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"memvault/internal/wiring"
)

// A Change is what became of one of an agent's files.
type Change struct {
	Agent string `json:"agent,omitempty"`
	Scope Scope  `json:"scope,omitempty"`
	wiring.Change
}

// Install wires the agents into the site. An agent with a file that cannot be
// edited is left wholly as it was, and the others are still wired.
func (s Site) Install(agents []Agent, dryRun bool) ([]Change, error) {
	return s.edit(agents, (*wiring.Ledger).Add, map[string]bool{}, dryRun)
}

// Uninstall takes out what Install put in, but for the files that the agents
// share with one that stays wired.
func (s Site) Uninstall(agents []Agent, dryRun bool) ([]Change, error) {
	shared := map[string]bool{}
	for _, other := range Agents() {
		if !slices.ContainsFunc(agents, func(a Agent) bool { return a.Name == other.Name }) && s.Wired(other) {
			for _, f := range other.files(s) {
				shared[f.Path] = true
			}
		}
	}
	return s.edit(agents, (*wiring.Ledger).Remove, shared, dryRun)
}

// Wired reports whether memvault is in the agent's settings at this site.
func (s Site) Wired(a Agent) bool {
	files := a.files(s)
	if len(files) == 0 {
		return false
	}
	// An agent's first file is its own, while later ones may be shared.
	c, err := new(wiring.Ledger).Remove(files[0])
	return err != nil || c.Action != wiring.Unchanged || c.Custom
}

type planner func(*wiring.Ledger, wiring.File) (wiring.Change, error)

func (s Site) edit(agents []Agent, plan planner, skip map[string]bool, dryRun bool) ([]Change, error) {
	mode := fs.FileMode(0o644)
	if s.Scope == User {
		mode = 0o600 // agents go on to keep keys in these files
	}
	ledger, err := wiring.OpenLedger(s.Ledger, s.pick(s.Root, s.Home), mode)
	if err != nil {
		return nil, err
	}
	var done []Change
	var failures []error
	for _, a := range agents {
		files := slices.DeleteFunc(a.files(s), func(f wiring.File) bool { return skip[f.Path] || s.NoSkills && isSkill(f.Path) })
		changes, err := editFiles(ledger, files, plan, dryRun)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", a.Title, err))
		}
		for _, c := range changes {
			skip[c.Path] = true
			done = append(done, Change{a.Name, s.Scope, c})
		}
	}
	return done, errors.Join(failures...)
}

// editFiles plans every change before it makes any, and returns those it made.
func editFiles(ledger *wiring.Ledger, files []wiring.File, plan planner, dryRun bool) ([]wiring.Change, error) {
	var changes []wiring.Change
	for _, f := range files {
		c, err := plan(ledger, f)
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	if dryRun {
		return changes, nil
	}
	for i, c := range changes {
		if err := ledger.Apply(c); err != nil {
			return changes[:i], err
		}
	}
	return changes, nil
}
