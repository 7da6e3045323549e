package main

import (
	"errors"
	"fmt"
	"strings"

	"memvault/hooks"
	"memvault/internal/setup"
)

// setupFlags are the flags that init and uninstall share.
type setupFlags struct {
	agents []string
	scope  string
	dryRun bool
}

func (f setupFlags) options(app *app) (setup.Options, error) {
	opts := setup.Options{Options: app.options, Scope: hooks.Scope(strings.ToLower(f.scope)), DryRun: f.dryRun}
	if opts.Scope != "" && opts.Scope != hooks.Project && opts.Scope != hooks.User {
		return opts, usagef("--scope is project or user, not %q", opts.Scope)
	}
	if f.agents != nil {
		opts.Agents = []hooks.Agent{}
	}
	for _, name := range f.agents {
		if strings.EqualFold(name, "none") {
			continue
		}
		agent, err := hooks.Lookup(name)
		if err != nil {
			return opts, usageError{err}
		}
		opts.Agents = append(opts.Agents, agent)
	}
	return opts, nil
}

// printSetup lists what was changed, whether or not the run then failed.
func (a *app) printSetup(report setup.Report, dryRun bool, failure error) error {
	if failure != nil && len(report.Changes) == 0 {
		return failure
	}
	var text strings.Builder
	for _, c := range report.Changes {
		fmt.Fprintf(&text, "%-7s %s\n", c.Action, c.Path)
	}
	err := a.print(append([]hooks.Change{}, report.Changes...), text.String())
	for _, line := range report.Advice {
		a.sayf("%s", line)
	}
	if len(report.Changes) == 0 {
		a.sayf("there was nothing to change")
	} else if dryRun {
		a.sayf("this was a dry run; nothing was changed")
	}
	return errors.Join(failure, err)
}
