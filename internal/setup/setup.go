// Package setup is the work of init, uninstall and doctor: it sets memvault up
// in a project, takes it out again, and checks that it works.
package setup

import (
	"fmt"

	"memvault/hooks"
	"memvault/internal/wiring"
	"memvault/internal/workspace"
)

const (
	reviewWorkflow = ".github/workflows/memvault.yml"
	importWorkflow = ".github/workflows/memvault-import.yml"
)

// Options are what Init and Uninstall share.
type Options struct {
	workspace.Options
	// Agents are those that the user named. With nil, setup chooses.
	Agents []hooks.Agent
	// Scope says whose settings to edit. With "", setup chooses.
	Scope  hooks.Scope
	DryRun bool
}

// A Report is what a run changed, up to any failure, and what the user should know.
type Report struct {
	Changes []hooks.Change
	Advice  []string
	// NewVault says that Init made the vault.
	NewVault bool
}

// A run is one call of Init or Uninstall.
type run struct {
	Report
	workspace workspace.Workspace
	dryRun    bool
}

// record notes a change to a file that is no agent's.
func (r *run) record(action wiring.Action, path string) {
	r.Changes = append(r.Changes, hooks.Change{Change: wiring.Change{Action: action, Path: path}})
}

func (r *run) recordChanges(site hooks.Site, changes []hooks.Change) {
	for _, c := range changes {
		c.Path = site.Name(c.Path)
		if c.Action != wiring.Unchanged {
			r.Changes = append(r.Changes, c)
		}
		if c.Custom {
			r.advise("%s holds your own version of what init writes, which is kept", c.Path)
		}
	}
}

func (r *run) advise(format string, args ...any) {
	r.Advice = append(r.Advice, fmt.Sprintf(format, args...))
}

type planner = func(*wiring.Ledger, wiring.File) (wiring.Change, error)

// editFile adds or removes our part of a file that is no agent's, unless the user has made it their own.
func (r *run) editFile(path string, part wiring.Part, plan planner) error {
	w := r.workspace
	ledger, err := wiring.OpenLedger(w.State.WorkflowsFile(), w.Root, 0o644)
	if err != nil {
		return err
	}
	change, err := plan(ledger, wiring.File{Path: r.abs(path), Part: part})
	switch {
	case err != nil:
		return err
	case change.Custom:
		r.advise("%s is your own, so it was left as it is", path)
	case change.Action != wiring.Unchanged:
		r.record(change.Action, path)
	}
	if r.dryRun {
		return nil
	}
	return ledger.Apply(change)
}

// shown returns a file's path as a report names it.
func (r *run) shown(file string) string {
	if path, inside := r.workspace.Repo.Rel(file); inside {
		return path
	}
	return file
}
