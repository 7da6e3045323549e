package main

import (
	"github.com/spf13/cobra"

	"memvault/internal/memory"
)

// withProjects is withMemory for reading the projects that addScopeFlags names.
func (a *app) withProjects(work func(m *memory.Memory, args []string) error) func(*cobra.Command, []string) error {
	return a.withOrWithoutVault(func(m *memory.Memory, args []string) error {
		m, err := m.Across(a.scope)
		if err != nil {
			return err
		}
		return work(m, args)
	})
}

func (a *app) addScopeFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringSliceVar(&a.scope.Projects, "project", nil, "read the project with this `NAME`, or several, instead of this one")
	cmd.Flags().BoolVar(&a.scope.All, "all-projects", false, "read this project and every listed one")
	cmd.MarkFlagsMutuallyExclusive("project", "all-projects")
	return cmd
}
