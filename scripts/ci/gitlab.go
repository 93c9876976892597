package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
)

const (
	gitLabNote   = 1_000_000 // characters
	gitLabReport = "riverhead-diff.md"
)

type gitLab struct{ log io.Writer }

func (gitLab) base(ctx context.Context) (string, error) {
	// The source's commit is given only where the checkout is its merge with the target.
	if base, isMerge := mergedInto(ctx, os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")); isMerge {
		return base, nil
	}
	if base := cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA")); base != "" {
		return base, nil
	}
	return "", errors.New("this pipeline is for no merge request, so the job needs LINEAGE_BASE")
}

func (g gitLab) show(report string, _ int) error {
	fmt.Fprintln(g.log, report)
	_ = os.Remove(gitLabReport) // a link of that name in the request must not be written through
	return appendTo(gitLabReport, report)
}

func (gitLab) thread() *thread {
	request := os.Getenv("CI_MERGE_REQUEST_IID")
	if request == "" {
		return nil
	}
	notes := "/projects/" + os.Getenv("CI_MERGE_REQUEST_PROJECT_ID") + "/merge_requests/" + request + "/notes"
	return &thread{
		api: os.Getenv("CI_API_V4_URL"), list: notes, one: notes + "/", updateMethod: http.MethodPut, limit: gitLabNote,
		rest:   fmt.Sprintf("[The job](%s) has the rest.", os.Getenv("CI_JOB_URL")),
		advice: tokenVariable + " must be an access token with the scope api, which a fork's pipeline lacks; " + gitLabReport + " has the report",
	}
}

func (g gitLab) warn(message string) { fmt.Fprintln(g.log, "warning:", message) }
