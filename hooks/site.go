package hooks

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/internal/workspace"
)

// Scope says whose settings are wired.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// A Site is a place to wire agents: one project, or one user's home.
type Site struct {
	Scope Scope
	// Root is the top of the project.
	Root string
	Home string
	// Binary is the absolute path of memvault.
	Binary string
	// Ledger is the file that remembers what was wired at the site.
	Ledger string
	// NoSkills leaves the skills out of what is installed.
	NoSkills bool
}

// Sites returns a project's site and, if the user has a home, theirs.
func Sites(w workspace.Workspace) []Site {
	var sites []Site
	for _, scope := range []Scope{Project, User} {
		if s, err := NewSite(scope, w); err == nil {
			sites = append(sites, s)
		}
	}
	return sites
}

// NewSite returns the site of one scope for a project.
func NewSite(scope Scope, w workspace.Workspace) (Site, error) {
	s := Site{Scope: scope, Root: w.Root, Ledger: w.State.WiringFile()}
	var err error
	s.Home, err = os.UserHomeDir()
	if scope == Project {
		return s, nil // a project can do without a home
	}
	if err == nil {
		s.Binary, err = binary()
	}
	if err == nil {
		s.Ledger, err = state.UserWiringFile()
	}
	if err != nil {
		return s, fmt.Errorf("finding your settings: %w", err)
	}
	return s, nil
}

// binary prefers the running program's name on PATH, which a package manager
// keeps pointing at the current version.
func binary() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("memvault"); err == nil {
		a, errA := os.Stat(self)
		b, errB := os.Stat(onPath)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return filepath.Abs(onPath)
		}
	}
	return self, nil
}

// Found returns the agents that are installed here, or used in this project.
func (s Site) Found() []Agent {
	var found []Agent
	for _, a := range Agents() {
		project, user := a.folders(s)
		_, notOnPath := exec.LookPath(a.Name)
		if notOnPath == nil || fsutil.Exists(project) || fsutil.Exists(user) {
			found = append(found, a)
		}
	}
	return found
}

// CheckProgram says if agents would not find memvault as the site names it.
func (s Site) CheckProgram() error {
	if os.Getenv("npm_command") == "exec" {
		return errors.New("the hooks cannot rely on npx's copy of memvault; install it with `npm install -g`, and run init again")
	}
	if _, err := exec.LookPath(s.program()); err != nil {
		return errors.New("memvault is not on PATH, so the hooks will do nothing; put it there, or use --scope user")
	}
	return nil
}

// Takes reports whether the agent has settings in the site's scope.
func (s Site) Takes(a Agent) bool { return len(a.files(s)) > 0 }

func (s Site) pick(project, user string) string {
	if s.Scope == Project {
		return project
	}
	return user
}

func (s Site) inProject(names ...string) string {
	return filepath.Join(s.Root, filepath.Join(names...))
}

func (s Site) inHome(names ...string) string { return filepath.Join(s.Home, filepath.Join(names...)) }

// Name returns a path as the user would say it: from the project's top, or from ~.
func (s Site) Name(path string) string {
	rel, inside := fsutil.Within(s.pick(s.Root, s.Home), path)
	if !inside {
		return path
	}
	return s.pick("", "~/") + filepath.ToSlash(rel)
}
