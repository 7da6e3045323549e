package importer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v92/github"

	"memvault/vault"
)

const (
	githubSource = "import/github"
	// threadProperty names the pull request or issue that a note came from.
	threadProperty = "github"
)

// GitHub imports the conclusions of merged pull requests and closed issues.
type GitHub struct {
	Repo GitHubRepo
	// API is the address of the REST API, if it is not github.com's.
	API   string
	Token string
	// Since is the earliest closing time. The zero time stands for that of the
	// newest note that the vault has from this repository.
	Since time.Time
	// Horizon is a time before which nothing is read, whatever Since is.
	Horizon time.Time
	Into    *Destination
	// MaxWait is the longest rate limit that is waited out.
	MaxWait time.Duration
	// Wait pauses before a request is made again.
	Wait func(context.Context, time.Duration) error
}

// A thread is a pull request or an issue, whose note takes more requests.
type thread struct {
	number int
	closed time.Time
	url    string
	// read returns the note, or why there is none.
	read func(context.Context) (n *vault.Note, skipped string, err error)
}

// Read goes from the oldest thread to the newest. With an error it returns the
// notes so far: once they are saved, the next import goes on from there.
func (g GitHub) Read(ctx context.Context) (*Batch, error) {
	batch := &Batch{}
	client, err := g.connect()
	if err != nil {
		return batch, err
	}
	since := g.Since
	if since.IsZero() {
		since = g.newest()
	}
	if since.Before(g.Horizon) {
		since = g.Horizon
	}
	pulls, err := client.mergedPulls(ctx, since, batch)
	if err != nil {
		return batch, err
	}
	issues, err := client.closedIssues(ctx, since)
	if err != nil {
		return batch, err
	}
	threads := slices.Concat(pulls, issues)
	slices.SortStableFunc(threads, func(a, b thread) int { return a.closed.Compare(b.closed) })
	seen := map[int]bool{} // a thread that is updated during the listing can appear twice
	for i, t := range threads {
		g.Into.Progress(i+1, len(threads))
		if seen[t.number] {
			continue
		}
		seen[t.number] = true
		if held := g.Into.notes[g.id(t.number)]; held != nil {
			batch.Notes = append(batch.Notes, held)
			continue
		}
		n, skipped, err := t.read(ctx)
		if err != nil {
			return batch, err
		} else if n == nil {
			batch.skip(skipped)
			continue
		}
		n.ID, n.Created, n.Source = g.id(t.number), t.closed.UTC(), githubSource
		setProperty(n, threadProperty, g.reference(t.number))
		n.Body = paragraphs(n.Body, fmt.Sprintf("From [%s](%s).", g.reference(t.number), t.url))
		batch.Notes = append(batch.Notes, n)
	}
	return batch, nil
}

// reference spells a thread as GitHub does: owner/name#12.
func (g GitHub) reference(number int) string {
	return g.Repo.String() + "#" + strconv.Itoa(number)
}

func (g GitHub) id(number int) string {
	return vault.DeriveID(githubSource, strings.ToLower(g.reference(number)))
}

// newest returns the time of the vault's newest note from the repository.
func (g GitHub) newest() time.Time {
	var newest time.Time
	prefix := strings.ToLower(g.Repo.String()) + "#"
	for _, n := range g.Into.notes {
		if n.Created.After(newest) && strings.HasPrefix(strings.ToLower(property(n, threadProperty)), prefix) {
			newest = n.Created
		}
	}
	return newest
}

func (c *githubClient) mergedPulls(ctx context.Context, since time.Time, batch *Batch) ([]thread, error) {
	var threads []thread
	for pull, err := range pages(ctx, c, func(page github.ListOptions, _ string) ([]*github.PullRequest, *github.Response, error) {
		return c.PullRequests.List(ctx, c.Repo.Owner, c.Repo.Name,
			&github.PullRequestListOptions{State: "closed", Sort: "updated", Direction: "desc", ListOptions: page})
	}) {
		switch merged := pull.GetMergedAt().Time; {
		case err != nil:
			return nil, err
		case pull.GetUpdatedAt().Before(since):
			return threads, nil
		case merged.IsZero():
			batch.skip("closed without merging")
		case !merged.Before(since):
			threads = append(threads, thread{pull.GetNumber(), merged, pull.GetHTMLURL(),
				func(ctx context.Context) (*vault.Note, string, error) { return c.pullNote(ctx, pull) }})
		}
	}
	return threads, nil
}

func (c *githubClient) closedIssues(ctx context.Context, since time.Time) ([]thread, error) {
	var threads []thread
	for issue, err := range pages(ctx, c, func(page github.ListOptions, after string) ([]*github.Issue, *github.Response, error) {
		options := &github.IssueListByRepoOptions{State: "closed", Since: since, ListOptions: page}
		options.After = after
		return c.Issues.ListByRepo(ctx, c.Repo.Owner, c.Repo.Name, options)
	}) {
		if err != nil {
			return nil, err
		}
		// GitHub lists pull requests among the issues.
		if closed := issue.GetClosedAt().Time; !issue.IsPullRequest() && !closed.IsZero() && !closed.Before(since) {
			threads = append(threads, thread{issue.GetNumber(), closed, issue.GetHTMLURL(),
				func(ctx context.Context) (*vault.Note, string, error) { return c.issueNote(ctx, issue) }})
		}
	}
	return threads, nil
}
