// Command ci runs `riverhead diff` on a pull request of GitHub or a merge request of GitLab, and posts the report.
// It takes the path of riverhead. docs/pull-requests.md has the variables that it reads.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// The exit statuses are those of diff.
const (
	passed = iota
	refused
	failed
)

const tokenVariable = "LINEAGE_TOKEN"

// A site runs the job, and shows its result.
type site interface {
	// base gives the commit that the checkout is to be compared with.
	base(ctx context.Context) (string, error)
	// show puts the report where the job's reader finds it without a comment.
	show(report string, status int) error
	// thread gives the request's comments, or nil if the job is for no request.
	thread() *thread
	warn(message string)
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: ci PATH-OF-RIVERHEAD")
		os.Exit(failed)
	}
	status, err := run(context.Background(), os.Args[1], os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "riverhead:", err)
		status = failed
	}
	os.Exit(status)
}

func run(ctx context.Context, riverhead string, log io.Writer) (int, error) {
	s, err := findSite(log)
	gates, badGate := isOn("LINEAGE_GATE")
	comments, badComment := isOn("LINEAGE_COMMENT")
	if err := cmp.Or(err, badGate, badComment); err != nil {
		return failed, err
	}
	report, status := judge(ctx, s, riverhead)
	if err := s.show(report, status); err != nil {
		return failed, err
	}
	// A comment that cannot be posted, as from a fork, changes no verdict.
	if t := s.thread(); t != nil && comments {
		if err := t.post(ctx, os.Getenv("LINEAGE_NAME"), report); err != nil {
			s.warn("The report is not posted as a comment: " + err.Error())
		}
	}
	if status == refused && !gates {
		return passed, nil
	}
	return status, nil
}

func findSite(log io.Writer) (site, error) {
	switch {
	case os.Getenv("GITLAB_CI") != "":
		return gitLab{log}, nil
	case os.Getenv("GITHUB_ACTIONS") != "":
		return newGitHub(log)
	}
	return nil, errors.New("this runs in a job of GitHub Actions or GitLab CI; elsewhere, run riverhead diff")
}

func isOn(variable string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(os.Getenv(variable), "true"))
	if err != nil {
		return false, fmt.Errorf("%s is true or false", variable)
	}
	return on, nil
}

// judge gives a report even if diff cannot run, so that no comment about an earlier commit is left standing.
func judge(ctx context.Context, s site, riverhead string) (report string, status int) {
	base, err := os.Getenv("LINEAGE_BASE"), error(nil)
	if base == "" {
		base, err = s.base(ctx)
	}
	if err == nil {
		base, err = fetchCommit(ctx, base)
	}
	if err != nil {
		return failureReport(err.Error()), failed
	}
	args := []string{"diff", "--base=" + base, "--format=markdown"}
	for line := range strings.Lines(os.Getenv("LINEAGE_ARGS")) {
		if arg := strings.TrimSpace(line); arg != "" {
			args = append(args, arg)
		}
	}
	var out, complaint bytes.Buffer
	diff := exec.CommandContext(ctx, riverhead, args...)
	diff.Stdout, diff.Stderr = &out, &complaint
	diff.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, tokenVariable+"=") })
	err = diff.Run()
	if status = diff.ProcessState.ExitCode(); status == passed || status == refused && out.Len() > 0 {
		return out.String(), status
	}
	return failureReport(cmp.Or(complaint.String(), err.Error())), failed
}
