package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/vault"
)

// DefaultDir is the vault's folder at the top of the work tree.
const DefaultDir = ".memory"

// ErrNoVault is returned where there is no vault to use.
var ErrNoVault = errors.New("there is no vault here; run `memvault init` to make one")

// Options say where to look for a vault.
type Options struct {
	// Dir is the working folder. It defaults to the process's.
	Dir string
	// Vault names the vault's folder, as MEMVAULT_DIR does.
	Vault string
	// Program becomes Memory.Program.
	Program string
}

// A Place is a vault and the folders around it, all absolute.
type Place struct {
	// Dir is the working folder, which users' relative paths start from.
	Dir string
	// Root is the top of the work tree, or without git the vault's parent.
	Root  string
	Vault *vault.Vault
	// Repo is nil outside a repository.
	Repo  *repo.Repo
	State State
}

// State is where disposable local files go. Writers create the folders, with
// mode 0700.
type State struct {
	// Shared serves every work tree of the repository, and outlives them.
	Shared string
	// Worktree is for this vault alone.
	Worktree string
}

// Locate finds the vault without reading its settings or creating anything.
// With ErrNoVault, the Place is where a new one would go.
func Locate(opts Options) (Place, error) {
	dir, err := filepath.Abs(opts.Dir)
	if err == nil {
		dir, err = fsutil.Resolve(dir)
	}
	if errors.Is(err, fs.ErrNotExist) && opts.Dir != "" {
		return Place{}, fmt.Errorf("the folder %s does not exist; check its name", opts.Dir)
	} else if err != nil {
		return Place{}, err
	}
	p := Place{Dir: dir}
	if p.Repo, err = repo.Find(dir); err != nil && !errors.Is(err, repo.ErrNotFound) {
		return Place{}, err
	}
	named := cmp.Or(opts.Vault, os.Getenv("MEMVAULT_DIR"))
	vaultDir := p.namedOrFound(named, opts.Vault != "")
	p.Vault, p.Root = &vault.Vault{Dir: vaultDir}, filepath.Dir(vaultDir)
	if p.Repo != nil {
		p.Root = p.Repo.Root
	}
	p.State = p.findState()

	info, err := os.Lstat(vaultDir)
	switch {
	case err != nil && named == "" && p.Private(): // Open makes its folder
	case err != nil && named != "":
		return p, fmt.Errorf("%s: %w", vaultDir, ErrNoVault)
	case err != nil:
		return p, ErrNoVault
	case !info.IsDir():
		return p, fmt.Errorf("%s is a symlink or a file; a vault must be a folder", vaultDir)
	}
	return p, nil
}

// namedOrFound returns the vault's folder. A vault named by the flag brings
// its own repository; one named by the variable serves the work done here.
func (p *Place) namedOrFound(named string, byFlag bool) string {
	if named == "" {
		return p.findVault()
	}
	if !filepath.IsAbs(named) {
		base := p.Dir
		if p.Repo != nil && !byFlag {
			base = p.Repo.Root // hooks run in any subfolder
		}
		named = filepath.Join(base, named)
	}
	if resolved, err := fsutil.Resolve(named); err == nil {
		named = resolved
	}
	if own, err := repo.Find(named); err == nil && (byFlag || p.Repo == nil) {
		p.Repo = own
	}
	return named
}

func (p Place) findVault() string {
	if p.Repo != nil {
		if dir := vaultIn(p.Repo.Root); dir != "" {
			return dir
		}
		return cmp.Or(p.privateVault(), filepath.Join(p.Repo.Root, DefaultDir))
	}
	for dir := p.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hidden := filepath.Join(dir, DefaultDir); fsutil.Exists(hidden) {
			return hidden
		}
	}
	return cmp.Or(vaultIn(p.Dir), filepath.Join(p.Dir, DefaultDir))
}

// vaultIn returns the vault at the top of a work tree, or "". A visible one
// is known by its settings, and may be the top itself or under docs/.
func vaultIn(root string) string {
	hidden := filepath.Join(root, DefaultDir)
	if fsutil.Exists(filepath.Join(hidden, config.FileName)) {
		return hidden
	}
	if config.MarksVault(root) {
		return root
	}
	for _, parent := range []string{root, filepath.Join(root, "docs")} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && config.MarksVault(dir) {
				return dir
			}
		}
	}
	// This comes last, as it may be the inbox left by a pull that moved the vault.
	if fsutil.Exists(hidden) {
		return hidden
	}
	return ""
}

func (p Place) findState() State {
	if p.Repo == nil {
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = filepath.Join(p.Vault.Dir, ".cache")
		}
		shared := filepath.Join(cache, "memvault", "vaults", vault.DeriveID(p.Vault.Dir))
		return State{Shared: shared, Worktree: shared}
	}
	// A relative key keeps the state when the repository is moved.
	key, _ := filepath.Rel(p.Repo.CommonDir, p.Vault.Dir)
	shared := filepath.Join(p.Repo.CommonDir, "memvault")
	return State{Shared: shared, Worktree: filepath.Join(shared, "worktrees", vault.DeriveID(cmp.Or(key, p.Vault.Dir)))}
}

// PathOf returns the path of a vault's file from the top of the work tree, or
// its absolute path if the vault is elsewhere.
func (p Place) PathOf(name string) string {
	file := p.Vault.Path(name)
	if relative, inside := p.relative(file); inside {
		return relative
	}
	return filepath.ToSlash(file)
}

// FileOf returns the path from the top of the work tree to a file that a user
// named, from the working folder or, failing that, from the top.
func (p Place) FileOf(typed string) (string, error) {
	file := filepath.FromSlash(vault.CleanPath(typed))
	switch {
	case filepath.IsAbs(typed) && filepath.VolumeName(typed) != "":
		file = typed // cleaning takes a slash from the front of a network path
	case file != "" && os.IsPathSeparator(file[0]):
		file = filepath.VolumeName(p.Dir) + file
	case !filepath.IsAbs(file):
		fromDir, fromRoot := filepath.Join(p.Dir, file), filepath.Join(p.Root, file)
		_, dirInside := p.relative(p.Dir)
		if file = fromRoot; dirInside && (fsutil.Exists(fromDir) || !fsutil.Exists(fromRoot) && !filepath.IsLocal(typed)) {
			file = fromDir
		}
	}
	if relative, inside := p.relative(file); inside {
		return relative, nil
	}
	return "", fmt.Errorf("%s is outside %s; name a file of this repository", typed, p.Root)
}

func (p Place) relative(file string) (string, bool) {
	if relative, inside := fsutil.Within(p.Root, file); inside {
		return filepath.ToSlash(relative), true
	}
	if p.Repo != nil {
		return p.Repo.Rel(file) // which also follows symlinks to the work tree
	}
	return "", false
}
