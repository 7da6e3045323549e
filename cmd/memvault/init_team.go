package main

import (
	"memvault/internal/memory"
)

// joinProjects lists the vault among the user's projects, and makes the diffs
// of its encrypted notes readable. Neither is worth failing init for.
func (r *initRun) joinProjects() error {
	if r.dryRun {
		return nil
	}
	m, err := r.place.Open()
	if err != nil {
		return err
	}
	m.ShowDiffs(true)
	if err := m.Register(); err != nil {
		r.advise("other projects cannot search this one: %v", err)
	}
	return nil
}

// leaveProjects undoes joinProjects, unless only some of the wiring is to go.
func (r *uninstallRun) leaveProjects() error {
	if r.dryRun || r.agentNames != nil || r.scope == "user" {
		return nil
	}
	m := memory.Memory{Place: r.place, Log: r.place.Logger("")}
	m.ShowDiffs(false)
	return m.Unregister()
}
