package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/templates"
	"memvault/vault"
)

// CreateOptions say how to make a vault.
type CreateOptions struct {
	Options
	// Folder is the vault's folder from the top of the work tree, if it is not
	// to be the default.
	Folder string
	// Private makes a vault that git does not see, for all work trees.
	Private bool
	// Restoring brings a vault that is gone back with its settings.
	Restoring bool
	DryRun    bool
	// NameOf, if set, may give a new vault a better name than its folder's.
	NameOf func(Workspace) string
}

// Create makes a vault, or completes the one that is there, and returns the
// paths of the files that it wrote.
func Create(ctx context.Context, opts CreateOptions) (Workspace, []string, error) {
	w, isNew, err := choosePlace(ctx, opts)
	if err != nil {
		return w, nil, err
	}
	if err := CheckCheckout(ctx, w); err != nil {
		return w, nil, err
	}
	settings, err := config.Load(w.Vault.Dir)
	if err != nil {
		return w, nil, err
	}
	if settings.ReadOnly != nil {
		return w, nil, nil //nolint:nilerr // Agents can still be wired to read it.
	}
	files, err := startingFiles(w, opts.Restoring || !isNew, opts.NameOf)
	if err != nil {
		return w, nil, err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = w.PathOf(filepath.Base(file.Path))
	}
	if opts.DryRun {
		return w, paths, nil
	}
	if isNew {
		_ = w.State.Reset() // a state folder that cannot be written is no reason to have no vault
	}
	if err := os.MkdirAll(w.Vault.Dir, 0o755); err != nil {
		return w, nil, err
	}
	return w, paths, fsutil.WriteFiles(files, 0o644)
}

// CheckCheckout returns an error if a sparse checkout leaves the vault out.
func CheckCheckout(ctx context.Context, w Workspace) error {
	if w.Repo == nil {
		return nil
	}
	// Without git, nothing is known of it.
	if outside, _ := w.Repo.Worktree().OutsideCheckout(ctx, w.PathOf(config.FileName)); outside {
		return fmt.Errorf("the sparse checkout leaves %[1]s out; run `git sparse-checkout add %[1]s`", w.PathOf(""))
	}
	return nil
}

// choosePlace returns where the vault is to be, and whether it is yet to be made.
func choosePlace(ctx context.Context, opts CreateOptions) (w Workspace, isNew bool, err error) {
	w, err = LocateOwn(opts.Options)
	isNew = errors.Is(err, ErrNoVault)
	switch {
	case err != nil && !isNew:
		return w, false, err
	case opts.Private && w.Repo == nil:
		return w, false, fmt.Errorf("%s is %w, so its notes are private already; leave out --private", w.Root, repo.ErrNotFound)
	case opts.Private && !isNew && !w.Private():
		return w, false, errors.New("this repository has a vault already; " +
			"to keep what you capture to yourself, run `memvault config set --user capture.keep never`")
	case opts.Private:
		w = w.withVault(privateDir(w.Repo))
		isNew = !fsutil.Exists(w.Vault.Dir)
	case w.Private() && !w.Vault.Exists(config.FileName):
		// A private vault that nobody asked for has no settings, and gives way to the team's.
		w = w.withVault(filepath.Join(w.Root, DefaultDir))
		isNew = !fsutil.Exists(w.Vault.Dir)
	}
	if opts.Folder == "" {
		return w, isNew, nil
	}
	w, err = inFolder(ctx, w, vault.CleanPath(opts.Folder), isNew)
	return w, isNew, err
}

// inFolder moves a vault that is yet to be made to where Locate will find it.
func inFolder(ctx context.Context, w Workspace, folder string, isNew bool) (Workspace, error) {
	dir := filepath.Join(w.Root, folder)
	folder = path.Clean(folder)
	hasUsableName := folder == "." || vault.IsNoteFolder(path.Base(folder))
	switch {
	case dir == w.Vault.Dir:
		return w, nil
	case !isNew:
		return w, fmt.Errorf("there is a vault in %s already; move it with `git mv` instead", w.PathOf(""))
	case !filepath.IsLocal(folder) || !CanBeVisible(folder) || !hasUsableName:
		return w, fmt.Errorf("%s would not be found again; choose a visible folder at the top or in docs/, or use MEMVAULT_DIR", folder)
	}
	w = w.withVault(dir)
	return w, checkNothingIsHidden(ctx, w)
}

// checkNothingIsHidden refuses a folder with Markdown or folders that git
// ignores. The vault's .gitignore would put them in the next commit.
func checkNothingIsHidden(ctx context.Context, w Workspace) error {
	dir := w.TrackedDir()
	if dir == "" || !fsutil.Exists(w.Vault.Dir) || w.Vault.Exists(".gitignore") {
		return nil
	}
	ignored, err := w.Repo.Config().Ignored(ctx, dir)
	for _, file := range ignored {
		name, _ := vault.NameOf(dir, file)
		isNoteFolder := strings.HasSuffix(name, "/") && vault.IsNote(name+"any.md")
		isText := name != "" && IsVaultFile(name) && !IsAttachment(name)
		if isNoteFolder || isText {
			return fmt.Errorf("git ignores %s, and a vault there would have it committed; "+
				"choose a folder of its own, such as --dir memory", file)
		}
	}
	return err
}

// startingFiles returns the files that the vault lacks. The README and the
// views are written once: whoever deletes one has chosen to. A vault that goes
// on gets back the settings that it had.
func startingFiles(w Workspace, goesOn bool, nameOf func(Workspace) string) ([]fsutil.File, error) {
	var files []fsutil.File
	configured := w.Vault.Exists(config.FileName)
	entries, err := fs.ReadDir(templates.Vault, "vault")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if w.Vault.Exists(entry.Name()) || configured && entry.Name() != ".gitignore" {
			continue
		}
		data, err := fs.ReadFile(templates.Vault, "vault/"+entry.Name())
		if err != nil {
			return nil, err
		}
		if entry.Name() == ".gitignore" && w.Vault.Dir == w.Root {
			// At the top, other dot-folders hold workflows and agents' settings.
			data = bytes.Replace(data, []byte("\n.*/\n"), []byte("\n.obsidian/\n.trash/\n"), 1)
		}
		files = append(files, fsutil.File{Path: w.Vault.Path(entry.Name()), Data: data})
	}
	if !configured {
		name := w.Name()
		if nameOf != nil {
			name = cmp.Or(nameOf(w), name)
		}
		text := "# The team's memvault settings. `memvault config` lists them all.\n" +
			"format: " + strconv.Itoa(config.Format) + "\nproject: " + vault.Quote(name) + "\n"
		if copied, err := os.ReadFile(w.State.SettingsCopy()); err == nil && goesOn {
			text = string(copied)
		}
		files = append(files, fsutil.File{Path: w.Vault.Path(config.FileName), Data: []byte(text)})
	}
	return files, nil
}
