// Package github keeps one comment for each job on a pull request.
package github

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	api "github.com/google/go-github/v60/github"

	"github.com/contract-gate/contract-gate/internal/retry"
)

// PullRequest is where a comment goes.
type PullRequest struct {
	// API is the base URL, which is another on Enterprise Server.
	API   string
	Token string
	// Repository is owner/name.
	Repository string
	Number     int
	// Key tells this job's comment from those of other jobs.
	Key string
	// Author is the login that the token comments as, for a GitHub App, whose token cannot ask.
	Author string
}

// ErrReadOnly is the error for a token that may not comment.
var ErrReadOnly = errors.New("the token may not comment: it is read-only on a pull request from a fork, and elsewhere needs `pull-requests: write`")

const (
	actionsBot = "github-actions[bot]"
	mostPages  = 100
)

// Comment edits the job's comment, or adds one if there is none and add is set.
func (p PullRequest) Comment(ctx context.Context, body string, add bool) error {
	err := p.comment(ctx, body, add)
	if refused(err) {
		return ErrReadOnly
	}
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), p.Token, "***"))
	}
	return nil
}

func refused(err error) bool {
	failure, ok := errors.AsType[*api.ErrorResponse](err)
	return ok && (failure.Response.StatusCode == http.StatusForbidden || failure.Response.StatusCode == http.StatusNotFound) &&
		!strings.Contains(failure.Message, "rate limit")
}

func (p PullRequest) comment(ctx context.Context, body string, add bool) (err error) {
	httpClient := retry.Client()
	// The library adds the token to every request, a redirect to another host included.
	httpClient.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != via[0].URL.Host || len(via) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	client := api.NewClient(httpClient).WithAuthToken(p.Token)
	// WithEnterpriseURLs would add a path to a URL that is complete already.
	if client.BaseURL, err = url.Parse(strings.TrimSuffix(cmp.Or(p.API, "https://api.github.com"), "/") + "/"); err != nil {
		return err
	}
	owner, name, _ := strings.Cut(p.Repository, "/")
	sum := sha256.Sum256([]byte(p.Key))
	marker := fmt.Sprintf("<!-- contract-gate:%x -->\n", sum[:8])
	own, err := p.find(ctx, client, marker)
	switch comment := (&api.IssueComment{Body: new(marker + body)}); {
	case err != nil:
	case own != nil && own.GetBody() != comment.GetBody():
		_, _, err = client.Issues.EditComment(ctx, owner, name, own.GetID(), comment)
	case own == nil && add:
		_, _, err = client.Issues.CreateComment(ctx, owner, name, p.Number, comment)
	}
	return err
}

// find returns the comment that starts with the marker and is the token's own: anyone can paste a marker.
func (p PullRequest) find(ctx context.Context, client *api.Client, marker string) (*api.IssueComment, error) {
	author := p.Author
	if author == "" {
		user, _, err := client.Users.Get(ctx, "")
		if err != nil && !refused(err) { // a workflow's token is refused here
			return nil, err
		}
		author = cmp.Or(user.GetLogin(), actionsBot)
	}
	owner, name, _ := strings.Cut(p.Repository, "/")
	options := &api.IssueListCommentsOptions{ListOptions: api.ListOptions{PerPage: 100}}
	for range mostPages {
		comments, response, err := client.Issues.ListComments(ctx, owner, name, p.Number, options)
		if err != nil {
			return nil, err
		}
		for _, comment := range comments {
			if comment.GetUser().GetLogin() == author && strings.HasPrefix(comment.GetBody(), strings.TrimSpace(marker)) {
				return comment, nil
			}
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("the pull request has more than %d pages of comments", mostPages)
}
