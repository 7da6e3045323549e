package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/hooks"
	"memvault/internal/wiring"
)

const scopeQuestion = `Agents: %s.
By default they are wired in this project's settings, which you can commit for the team.
Your own settings cover all your repositories, and sessions that start in a subfolder.
Use your own settings instead?`

// chooseAgents settles the agents and the scope, where the user has not.
func (r *initRun) chooseAgents(context.Context) error {
	site, err := hooks.NewSite(hooks.Project, r.workspace)
	if err != nil {
		return err
	}
	if r.Agents == nil {
		r.findAgents(site)
	}
	if r.Scope != "" || len(r.Agents) == 0 {
		return nil
	}
	// A repeated init keeps to the scope that was chosen before.
	r.Scope = hooks.Project
	if !slices.ContainsFunc(r.Agents, site.Wired) && r.Confirm(fmt.Sprintf(scopeQuestion, titlesOf(r.Agents))) {
		r.Scope = hooks.User
	}
	return nil
}

func titlesOf(agents []hooks.Agent) string {
	var titles []string
	for _, a := range agents {
		titles = append(titles, a.Title)
	}
	return strings.Join(titles, ", ")
}

func (r *initRun) findAgents(site hooks.Site) {
	r.Agents = site.Found()
	if len(r.Agents) == 0 {
		r.advise("no agent was found; name yours with --agent")
	}
	user, err := hooks.NewSite(hooks.User, r.workspace)
	if err != nil || r.Scope != "" {
		return
	}
	r.Agents = slices.DeleteFunc(r.Agents, func(a hooks.Agent) bool {
		covered := user.Wired(a) && !site.Wired(a)
		if covered {
			r.advise("%s is wired in your own settings already; --scope project wires it for the team too", a.Title)
		}
		return covered
	})
}

// keepPrivate leaves out the agents whose project settings git tracks, and
// hides from git the files that wiring the others will create.
func (r *initRun) keepPrivate(ctx context.Context) error {
	w := r.workspace
	if !w.Private() || r.Scope == hooks.User {
		return nil
	}
	site, err := hooks.NewSite(hooks.Project, w)
	if err != nil {
		return err
	}
	site.NoSkills = r.NoSkills
	var created []string
	r.Agents = slices.DeleteFunc(r.Agents, func(a hooks.Agent) bool {
		changes, _ := site.Install([]hooks.Agent{a}, true) // the real run reports a failure
		var paths, fresh []string
		for _, c := range changes {
			path, inside := w.Repo.Rel(c.Path)
			if inside && c.Action != wiring.Unchanged {
				paths = append(paths, path)
			}
			if inside && c.Action == wiring.Create {
				fresh = append(fresh, path)
			}
		}
		if tracked, err := w.Repo.Worktree().Tracked(ctx, paths...); err != nil || len(tracked) > 0 {
			r.advise("git tracks %s's project settings, so it was not wired; run `memvault init --agent %s --scope user`", a.Title, a.Name)
			return true
		}
		created = append(created, fresh...)
		return false
	})
	if r.dryRun {
		return nil
	}
	return w.Repo.Config().Exclude(created...)
}

func (r *initRun) wireAgents(context.Context) error {
	if len(r.Agents) == 0 {
		return nil
	}
	w := r.workspace
	site, err := hooks.NewSite(r.Scope, w)
	if err != nil {
		return err
	}
	site.NoSkills = r.NoSkills
	changes, err := site.Install(r.Agents, r.dryRun)
	r.recordChanges(site, changes)
	for _, a := range r.Agents {
		changed := slices.ContainsFunc(changes, func(c hooks.Change) bool { return c.Agent == a.Name && c.Action != wiring.Unchanged })
		if !site.Takes(a) {
			r.advise("%s has no project settings; wire it with `memvault init --agent %s --scope user`", a.Title, a.Name)
		} else if changed && a.Advice != "" {
			r.advise("%s", a.Advice)
		}
	}
	if site.Scope == hooks.Project && w.Dir != w.Root && len(changes) > 0 {
		r.advise("these settings are in %s; Claude Code and Gemini CLI skip them when started in a subfolder, unless you add --scope user",
			w.Root)
	}
	if missing := site.CheckProgram(); missing != nil {
		r.advise("%v", missing)
	}
	return err
}
