package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"memvault/internal/config"
	"memvault/internal/fsutil"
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
	DryRun  bool

	// restoring brings a vault that is gone back with its settings.
	restoring bool
}

// Create makes a vault, or completes the one that is there, and returns the
// paths of the files that it wrote.
func Create(opts CreateOptions) (Place, []string, error) {
	place, err := Locate(opts.Options)
	isNew := errors.Is(err, ErrNoVault)
	if err != nil && !isNew {
		return place, nil, err
	}
	if place, isNew, err = place.forCreate(opts.Private, isNew); err != nil {
		return place, nil, err
	}
	if opts.Folder != "" {
		if place, err = place.inFolder(opts.Folder, isNew); err != nil {
			return place, nil, err
		}
	}
	if place.outsideCheckout(context.Background()) {
		return place, nil, errors.New(place.sparseFinding().Detail)
	}
	settings, err := config.Load(place.Vault.Dir)
	if err != nil {
		return place, nil, err
	}
	if settings.ReadOnly != nil {
		return place, nil, nil //nolint:nilerr // Agents can still be wired to read it.
	}
	files, err := place.startingFiles(opts.restoring || !isNew)
	if err != nil {
		return place, nil, err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = place.PathOf(filepath.Base(file.Path))
	}
	if opts.DryRun {
		return place, paths, nil
	}
	if isNew {
		// What was imported into an earlier vault here may be imported again.
		_ = os.Remove(place.importedLedger().path)
		_ = os.Remove(place.settingsCopy())
	}
	if err := os.MkdirAll(place.Vault.Dir, 0o755); err != nil {
		return place, nil, err
	}
	return place, paths, fsutil.WriteFiles(files, 0o644)
}

// inFolder moves a vault that is yet to be made to where Locate will find it.
func (p Place) inFolder(folder string, isNew bool) (Place, error) {
	folder = vault.CleanPath(folder)
	dir := filepath.Join(p.Root, folder)
	parent := filepath.Dir(folder)
	switch {
	case dir == p.Vault.Dir:
		return p, nil
	case !isNew:
		return p, fmt.Errorf("there is a vault in %s already; move it with `git mv` instead", p.PathOf(""))
	case !filepath.IsLocal(filepath.Join(".", folder)) || filepath.IsAbs(folder) || parent != "." && parent != "docs" ||
		folder != "" && !vault.IsNoteFolder(filepath.Base(folder)):
		return p, fmt.Errorf("%s would not be found again; choose a visible folder at the top or in docs/, or use MEMVAULT_DIR", folder)
	}
	p.Vault = &vault.Vault{Dir: dir}
	p.State = p.findState()
	return p, p.checkNothingIsHidden()
}

// checkNothingIsHidden refuses a folder with Markdown or folders that git
// ignores. The vault's .gitignore would put them in the next commit.
func (p Place) checkNothingIsHidden() error {
	dir := p.trackedPath()
	if dir == "" || !fsutil.Exists(p.Vault.Dir) || p.Vault.Exists(".gitignore") {
		return nil
	}
	ignored, err := p.Repo.Ignored(context.Background(), dir)
	for _, path := range ignored {
		name := strings.TrimPrefix(path, dir+"/")
		if strings.HasSuffix(name, "/") && vault.IsNote(name+"any.md") || name != "" && isVaultFile(name) && !isAttachment(name) {
			return fmt.Errorf("git ignores %s, and a vault there would have it committed; choose a folder of its own, such as --dir memory", path)
		}
	}
	return err
}

// startingFiles returns the files that the vault lacks. The README and the
// views are written once: whoever deletes one has chosen to. A vault that goes
// on gets back the settings that it had.
func (p Place) startingFiles(goesOn bool) ([]fsutil.File, error) {
	var files []fsutil.File
	configured := p.Vault.Exists(config.FileName)
	entries, err := fs.ReadDir(templates.Vault, "vault")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if p.Vault.Exists(entry.Name()) || configured && entry.Name() != ".gitignore" {
			continue
		}
		data, err := fs.ReadFile(templates.Vault, "vault/"+entry.Name())
		if err != nil {
			return nil, err
		}
		if entry.Name() == ".gitignore" && p.Vault.Dir == p.Root {
			// At the top, other dot-folders hold workflows and agents' settings.
			data = bytes.Replace(data, []byte("\n.*/\n"), []byte("\n.obsidian/\n.trash/\n"), 1)
		}
		files = append(files, fsutil.File{Path: p.Vault.Path(entry.Name()), Data: data})
	}
	if !configured {
		text := "# The team's memvault settings. `memvault config` lists them all.\n" +
			"format: " + strconv.Itoa(config.Format) + "\nproject: " + vault.Quote(p.folderName()) + "\n"
		if copied, err := os.ReadFile(p.settingsCopy()); err == nil && goesOn {
			text = string(copied)
		}
		files = append(files, fsutil.File{Path: p.Vault.Path(config.FileName), Data: []byte(text)})
	}
	return files, nil
}
