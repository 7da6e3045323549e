package importer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v92/github"

	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	maxReviewPoints = 5
	maxRemark       = 600
	// minReviewWords make a reviewer's remark an argument, and more than a request.
	minReviewWords = 25
)

// A remark is one person's comment.
type remark struct {
	author, text string
}

// remarkBy returns a comment unless a bot or a passer-by wrote it. Anybody can
// comment on a public repository, and agents are told to trust what we keep.
// GitHub calls a member a contributor when the membership is not public.
func remarkBy(user *github.User, association, text string) (remark, bool) {
	stranger := slices.Contains([]string{"NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR", "MANNEQUIN"}, association)
	bot := user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), "[bot]")
	return remark{user.GetLogin(), stripBoilerplate(text)}, !stranger && !bot
}

// length is the number of words that the remark states in prose, which a question does not.
func (r remark) length() int {
	prose, items := passages(r.text)
	if explanation(r.text) == "" || strings.HasSuffix(r.text, "?") {
		return 0
	}
	return countWords(append(prose, items...)...)
}

// String gives the remark's words on one line, without what it quotes.
func (r remark) String() string {
	prose, items := passages(r.text)
	return "**" + r.author + ":** " + textutil.Clip(strings.Join(slices.Concat(prose, items), " "), maxRemark)
}

func (c *githubClient) pullNote(ctx context.Context, pull *github.PullRequest) (*vault.Note, string, error) {
	if routineBot().MatchString(pull.GetUser().GetLogin()) || housekeeping().MatchString(pull.GetTitle()) {
		return nil, skipHousekeeping, nil
	}
	n := changeNote(pull.GetTitle(), stripBoilerplate(pull.GetBody()), labelNames(pull.Labels))
	points, conclusion, err := c.reviewPoints(ctx, pull.GetNumber())
	switch {
	case err != nil:
		return nil, "", err
	case len(points) == 0 && n.Description == "":
		return nil, skipUnexplained, nil
	case len(points) == 0 && c.Into.commits[shortHash(pull.GetMergeCommitSHA())] != nil:
		return nil, "already imported as a commit", nil
	case len(points) > 0:
		n.Description = cmp.Or(n.Description, conclusion)
		n.Body = paragraphs(n.Body, "## From the review", textutil.Bullets(points))
	}
	files, err := all(ctx, c, func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return c.PullRequests.ListFiles(ctx, c.Repo.Owner, c.Repo.Name, pull.GetNumber(), &page)
	})
	// GitHub never lists the files of a change that is too large to compare.
	refused, isRefusal := errors.AsType[*github.ErrorResponse](err)
	tooLarge := isRefusal && refused.Response.StatusCode == http.StatusUnprocessableEntity
	if err != nil && !tooLarge {
		return nil, "", err
	}
	changes := make([]repo.Patch, len(files))
	for i, file := range files {
		changes[i] = repo.Patch{Path: file.GetFilename(), Size: file.GetChanges(), IsNew: file.GetStatus() == "added"}
	}
	if c.Into.documents(changes) {
		return nil, skipHasNotes, nil
	}
	n.Files = paths(c.Into.mainPatches(changes))
	n.Author, n.Branch = pull.GetUser().GetLogin(), pull.GetHead().GetRef()
	if hash := pull.GetMergeCommitSHA(); hash != "" {
		setProperty(n, commitProperty, shortHash(hash))
	}
	return n, "", nil
}

// reviewPoints returns the exchanges of a review in which somebody argued or
// answered at some length, and the first sentence of the first.
func (c *githubClient) reviewPoints(ctx context.Context, number int) (points []string, conclusion string, err error) {
	reviews, err := all(ctx, c, func(page github.ListOptions) ([]*github.PullRequestReview, *github.Response, error) {
		return c.PullRequests.ListReviews(ctx, c.Repo.Owner, c.Repo.Name, number, &page)
	})
	if err != nil {
		return nil, "", err
	}
	comments, err := all(ctx, c, func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		options := &github.PullRequestListCommentsOptions{ListOptions: page}
		return c.PullRequests.ListComments(ctx, c.Repo.Owner, c.Repo.Name, number, options)
	})
	if err != nil {
		return nil, "", err
	}
	for _, review := range reviews {
		r, ok := remarkBy(review.User, review.GetAuthorAssociation(), review.GetBody())
		if state := review.GetState(); ok && r.length() >= minReviewWords && state != "DISMISSED" && state != "PENDING" {
			points, conclusion = append(points, r.String()), cmp.Or(conclusion, explanation(r.text))
		}
	}
	exchanges := map[int64][]remark{}
	for _, comment := range comments {
		if r, ok := remarkBy(comment.User, comment.GetAuthorAssociation(), comment.GetBody()); ok {
			first := cmp.Or(comment.GetInReplyTo(), comment.GetID())
			exchanges[first] = append(exchanges[first], r)
		}
	}
	for _, comment := range comments {
		exchange := exchanges[comment.GetID()]
		reason := fullestAnswer(exchange)
		if reason < 0 {
			continue
		}
		// The question, the fullest answer, and the last word.
		var lines []string
		for _, i := range slices.Compact([]int{0, reason, len(exchange) - 1}) {
			lines = append(lines, exchange[i].String())
		}
		points = append(points, "On `"+comment.GetPath()+"`:\n"+textutil.Bullets(lines))
		conclusion = cmp.Or(conclusion, explanation(exchange[reason].text))
	}
	return points[:min(len(points), maxReviewPoints)], conclusion, nil
}

// fullest returns the index of the remark with the most prose, or -1.
func fullest(remarks []remark) int {
	best, most := -1, 0
	for i, r := range remarks {
		if length := r.length(); length > 0 && length >= most {
			best, most = i, length
		}
	}
	return best
}

// fullestAnswer returns the index of an exchange's fullest reply, or else of an opening argument, or -1.
func fullestAnswer(exchange []remark) int {
	if len(exchange) == 0 {
		return -1
	}
	if reply := fullest(exchange[1:]); reply >= 0 {
		return reply + 1
	}
	if exchange[0].length() >= minReviewWords {
		return 0
	}
	return -1
}

func (c *githubClient) issueNote(ctx context.Context, issue *github.Issue) (*vault.Note, string, error) {
	const unconcluded = "closed without a conclusion"
	if issue.GetStateReason() == "duplicate" || issue.Comments != nil && *issue.Comments == 0 {
		return nil, unconcluded, nil
	}
	comments, err := all(ctx, c, func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return c.Issues.ListComments(ctx, c.Repo.Owner, c.Repo.Name, issue.GetNumber(), &github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, "", err
	}
	var remarks []remark
	for _, comment := range comments {
		if r, ok := remarkBy(comment.User, comment.GetAuthorAssociation(), comment.GetBody()); ok {
			remarks = append(remarks, r)
		}
	}
	answer := fullest(remarks)
	if answer < 0 {
		return nil, unconcluded, nil
	}
	n := changeNote(issue.GetTitle(), remarks[answer].text, labelNames(issue.Labels))
	n.Author = remarks[answer].author
	// An issue's title states the problem, which is no longer true.
	switch {
	case issue.GetStateReason() == "not_planned":
		n.Title = "Not planned: " + n.Title
		if n.Type != vault.Decision {
			n.Type = vault.Discovery
		}
	case n.Type == vault.Bugfix:
		n.Title = "Fixed: " + n.Title
	default:
		n.Title = "Resolved: " + n.Title
		if n.Type == vault.Change {
			n.Type = vault.Discovery
		}
	}
	if report, _ := passages(stripBoilerplate(issue.GetBody())); len(report) > 0 {
		n.Body = paragraphs("> "+textutil.Clip(report[0], maxRemark), n.Body)
	}
	if closing := remarks[answer+1:]; len(closing) > 0 {
		n.Body = paragraphs(n.Body, closing[len(closing)-1].String())
	}
	return n, "", nil
}

func labelNames(labels []*github.Label) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.GetName()
	}
	return names
}
