package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// GitHub's limits, in characters and in bytes. A report is cut by its bytes, of which it has no fewer.
const (
	gitHubComment = 65_536
	gitHubSummary = 1 << 20
)

type gitHub struct {
	log   io.Writer
	event struct {
		PullRequest struct {
			Number     int
			Base, Head struct{ SHA string }
		} `json:"pull_request"`
		MergeGroup struct {
			BaseSHA string `json:"base_sha"`
		} `json:"merge_group"`
	}
}

func newGitHub(log io.Writer) (site, error) {
	g := &gitHub{log: log}
	event, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return nil, err
	}
	return g, json.Unmarshal(event, &g.event)
}

func (g *gitHub) base(ctx context.Context) (string, error) {
	request := g.event.PullRequest
	if queued := g.event.MergeGroup.BaseSHA; queued != "" {
		return queued, nil
	} else if request.Number == 0 {
		return "", errors.New("this job is for no pull request, so the action needs its input base")
	}
	if base, isMerge := mergedInto(ctx, request.Head.SHA); isMerge {
		return base, nil
	}
	return branchPoint(ctx, request.Base.SHA, request.Head.SHA)
}

func (g *gitHub) show(report string, status int) error {
	// The runner takes some lines of a log for commands.
	pause := rand.Text()
	fmt.Fprintf(g.log, "::stop-commands::%s\n%s\n::%[1]s::\n", pause, report)
	file := filepath.Join(os.Getenv("RUNNER_TEMP"), "riverhead-diff-"+pause+".md")
	return errors.Join(
		appendTo(file, report),
		appendTo(os.Getenv("GITHUB_STEP_SUMMARY"), cut(report, gitHubSummary, "The job's log has all of it.")),
		appendTo(os.Getenv("GITHUB_OUTPUT"), fmt.Sprintf("status=%d\nreport=%s\n", status, file)),
	)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (g *gitHub) thread() *thread {
	if g.event.PullRequest.Number == 0 {
		return nil
	}
	api, repository := os.Getenv("GITHUB_API_URL"), os.Getenv("GITHUB_REPOSITORY")
	return &thread{
		api: api, updateMethod: http.MethodPatch, limit: gitHubComment,
		list:   fmt.Sprintf("/repos/%s/issues/%d/comments", repository, g.event.PullRequest.Number),
		one:    "/repos/" + repository + "/issues/comments/",
		rest:   fmt.Sprintf("[The job's summary](%s/%s/actions/runs/%s) has the rest.", os.Getenv("GITHUB_SERVER_URL"), repository, os.Getenv("GITHUB_RUN_ID")),
		advice: "the token needs pull-requests: write, which a fork's never has; the job's summary has the report",
	}
}

func (g *gitHub) warn(message string) {
	fmt.Fprintln(g.log, "::warning::"+strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(message))
}
