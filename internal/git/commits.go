package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is what a commit says of itself.
type Commit struct {
	ID        string
	HasParent bool
	Author    string    // the name alone
	Time      time.Time // when it was committed, which for a rebased change is later than when it was written
	Subject   string
}

// Commit reads the commit that a revision names.
func (r *Repository) Commit(revision string) (Commit, error) {
	id, data, err := r.object(revision + "^{commit}")
	c := Commit{ID: id}
	headers, message, _ := strings.Cut(strings.ToValidUTF8(string(data), "\ufffd"), "\n\n")
	c.Subject, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "parent":
			c.HasParent = true
		case "author":
			c.Author, _, _ = strings.Cut(value, " <")
		case "committer":
			digits, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			seconds, _ := strconv.ParseInt(digits, 10, 64)
			c.Time = time.Unix(seconds, 0).UTC()
		}
	}
	return c, err
}

// FirstParents gives the commits that lead to HEAD by first parents, the oldest first. In a shallow clone, that one
// has a parent.
func (r *Repository) FirstParents(ctx context.Context) ([]Commit, error) {
	listing, err := Run(ctx, r.Root, "rev-list", "--first-parent", "HEAD", "--")
	ids := strings.Fields(listing)
	commits := make([]Commit, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		commits[i], err = r.Commit(ids[i])
	}
	slices.Reverse(commits)
	return commits, err
}

// Changes gives the paths that differ between two commits, each with its later entry: the zero one if it has gone.
func (r *Repository) Changes(ctx context.Context, from, to string) (map[string]Entry, error) {
	listing, err := Run(ctx, r.Root, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--")
	changes := map[string]Entry{}
	for pair := range slices.Chunk(strings.Split(listing, "\x00"), 2) {
		// As in ":100644 100644 OLD NEW M".
		if fields := strings.Fields(pair[0]); len(pair) == 2 && len(fields) == 5 {
			if changes[pair[1]] = (Entry{fields[1], fields[3]}); fields[4] == "D" {
				changes[pair[1]] = Entry{}
			}
		}
	}
	return changes, err
}
