package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
)

// DefaultDir is the vault's folder at the top of the work tree.
const DefaultDir = ".memory"

// privateFolder is a private vault's folder in git's common directory, where
// all work trees find it and neither `git add` nor `git clean` does. It is not
// in the state folder, all of which may be deleted.
const privateFolder = "memvault-notes"

// ErrNoVault is returned where there is no vault to use.
var ErrNoVault = errors.New("there is no vault here; run `memvault init` to make one")

// Options say where to look for a vault.
type Options struct {
	// Dir is the working folder. It defaults to the process's.
	Dir string
	// Vault names the vault's folder, as MEMVAULT_DIR does.
	Vault string
}

// Locate finds the vault without reading its settings or creating anything. A
// submodule that has none uses its superproject's. With ErrNoVault, the
// Workspace is where a new one would go.
func Locate(opts Options) (Workspace, error) {
	w, err := LocateOwn(opts)
	// In one of git's hooks, git's variables would lead from the superproject back here.
	inGitHook := os.Getenv("GIT_INDEX_FILE") != "" || os.Getenv("GIT_DIR") != ""
	if !errors.Is(err, ErrNoVault) || w.Repo == nil || inGitHook {
		return w, err
	}
	if parent := w.Repo.Superproject(); parent != nil && opts.Vault == "" {
		if above, err := Locate(Options{Dir: parent.Root}); err == nil {
			above.Dir = w.Dir
			return above, nil
		}
	}
	return w, err
}

// LocateOwn is Locate, but never leaves a submodule.
func LocateOwn(opts Options) (Workspace, error) {
	dir, err := filepath.Abs(opts.Dir)
	if err == nil {
		dir, err = fsutil.Resolve(dir)
	}
	if errors.Is(err, fs.ErrNotExist) && opts.Dir != "" {
		return Workspace{}, fmt.Errorf("the folder %s does not exist; check its name", opts.Dir)
	} else if err != nil {
		return Workspace{}, err
	}
	r, err := repo.Find(dir)
	if err != nil && !errors.Is(err, repo.ErrNotFound) {
		return Workspace{}, err
	}
	named := cmp.Or(opts.Vault, os.Getenv("MEMVAULT_DIR"))
	var vaultDir string
	if named == "" {
		vaultDir = FindVault(dir, r)
	} else {
		vaultDir, r = namedVault(dir, r, named, opts.Vault != "")
	}
	w := Workspace{Dir: dir, Root: filepath.Dir(vaultDir), Repo: r}.withVault(vaultDir)
	if r != nil {
		w.Root = r.Root
	}

	info, err := os.Lstat(vaultDir)
	switch {
	case err != nil && named == "" && w.Private(): // its folder is made when it is opened
	case err != nil && named != "":
		return w, fmt.Errorf("%s: %w", vaultDir, ErrNoVault)
	case err != nil:
		return w, ErrNoVault
	case !info.IsDir():
		return w, fmt.Errorf("%s is a symlink or a file; a vault must be a folder", vaultDir)
	}
	return w, nil
}

// namedVault returns the folder of a vault that the user named. One named by
// the flag brings its own repository; one named by the variable serves the work
// done here.
func namedVault(dir string, r *repo.Repo, named string, byFlag bool) (string, *repo.Repo) {
	if !filepath.IsAbs(named) {
		if r != nil && !byFlag {
			dir = r.Root // hooks run in any subfolder
		}
		named = filepath.Join(dir, named)
	}
	if resolved, err := fsutil.Resolve(named); err == nil {
		named = resolved
	}
	if own, err := repo.Find(named); err == nil && (byFlag || r == nil) {
		r = own
	}
	return named, r
}

// FindVault returns the folder of the vault that serves dir, which is in r if
// that is not nil, or where a new one would go.
func FindVault(dir string, r *repo.Repo) string {
	if r != nil {
		if folder := VaultIn(diskTree(r.Root)); folder != "" {
			return filepath.Join(r.Root, folder)
		}
		if hasPrivateVault(r) {
			return privateDir(r)
		}
		return filepath.Join(r.Root, DefaultDir)
	}
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if hidden := filepath.Join(above, DefaultDir); fsutil.Exists(hidden) {
			return hidden
		}
	}
	return filepath.Join(dir, cmp.Or(VaultIn(diskTree(dir)), DefaultDir))
}

// A Tree is the files of a project, on disk or in a commit, by their
// slash-separated paths from its top.
type Tree interface {
	Exists(path string) bool
	// Folders returns at least those in which CanBeVisible finds a vault.
	Folders() iter.Seq[string]
	// HasSettings reports whether a folder's config.yaml is a vault's.
	HasSettings(folder string) bool
}

// VaultIn returns the vault's folder in a tree, or "" if it has none.
func VaultIn(t Tree) string {
	if t.Exists(path.Join(DefaultDir, config.FileName)) {
		return DefaultDir
	}
	for folder := range t.Folders() {
		if CanBeVisible(folder) && t.HasSettings(folder) {
			return folder
		}
	}
	// This comes last, as it may be the inbox left by a pull that moved the vault.
	if t.Exists(DefaultDir) {
		return DefaultDir
	}
	return ""
}

// CanBeVisible reports whether a visible vault in folder would be found: it is
// the top itself, or a folder at the top or in docs.
func CanBeVisible(folder string) bool {
	parent := path.Dir(folder)
	return folder == "." || (parent == "." || parent == "docs") && !strings.HasPrefix(path.Base(folder), ".")
}

type diskTree string

func (t diskTree) Exists(name string) bool { return fsutil.Exists(filepath.Join(string(t), name)) }

func (t diskTree) HasSettings(folder string) bool {
	return config.MarksVault(filepath.Join(string(t), folder))
}

func (t diskTree) Folders() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(".") {
			return
		}
		for _, parent := range []string{".", "docs"} {
			entries, _ := os.ReadDir(filepath.Join(string(t), parent))
			for _, entry := range entries {
				if entry.IsDir() && !yield(path.Join(parent, entry.Name())) {
					return
				}
			}
		}
	}
}

func privateDir(r *repo.Repo) string {
	return filepath.Join(r.CommonDir, privateFolder)
}

// hasPrivateVault reports whether a repository has one, or is to get one unasked.
func hasPrivateVault(r *repo.Repo) bool {
	if fsutil.Exists(privateDir(r)) {
		return true
	}
	settings, err := config.Load("")
	return err == nil && settings.PrivateVaults
}

// Private reports whether the vault is this user's alone.
func (w Workspace) Private() bool {
	return w.Repo != nil && w.Vault.Dir == privateDir(w.Repo)
}

// ShadowedVault returns the folder of a private vault that holds notes but is
// not read, because the repository has its own, or "".
func ShadowedVault(w Workspace) string {
	if w.Repo == nil || w.Private() {
		return ""
	}
	if entries, _ := os.ReadDir(privateDir(w.Repo)); len(entries) == 0 {
		return ""
	}
	return privateDir(w.Repo)
}

// Around returns the workspace in which an event happened. An agent that runs
// in one work tree can work on the files of another.
func (w Workspace) Around(e event.Event) Workspace {
	if w.Repo == nil || e.Tool == nil || len(e.Tool.Paths) == 0 {
		return w
	}
	file := e.Tool.Paths[0]
	if !filepath.IsAbs(file) {
		file = filepath.Join(e.Dir, file)
	}
	return w.WorktreeAt(filepath.Dir(file))
}

// WorktreeAt returns the workspace of the clone's work tree that holds dir, or else w, which must be in a repository.
func (w Workspace) WorktreeAt(dir string) Workspace {
	other, err := repo.Find(dir)
	if err != nil || other.CommonDir != w.Repo.CommonDir || other.Root == w.Root {
		return w
	}
	if found, err := Locate(Options{Dir: other.Root}); err == nil {
		return found
	}
	return w
}
