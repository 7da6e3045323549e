package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// ExcludeFiles returns the files whose ignore rules apply to the whole work
// tree, weakest first. They need not exist.
func (r *Repo) ExcludeFiles(ctx context.Context) []string {
	global := r.line(ctx, "config", "--path", "--get", "core.excludesFile")
	if global == "" {
		global = filepath.Join(xdgConfigHome(), "git", "ignore")
	}
	return []string{global, filepath.Join(r.CommonDir, "info", "exclude")}
}

// TrackedIgnored returns the files at or below path that git tracks although a rule ignores them.
func (r *Repo) TrackedIgnored(ctx context.Context, path string) ([]string, error) {
	out, err := r.run(ctx, call{args: []string{"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"}, paths: []string{path}})
	return slices.Compact(fields(out)), err // a file in conflict is listed for each side
}

func xdgConfigHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

// SetTextconv has git show the files of a diff driver as command prints them,
// in this clone. With no command, it removes the driver.
func (r *Repo) SetTextconv(ctx context.Context, driver, command string) error {
	section := "diff." + driver
	current := r.line(ctx, "config", "--local", "--get", section+".textconv")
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
