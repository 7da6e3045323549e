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
func (c Config) ExcludeFiles(ctx context.Context) []string {
	global := c.repo.line(ctx, "config", "--path", "--get", "core.excludesFile")
	if global == "" {
		global = filepath.Join(xdgConfigHome(), "git", "ignore")
	}
	return []string{global, filepath.Join(c.repo.CommonDir, "info", "exclude")}
}

// TrackedIgnored returns the files at or below path that git tracks although a rule ignores them.
func (c Config) TrackedIgnored(ctx context.Context, path string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"}
	out, err := c.repo.run(ctx, call{args: args, paths: []string{path}})
	return slices.Compact(fields(out)), err // a file in conflict is listed for each side
}

func xdgConfigHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

// SetTextconv has git show the files of a diff driver as command prints them,
// in this clone. With no command, it removes the driver.
func (c Config) SetTextconv(ctx context.Context, driver, command string) error {
	section := "diff." + driver
	current := c.repo.line(ctx, "config", "--local", "--get", section+".textconv")
	if current == command {
		return nil
	}
	if command == "" {
		_, err := c.repo.git(ctx, "config", "--local", "--remove-section", section)
		return err
	}
	// The cache would keep what the command printed as git objects.
	if _, err := c.repo.git(ctx, "config", "--local", section+".cachetextconv", "false"); err != nil {
		return err
	}
	_, err := c.repo.git(ctx, "config", "--local", section+".textconv", command)
	return err
}
