package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/git"
)

func isShallow(ctx context.Context) bool {
	answer, _ := git.Run(ctx, ".", "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

func commitOf(ctx context.Context, revision string) (string, error) {
	return git.Run(ctx, ".", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// fetchCommit gives the commit of a revision, which a shallow clone may have to fetch first.
func fetchCommit(ctx context.Context, revision string) (string, error) {
	if id, err := commitOf(ctx, revision); err == nil {
		return id, nil
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if isShallow(ctx) { // a depth would cut a whole clone short
		args = append(args, "--depth=1")
	}
	if _, err := git.Run(ctx, ".", append(args, "--end-of-options", "origin", strings.TrimPrefix(revision, "origin/"))...); err != nil {
		return "", fmt.Errorf("the checkout lacks %s, and cannot fetch it: %w; check out the whole history", revision, err)
	}
	return commitOf(ctx, "FETCH_HEAD")
}

// mergedInto gives the commit into which the checkout merges a request's head, if that is what the checkout is.
func mergedInto(ctx context.Context, head string) (base string, isMerge bool) {
	// A shallow clone hides a commit's parents, but its text has them.
	text, _ := git.Run(ctx, ".", "cat-file", "commit", "HEAD")
	headers, _, _ := strings.Cut(text, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(headers, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	if len(parents) != 2 || parents[1] != head {
		return "", false
	}
	return parents[0], true
}

// branchPoint gives the commit at which the checkout left a request's target. Compared with the target itself, its
// newer commits would look undone.
func branchPoint(ctx context.Context, target, head string) (string, error) {
	if isShallow(ctx) {
		if _, err := git.Run(ctx, ".", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--unshallow", "origin", target, head); err != nil {
			return "", fmt.Errorf("the checkout is shallow, and cannot fetch its history: %w; check out the whole history", err)
		}
	}
	if _, err := git.Run(ctx, ".", "merge-base", "--is-ancestor", head, "HEAD"); err != nil {
		return "", fmt.Errorf("the checkout does not hold the pull request's commit %s, so there is nothing to judge", head)
	}
	if _, err := fetchCommit(ctx, target); err != nil {
		return "", err
	}
	return git.Run(ctx, ".", "merge-base", target, "HEAD")
}
