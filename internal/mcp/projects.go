package mcp

import (
	"slices"

	"memvault/index"
	"memvault/internal/dispatch"
	"memvault/internal/memory"
	"memvault/internal/project"
)

// allProjects, as a project's name, stands for every one.
const allProjects = "*"

// acrossProjects gives tools that read notes a parameter for whose to read, and a view of them.
func (s *Server) acrossProjects(tools []tool) []tool {
	for i, t := range tools {
		whose := param{name: "project", kind: text}
		if i == 0 {
			whose.description = "Other projects' names, or * for all"
		}
		tools[i].params = append(tools[i].params, whose)
		tools[i].run = with(func(c call, args scopeArgs) (answer string, err error) {
			err = args.scope(c.env).Read(c.ctx, c.env, index.Stat, func(v *memory.View) (err error) {
				c.view = v
				answer, err = t.run(c)
				if v.NeedsUpkeep() {
					dispatch.StartBackground(c.env, s.options.Program)
				}
				return err
			})
			return answer, err
		})
	}
	return tools
}

type scopeArgs struct {
	Project     list
	AllProjects bool `json:"all_projects"`
}

func (args scopeArgs) scope(env *memory.Env) project.Scope {
	// A server with no vault of its own is there for the others.
	onlyOthers := env.Options.Audience.Guest && env.NoVault != nil && len(args.Project) == 0
	return project.Scope{Projects: args.Project, All: onlyOthers || args.AllProjects || slices.Contains(args.Project, allProjects)}
}
