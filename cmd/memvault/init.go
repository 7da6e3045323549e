package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memvault/hooks"
	"memvault/internal/config"
	"memvault/internal/memory"
	"memvault/internal/wiring"
)

// An initRun is one run of init: its flags, and what its steps have found.
type initRun struct {
	setup
	gitFlags
	folder string

	agents []hooks.Agent
	isNew  bool
}

// steps lists what init does, in order. The first to fail ends the run, so
// wiring the agents, whose files may be broken, comes late.
func (r *initRun) steps() []func() error {
	return []func() error{
		r.checkFlags,
		r.checkGitFlags,
		r.createVault,
		r.joinProjects,
		r.setUpGit,
		r.chooseAgents,
		r.keepPrivate,
		r.wireAgents,
		r.askAboutModel,
		r.explainWriter,
	}
}

func newInitCommand(app *app) *cobra.Command {
	r := &initRun{setup: setup{app: app}}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the vault and wire your agents",
		Long: `Create the vault, and give each agent that is found memvault's hooks, MCP server
and skills. Your other settings are kept as they are, and it is safe to repeat.

On a terminal it asks a few questions. Otherwise all that it changes outside the
repository is memvault's own list of your projects, unless --scope is user.`,
		Example: `  memvault init
  memvault init --agent claude,codex --scope user
  memvault init --agent none --dir memory`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := r.run(r.steps()); err != nil {
				return err
			}
			return r.offerImport()
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&r.agentNames, "agent", nil, "wire these `AGENTS`, or none: "+strings.Join(hooks.Names(), ", "))
	flags.StringVar(&r.scope, "scope", "", "whose settings to edit: project (the default) or user")
	flags.StringVar(&r.folder, "dir", "", "make the vault in `FOLDER`, which Obsidian can show, and not in .memory")
	r.addTo(flags)
	flags.BoolVar(&r.dryRun, "dry-run", false, "list the changes without making them")
	return cmd
}

func (r *initRun) checkFlags() (err error) {
	if err := r.checkScope(); err != nil {
		return err
	}
	if r.agents, err = r.namedAgents(); err != nil {
		return err
	}
	for _, a := range r.agents {
		if r.scope != string(hooks.User) && !(hooks.Site{Scope: hooks.Project}).Takes(a) {
			return usagef("%s has no project settings; add --scope user", a.Title)
		}
	}
	return nil
}

func (r *initRun) createVault() error {
	place, paths, err := memory.Create(memory.CreateOptions{Options: r.options, Folder: r.folder, Private: r.private, DryRun: r.dryRun})
	if err != nil {
		return err
	}
	r.place, r.isNew = place, slices.Contains(paths, place.PathOf(config.FileName))
	for _, path := range paths {
		r.record(wiring.Create, path)
	}
	return nil
}

func (r *initRun) chooseAgents() error {
	site, err := r.site(hooks.Project)
	if err != nil {
		return err
	}
	if r.agentNames == nil {
		if r.agents = site.Found(); len(r.agents) == 0 {
			r.advise("no agent was found; name yours with --agent")
		}
		if user, err := r.site(hooks.User); err == nil && r.scope == "" {
			r.agents = slices.DeleteFunc(r.agents, func(a hooks.Agent) bool {
				covered := user.Wired(a) && !site.Wired(a)
				if covered {
					r.advise("%s is wired in your own settings already; --scope project wires it for the team too", a.Title)
				}
				return covered
			})
		}
	}
	if r.scope != "" || len(r.agents) == 0 {
		return nil
	}
	// A repeated init keeps to the scope that was chosen before.
	r.scope = string(hooks.Project)
	if !slices.ContainsFunc(r.agents, site.Wired) && r.confirm(`Wire the agents for all your repositories, in your own settings? Only that works when
Claude Code or Gemini CLI starts in a subfolder. Otherwise this project's settings are
edited, which you can commit for the team.`) {
		r.scope = string(hooks.User)
	}
	return nil
}

func (r *initRun) wireAgents() error {
	if len(r.agents) == 0 {
		return nil
	}
	site, err := r.site(hooks.Scope(r.scope))
	if err != nil {
		return err
	}
	changes, err := site.Install(r.agents, r.dryRun)
	r.recordChanges(site, changes)
	for _, a := range r.agents {
		changed := slices.ContainsFunc(changes, func(c hooks.Change) bool { return c.Agent == a.Name && c.Action != wiring.Unchanged })
		if !site.Takes(a) {
			r.advise("%s has no project settings; wire it with `memvault init --agent %s --scope user`", a.Title, a.Name)
		} else if changed && a.Advice != "" {
			r.advise("%s", a.Advice)
		}
	}
	if site.Scope == hooks.Project && r.place.Dir != r.place.Root && len(changes) > 0 {
		r.advise("these settings are in %s; Claude Code and Gemini CLI skip them when started in a subfolder, unless you add --scope user", r.place.Root)
	}
	if missing := site.CheckProgram(); missing != nil {
		r.advise("%v", missing)
	}
	return err
}
