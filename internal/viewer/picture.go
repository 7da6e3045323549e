package viewer

import (
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/workspace"
	"memvault/vault"
)

func isPicture(name string) bool {
	return workspace.IsAttachment(name) && !strings.EqualFold(path.Ext(name), ".pdf")
}

// servePicture serves a picture that lies in the vault. No symlink leads out of it.
func (v *Viewer) servePicture(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	env, err := memory.Load(v.library.Options)
	if err != nil || env.NoVault != nil || !isPicture(name) {
		http.NotFound(w, r)
		return
	}
	root, err := os.OpenRoot(env.Vault.Dir)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		http.NotFound(w, r)
		return
	}
	// An SVG that is opened by itself is a document, and must run nothing.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, root.FS(), name)
}

// Picture returns the address of the picture that a note called from means, or "".
// As in Obsidian, that is by a path from the note or the vault's top, or by its name alone.
func (b *browser) Picture(from, target string) string {
	if !isPicture(target) || strings.Contains(target, ":") {
		return ""
	}
	address := func(name string) string { return (&url.URL{Path: "/picture/" + name}).EscapedPath() }
	for _, name := range []string{path.Join(path.Dir(from), target), path.Clean(strings.TrimPrefix(target, "/"))} {
		if fs.ValidPath(name) && b.env.Vault.Exists(name) {
			return address(name)
		}
	}
	if b.pictures == nil {
		b.pictures = picturesIn(b.env.Vault)
	}
	if name := b.pictures[vault.LinkKey(target)]; name != "" && !strings.HasPrefix(target, "..") {
		return address(name)
	}
	return ""
}

// picturesIn returns the names of a vault's pictures, by their link keys.
func picturesIn(v *vault.Vault) map[string]string {
	pictures := map[string]string{}
	_ = fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case entry.IsDir() && !vault.IsNoteFolder(entry.Name()):
			return fs.SkipDir
		case isPicture(name) && pictures[vault.LinkKey(name)] == "":
			pictures[vault.LinkKey(name)] = name
		}
		return nil
	})
	return pictures
}
