package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v92/github"
)

const (
	pageSize       = 100
	maxRetries     = 4
	requestTimeout = time.Minute
)

// A GitHubRepo names a repository on github.com or on an Enterprise server.
type GitHubRepo struct{ Host, Owner, Name string }

func (r GitHubRepo) String() string { return r.Owner + "/" + r.Name }

// API returns the likely address of the host's REST API, or "" for github.com.
func (r GitHubRepo) API() string {
	switch {
	case slices.Contains([]string{"", "github.com", "www.github.com", "ssh.github.com"}, r.Host):
		return ""
	case strings.HasSuffix(r.Host, ".ghe.com"):
		return "https://api." + r.Host
	}
	return "https://" + r.Host + "/api/v3"
}

// GitHubToken returns the token for an API, from the variables that gh reads.
func GitHubToken(api string) string {
	token := cmp.Or(os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN"))
	if strings.HasSuffix(strings.TrimRight(api, "/"), "/api/v3") {
		return cmp.Or(os.Getenv("GH_ENTERPRISE_TOKEN"), os.Getenv("GITHUB_ENTERPRISE_TOKEN"), token)
	}
	return token
}

// ParseGitHubRepo reads "owner/name", or the address of a repository in any of
// git's spellings. The Host is empty in the first case.
func ParseGitHubRepo(address string) (GitHubRepo, bool) {
	var host string
	path := address
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		host, path = u.Hostname(), strings.TrimPrefix(u.Path, "/")
	} else if before, after, ok := strings.Cut(address, ":"); ok {
		host, path = before[strings.LastIndex(before, "@")+1:], after
	}
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"), "/")
	legal := func(s string) bool { return strings.Trim(s, ".") != "" && url.PathEscape(s) == s }
	return GitHubRepo{strings.ToLower(host), owner, name}, legal(owner) && legal(name)
}

// A githubClient asks one question at a time, as GitHub requests of its clients.
type githubClient struct {
	*github.Client
	GitHub
}

func (g GitHub) connect() (*githubClient, error) {
	// retry does the waiting, so the library need not refuse to ask again.
	options := []github.ClientOptionsFunc{
		github.WithUserAgent("memvault"), github.WithDisableRateLimitCheck(),
		github.WithHTTPClient(&http.Client{Timeout: requestTimeout, CheckRedirect: stayOnServer}),
	}
	if g.Token != "" {
		options = append(options, github.WithAuthToken(g.Token))
	}
	if g.API != "" {
		options = append(options, github.WithURLs(&g.API, nil))
	}
	client, err := github.NewClient(options...)
	if err != nil {
		return nil, fmt.Errorf("GitHub's address: %w", err)
	}
	return &githubClient{client, g}, nil
}

// stayOnServer follows the redirect of a renamed repository, but none to another
// server: the library would send the token there too.
func stayOnServer(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// pages yields the items of a listing, following GitHub's Link header, which
// names the next page by number, by cursor or by both.
func pages[T any](
	ctx context.Context, c *githubClient, list func(page github.ListOptions, after string) ([]*T, *github.Response, error),
) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		page, after := github.ListOptions{PerPage: pageSize}, ""
		for {
			var items []*T
			var resp *github.Response
			err := c.retry(ctx, func() (*github.Response, error) {
				var err error
				items, resp, err = list(page, after)
				return resp, err
			})
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items {
				if item != nil && !yield(item, nil) {
					return
				}
			}
			if resp.NextPage <= page.Page && (resp.After == "" || resp.After == after) {
				return
			}
			page.Page, after = resp.NextPage, resp.After
		}
	}
}

// all returns every item of a listing that is paged by number.
func all[T any](ctx context.Context, c *githubClient, list func(github.ListOptions) ([]*T, *github.Response, error)) ([]*T, error) {
	var items []*T
	for item, err := range pages(ctx, c, func(page github.ListOptions, _ string) ([]*T, *github.Response, error) { return list(page) }) {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// retry makes a request, waiting out rate limits and server faults.
func (c *githubClient) retry(ctx context.Context, request func() (*github.Response, error)) error {
	for attempt := 0; ; attempt++ {
		resp, err := request()
		if err == nil || resp == nil || resp.Response == nil {
			return err
		}
		delay, limited := rateLimitDelay(resp.Response, err, attempt)
		switch {
		case limited && (delay > c.MaxWait || attempt == maxRetries):
			return fmt.Errorf("GitHub's rate limit lasts another %v; %s", delay.Round(time.Second), c.limitAdvice())
		case limited:
		case resp.StatusCode >= http.StatusInternalServerError && attempt < maxRetries:
			delay = time.Second << attempt
		default:
			return c.explain(resp.StatusCode, err)
		}
		if err := c.Wait(ctx, delay); err != nil {
			return err
		}
	}
}

// rateLimitDelay reports whether a request was refused for a rate limit, and
// for how long GitHub's documentation then says to wait.
func rateLimitDelay(resp *http.Response, err error, attempt int) (time.Duration, bool) {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok && !primary.Rate.Reset.IsZero() {
		// The reset is by GitHub's clock, and rounded down to the second.
		now, err := http.ParseTime(resp.Header.Get("Date"))
		if err != nil {
			now = time.Now()
		}
		return max(primary.Rate.Reset.Sub(now), 0) + time.Second, true
	}
	// Only its message tells a secondary limit from a lack of permission.
	limited := resp.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(err.Error()), "rate limit")
	return time.Minute << attempt, limited
}

func (c *githubClient) limitAdvice() string {
	if c.Token == "" {
		return "set GH_TOKEN for a higher limit, or run this again then"
	}
	return "run this again then, or raise --max-wait"
}

func (c *githubClient) explain(status int, err error) error {
	switch status {
	case http.StatusUnauthorized:
		return errors.New("GitHub refused the token; check GH_TOKEN or GITHUB_TOKEN")
	case http.StatusNotFound:
		return fmt.Errorf("GitHub has no repository %s, or it is private and GH_TOKEN cannot read it: %w", c.Repo, err)
	case http.StatusForbidden:
		return fmt.Errorf("the token must be allowed to read the pull requests and issues of %s: %w", c.Repo, err)
	}
	return fmt.Errorf("asking GitHub about %s: %w", c.Repo, err)
}
