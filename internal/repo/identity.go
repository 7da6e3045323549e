package repo

import (
	"context"
	"strings"
)

// Branch returns the name of the branch that is checked out, or "" when HEAD
// is detached. It starts git only in a reftable repository.
func (r *Repo) Branch() string {
	ref, _ := strings.CutPrefix(readLine(r.GitDir, "HEAD"), "ref: ")
	if ref == "refs/heads/.invalid" { // what reftable leaves there for older gits
		ref = r.line(context.Background(), "symbolic-ref", "--quiet", "HEAD")
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// UserName asks git for user.name, and returns "" if there is none.
func (c Config) UserName(ctx context.Context) string {
	return c.repo.line(ctx, "config", "--get", "user.name")
}

// RemoteURL asks git for the address of origin, or else of the first remote,
// and returns "" if there is none. The address may hold a password.
func (c Config) RemoteURL() string {
	var first string
	for _, entry := range fields(c.repo.line(context.Background(), "config", "-z", "--get-regexp", `^remote\..*\.url$`)) {
		key, url, _ := strings.Cut(entry, "\n")
		if key == "remote.origin.url" {
			return url
		}
		if first == "" {
			first = url
		}
	}
	return first
}
