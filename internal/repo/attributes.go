package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
)

// ExcludeFiles returns the files whose ignore rules apply to the whole work
// tree, weakest first. They need not exist.
func (r *Repo) ExcludeFiles() []string {
	global := r.line("config", "--path", "--get", "core.excludesFile")
	if global == "" {
		global = filepath.Join(xdgConfigHome(), "git", "ignore")
	}
	return []string{global, filepath.Join(r.CommonDir, "info", "exclude")}
}

func xdgConfigHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

// SetTextconv has git show the files of a diff driver as command prints them,
// in this clone. With no command, it removes the driver.
func (r *Repo) SetTextconv(ctx context.Context, driver, command string) error {
	section := "diff." + driver
	current := r.line("config", "--local", "--get", section+".textconv")
	if current == command {
		return nil
	}
	if command == "" {
		_, err := r.git(ctx, "config", "--local", "--remove-section", section)
		return err
	}
	// The cache would keep what the command printed as git objects.
	if _, err := r.git(ctx, "config", "--local", section+".cachetextconv", "false"); err != nil {
		return err
	}
	_, err := r.git(ctx, "config", "--local", section+".textconv", command)
	return err
}
