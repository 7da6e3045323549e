package main

import (
	"errors"

	"github.com/spf13/cobra"

	"memvault/internal/memory"
	"memvault/internal/terminal"
)

// open opens the vault.
func (a *app) open() (*memory.Memory, error) {
	m, err := memory.Open(a.options)
	if err != nil {
		return nil, err
	}
	a.attach(m)
	return m, nil
}

// attach gives a vault's messages to the user, starting with what is amiss in
// its settings.
func (a *app) attach(m *memory.Memory) {
	for _, warning := range m.Config.Warnings {
		a.sayf("%s", warning)
	}
	if m.Config.ReadOnly != nil && m.HasVault() {
		a.readOnly = m.Config.ReadOnly
		a.sayf("%v", a.readOnly)
	}
	m.Progress = terminal.Progress(a.stderr)
	m.Notify = func(message string) { a.sayf("%s", message) }
	m.ForAgent = !terminal.IsTerminal(a.stdout)
}

// withMemory makes a command's RunE from work on the open vault.
func (a *app) withMemory(work func(m *memory.Memory, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		m, err := a.open()
		if err != nil {
			return err
		}
		return work(m, args)
	}
}

// withOrWithoutVault is withMemory for work that needs no vault here.
func (a *app) withOrWithoutVault(work func(m *memory.Memory, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		m, err := memory.OpenOrEmpty(a.options)
		if err != nil {
			return err
		}
		a.attach(m)
		return work(m, args)
	}
}

// withRemains is withMemory for the commands that must also work once `git
// clean` has taken the vault itself, and only copies of its notes remain.
func (a *app) withRemains(work func(m *memory.Memory, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		m, err := a.open()
		if errors.Is(err, memory.ErrNoVault) {
			m, err = memory.OpenRemains(a.options)
		}
		if err != nil {
			return err
		}
		return work(m, args)
	}
}
