package mcp

import (
	"slices"

	"memvault/internal/memory"
)

// allProjects, as a project's name, stands for every one.
const allProjects = "*"

// acrossProjects gives tools that read notes a parameter for whose to read.
func acrossProjects(tools []tool) []tool {
	for i, t := range tools {
		project := param{name: "project", kind: text}
		if i == 0 {
			project.description = "Other projects' names, or * for all"
		}
		tools[i].params, tools[i].vaultless = append(tools[i].params, project), true
		tools[i].run = with(func(c call, args scopeArgs) (_ string, err error) {
			scope := memory.Scope{Projects: args.Project, All: args.AllProjects || slices.Contains(args.Project, allProjects)}
			// A server with no vault of its own is there for the others.
			scope.All = scope.All || c.Guest != nil && !c.HasVault() && len(scope.Projects) == 0
			if c.Memory, err = c.Across(scope); err != nil {
				return "", err
			}
			return t.run(c)
		})
	}
	return tools
}

type scopeArgs struct {
	Project     list
	AllProjects bool `json:"all_projects"`
}
