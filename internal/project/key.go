package project

import (
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/workspace"
)

// RemoteOf returns the URL that source stands for: itself, or that of the bare
// repository which it names from dir. It returns "" for any other path.
func RemoteOf(dir, source string) string {
	if parseURL(source) != nil {
		return source
	}
	if !filepath.IsAbs(source) {
		source = filepath.Join(dir, source)
	}
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Stat(filepath.Join(source, name)); err != nil {
			return ""
		}
	}
	return "file://" + path.Join("/", filepath.ToSlash(source))
}

// parseURL reads the spellings that git takes, and returns nil for a path.
func parseURL(text string) *url.URL {
	if !strings.Contains(text, "://") {
		host, rest, found := strings.Cut(text, ":")
		if !found || len(host) < 2 || strings.ContainsAny(host, `/\`) { // one letter is a drive
			return nil
		}
		text = "ssh://" + host + "/" + strings.TrimPrefix(rest, "/")
	}
	u, err := url.Parse(text)
	if err != nil {
		return &url.URL{Opaque: text}
	}
	return u
}

// KeyOfURL returns the key of the repository at an address, which is the same
// over SSH and HTTPS, with any user, and with or without ".git".
func KeyOfURL(address string) string {
	u := parseURL(address)
	switch {
	case u == nil:
		return keyOfPath(address, 0)
	case strings.HasPrefix(address, "file://"):
		return keyOfPath(pathOf(address), 0)
	case u.Opaque != "":
		return u.Opaque[strings.LastIndexByte(u.Opaque, '@')+1:]
	}
	host := u.Hostname()
	// An SSH port is another door to the same server; another web port is another server.
	if !strings.Contains(u.Scheme, "ssh") && !slices.Contains([]string{"", "80", "443", "9418"}, u.Port()) {
		host = net.JoinHostPort(host, u.Port())
	}
	return trimGit(strings.ToLower(host + path.Join("/", u.Path)))
}

// NameAfterRemote returns the name of the repository on its server, or "" if it has none.
func NameAfterRemote(w workspace.Workspace) string {
	if w.Repo == nil {
		return ""
	}
	remote := w.Repo.Config().RemoteURL()
	if u := parseURL(remote); u != nil {
		remote = u.Path // which, unlike the rest, holds no password
	}
	return strings.Trim(path.Base(trimGit(strings.TrimRight(filepath.ToSlash(remote), "/"))), "./")
}

// KeyOfVault returns the key of a vault in a work tree, or in none if r is nil.
func KeyOfVault(vault string, r *repo.Repo) string {
	if r == nil {
		return filepath.ToSlash(vault)
	}
	key := keyOfRepo(r, 0)
	// A repository's own vault is at its top. Any deeper one is another project.
	if rel, ok := r.Rel(vault); ok && path.Dir(rel) != "." && !strings.HasPrefix(vault, r.CommonDir) {
		key += "/" + rel
	}
	return key
}

func keyOfRepo(r *repo.Repo, hops int) string {
	const maxHops = 3 // two clones can be each other's remote
	switch remote := r.Config().RemoteURL(); {
	case remote == "" || hops == maxHops:
		return trimGit(filepath.ToSlash(r.CommonDir))
	case parseURL(remote) != nil && !strings.HasPrefix(remote, "file://"):
		return KeyOfURL(remote)
	default:
		remote = pathOf(remote)
		if !filepath.IsAbs(remote) {
			remote = filepath.Join(r.Root, remote)
		}
		return keyOfPath(remote, hops+1)
	}
}

// pathOf returns the folder that a path or a file URL names. On Windows git
// takes both file:///C:/shop and file://C:/shop.
func pathOf(address string) string {
	dir, isURL := strings.CutPrefix(address, "file://")
	if decoded, err := url.PathUnescape(dir); isURL && err == nil {
		dir = decoded
	}
	if onDrive := strings.TrimPrefix(dir, "/"); filepath.IsAbs(onDrive) {
		dir = onDrive
	}
	return filepath.FromSlash(dir)
}

// keyOfPath gives a clone of a clone the key of the original.
func keyOfPath(dir string, hops int) string {
	if resolved, err := fsutil.Resolve(dir); err == nil {
		dir = resolved
	}
	if r, err := repo.Find(dir); err == nil && (r.Root == dir || r.CommonDir == dir) {
		return keyOfRepo(r, hops)
	}
	return trimGit(filepath.ToSlash(dir))
}

func trimGit(key string) string {
	return strings.TrimSuffix(strings.TrimSuffix(key, ".git"), "/")
}

// Address returns the project's URL without any password or token in it.
func (p Project) Address() string {
	if scheme, rest, found := strings.Cut(p.URL, "://"); found && !strings.Contains(scheme, "ssh") {
		authority, _, _ := strings.Cut(rest, "/")
		return scheme + "://" + rest[strings.LastIndexByte(authority, '@')+1:]
	}
	return p.URL
}
