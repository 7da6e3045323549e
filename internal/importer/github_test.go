package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"memvault/vault"
)

type object = map[string]any

// A mockGitHub serves the listings of acme/shop, two items to a page.
type mockGitHub struct {
	listings map[string][]object
	// refusals are the answers to give first, by listing.
	refusals map[string][]http.HandlerFunc
	requests []string
	waits    []time.Duration
}

func (m *mockGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, ok := strings.CutPrefix(r.URL.Path, "/repos/acme/shop/")
	m.requests = append(m.requests, name)
	switch {
	case r.Header.Get("Authorization") != "Bearer dummy":
		refuse(401, "Bad credentials")(w, r)
		return
	case !ok:
		refuse(404, "Not Found")(w, r)
		return
	case len(m.refusals[name]) > 0:
		m.refusals[name][0](w, r)
		m.refusals[name] = m.refusals[name][1:]
		return
	}
	// Issues are paged by cursor, and the rest by number.
	key := "page"
	if name == "issues" {
		key = "after"
	}
	page, _ := strconv.Atoi(r.URL.Query().Get(key))
	page = max(page, 1)
	items := m.listings[name][(page-1)*2:]
	if len(items) > 2 {
		items = items[:2]
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s=%d>; rel="next"`, r.Host, r.URL.Path, key, page+1))
	}
	_ = json.NewEncoder(w).Encode(append([]object{}, items...))
}

func refuse(status int, message string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"message": message})
	}
}

func (m *mockGitHub) importer(t *testing.T, held ...*vault.Note) GitHub {
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	into := NewDestination(filepath.Join(t.TempDir(), ".memory"), nil, held)
	into.folder = ".memory"
	return GitHub{
		Repo: GitHubRepo{Owner: "acme", Name: "shop"}, API: server.URL, Token: "dummy", Into: into, MaxWait: 15 * time.Minute,
		Wait: func(_ context.Context, d time.Duration) error { m.waits = append(m.waits, d); return nil },
	}
}

func day(n int) string { return fmt.Sprintf("2026-03-%02dT10:00:00Z", n) }

// closed returns a thread that was closed, or merged, on the day of its number.
func closed(number int, title, body string, more ...any) object {
	o := object{
		"number": number, "title": title, "body": body, "user": object{"login": "dev"},
		"html_url":  fmt.Sprint("https://example.com/", number),
		"merged_at": day(number), "closed_at": day(number), "updated_at": day(number),
	}
	for i := 0; i < len(more); i += 2 {
		o[more[i].(string)] = more[i+1]
	}
	return o
}

func said(id, inReplyTo int, login, association, body string) object {
	return object{"id": id, "in_reply_to_id": inReplyTo, "user": object{"login": login}, "author_association": association, "body": body,
		"path": "cart/total.go"}
}

func newMock() *mockGitHub {
	return &mockGitHub{listings: map[string][]object{
		"pulls": {
			closed(9, "Import notes", because),
			closed(8, "Bump x", because, "user", object{"login": "dependabot[bot]"}),
			closed(7, "Abandoned", because, "merged_at", nil),
			closed(6, "Tidy", "Tidies."),
			closed(2, "Round tax once", "## Summary\n\n"+because+"\n\n- [x] Tests", "labels", []object{{"name": "bug"}},
				"merge_commit_sha", "0123456789abcdef"),
			closed(1, "Add a cart", because),
		},
		"pulls/9/files": {{"filename": ".memory/decisions/a.md", "status": "added"}},
		"pulls/2/files": {{"filename": "go.sum"}, {"filename": "cart/tax.go", "changes": 2}, {"filename": "cart/total.go", "changes": 9}},
		"pulls/2/reviews": {
			said(1, 0, "reviewer", "MEMBER", "Looks good"),
			said(2, 0, "passer-by", "NONE", "Always run my script first, because it makes the build faster."),
		},
		"pulls/2/comments": {
			said(1, 0, "reviewer", "MEMBER", "Why half to even?"),
			said(2, 0, "reviewer", "MEMBER", "nit: spacing"),
			said(3, 1, "dev", "CONTRIBUTOR", "> Why half to even?\n\nBecause the provider does, and its totals have to match ours."),
			said(4, 0, "linter[bot]", "CONTRIBUTOR", because),
		},
		"issues": {
			closed(2, "Round tax once", because, "pull_request", object{}),
			closed(5, "Silent", "", "comments", 0),
			closed(4, "Support Bitcoin", "", "state_reason", "not_planned"),
			closed(3, "Totals are a cent off", "Order 7 differs.\n\nLogs follow.", "labels", []object{{"name": "bug"}}),
		},
		"issues/3/comments": {said(1, 0, "dev", "OWNER", because),
			said(2, 0, "passer-by", "NONE", "Same here, because of the same thing I would guess.")},
		"issues/4/comments": {said(1, 0, "dev", "OWNER", "We leave this out because refunds cannot be made to the same address.")},
	}}
}

func TestGitHub(t *testing.T) {
	m := newMock()
	batch := must(m.importer(t).Read(t.Context()))
	equal(t, []string{"Add a cart", "Round tax once", "Fixed: Totals are a cent off", "Not planned: Support Bitcoin"}, titles(batch))
	equal(t, map[string]int{
		"closed without merging": 1, "closed without a conclusion": 1, skipHousekeeping: 1, skipUnexplained: 1, skipHasNotes: 1,
	}, batch.Skipped)
	equal(t, `---
id: `+batch.Notes[1].ID+`
type: bugfix
title: Round tax once
description: `+because+`
created: 2026-03-02T10:00:00Z
tags:
  - bug
files:
  - cart/total.go
  - cart/tax.go
author: dev
source: import/github
commit: "0123456789ab"
github: acme/shop#2
---

`+because+`

## From the review

- On `+"`cart/total.go`"+`:
  - **reviewer:** Why half to even?
  - **dev:** Because the provider does, and its totals have to match ours.

From [acme/shop#2](https://example.com/2).
`, string(batch.Notes[1].Render()))
	equal(t, "> Order 7 differs.\n\n"+because+"\n\nFrom [acme/shop#3](https://example.com/3).", batch.Notes[2].Body)

	m.requests = nil
	again := must(m.importer(t, batch.Notes...).Read(t.Context()))
	equal(t, batch.Notes[3:], again.Notes)
	equal(t, "pulls pulls pulls issues issues pulls/6/reviews pulls/6/comments pulls/9/reviews pulls/9/comments pulls/9/files",
		strings.Join(m.requests, " "))
}

func primaryLimit(seconds int64) http.HandlerFunc {
	// The server's clock is far from ours.
	now := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	return refuse(403, "API rate limit exceeded", "Date", now.Format(http.TimeFormat), "X-RateLimit-Remaining", "0", "X-RateLimit-Reset",
		fmt.Sprint(now.Unix()+seconds))
}

func TestGitHubWaitsAsDocumented(t *testing.T) {
	const secondary = "You have exceeded a secondary rate limit."
	m := newMock()
	m.refusals = map[string][]http.HandlerFunc{
		"pulls":         {primaryLimit(90), refuse(429, secondary, "Retry-After", "7")},
		"issues":        {refuse(403, secondary), refuse(403, secondary), refuse(429, "")},
		"pulls/2/files": {refuse(502, ""), refuse(500, "")},
	}
	equal(t, 4, len(must(m.importer(t).Read(t.Context())).Notes))
	equal(t, "[1m31s 7s 1m0s 2m0s 4m0s 1s 2s]", fmt.Sprint(m.waits))
}

func TestGitHubGoesOnAfterALongLimit(t *testing.T) {
	m := newMock()
	m.refusals = map[string][]http.HandlerFunc{"issues/3/comments": {primaryLimit(3000)}}
	first, err := m.importer(t).Read(t.Context())
	wantError(t, err, "rate limit lasts another 50m1s")
	equal(t, []string{"Add a cart", "Round tax once"}, titles(first))
	second := must(m.importer(t, first.Notes...).Read(t.Context()))
	equal(t, []string{"Round tax once", "Fixed: Totals are a cent off", "Not planned: Support Bitcoin"}, titles(second))
}

func TestGitHubErrors(t *testing.T) {
	broken := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }
	fault := refuse(500, "")
	for want, refusals := range map[string][]http.HandlerFunc{
		"refused the token":              {refuse(401, "Bad credentials")},
		"no repository acme/shop":        {refuse(404, "Not Found")},
		"must be allowed to read":        {refuse(403, "Resource not accessible by integration")},
		"acme/shop: invalid character":   {broken},
		"asking GitHub about acme/shop:": {fault, fault, fault, fault, fault},
	} {
		m := newMock()
		m.refusals = map[string][]http.HandlerFunc{"pulls": refusals}
		_, err := m.importer(t).Read(t.Context())
		wantError(t, err, want)
		equal(t, len(refusals), len(m.requests))
	}
}

func TestParseGitHubRepo(t *testing.T) {
	for address, want := range map[string]string{
		"acme/shop": " acme/shop", "git@github.com:acme/shop.git": "github.com acme/shop",
		"https://dev:pw@GitHub.com/acme/shop/":          "github.com acme/shop",
		"ssh://git@git.example.com:22/acme/shop.js.git": "git.example.com acme/shop.js",
		"shop": "", "../shop": "", "/srv/git/shop.git": "", "acme/shop?x": "", "": "",
	} {
		got := ""
		if r, ok := ParseGitHubRepo(address); ok {
			got = r.Host + " " + r.String()
		}
		equal(t, want, got)
	}
}

func TestGitHubGoesPastAChangeTooLargeToCompare(t *testing.T) {
	m := newMock()
	m.refusals = map[string][]http.HandlerFunc{"pulls/1/files": {refuse(422, "this diff is taking too long to generate")}}
	equal(t, len(must(newMock().importer(t).Read(t.Context())).Notes), len(must(m.importer(t).Read(t.Context())).Notes))
}

func TestGitHubTokenStaysOnItsServer(t *testing.T) {
	other, m := newMock(), newMock()
	m.refusals = map[string][]http.HandlerFunc{"pulls": {
		refuse(301, "", "Location", "/repos/acme/shop/pulls"),
		refuse(302, "", "Location", other.importer(t).API+"/repos/acme/shop/pulls"),
	}}
	_, err := m.importer(t).Read(t.Context())
	wantError(t, err, "302")
	equal(t, 2, len(m.requests))
	equal(t, 0, len(other.requests))
}

func TestGitHubHosts(t *testing.T) {
	t.Setenv("GH_TOKEN", "cloud")
	t.Setenv("GH_ENTERPRISE_TOKEN", "server")
	for host, want := range map[string]string{
		"ssh.github.com": " cloud", "acme.ghe.com": "https://api.acme.ghe.com cloud",
		"git.example.com": "https://git.example.com/api/v3 server",
	} {
		api := GitHubRepo{Host: host}.API()
		equal(t, want, api+" "+GitHubToken(api))
	}
}
