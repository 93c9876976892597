package ingest

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/git"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// MomentOf gives the moment of the changes that a commit made.
func MomentOf(c git.Commit, at time.Time) graph.Moment {
	const longestSubject = 200
	subject := []rune(strings.TrimSpace(secret.MaskComment(c.Subject)))
	return graph.Moment{Time: at, By: graph.ByCommit, Commit: c.ID, Author: c.Author, Subject: string(subject[:min(len(subject), longestSubject)])}
}

// moment tells history of the changes that a scan has found.
func (u *update) moment(ctx context.Context, in Input) graph.Moment {
	now := graph.Moment{Time: time.Now(), By: graph.ByIngest}
	switch {
	case u.opts.Past != nil:
		return *u.opts.Past
	case in.uploaded:
		now.By = graph.ByUpload
	case len(u.dirty) > 0 && u.dirty[0].tree == u.dirty[len(u.dirty)-1].tree:
		return u.dirty[0].tree.blame(ctx, now)
	}
	return now
}

// mostBlamed is how many files are compared with a commit. More are not blamed on it.
const mostBlamed = 2000

// blame names a commit's author only if the files that have changed are just as that commit found and left them.
func (t *tree) blame(ctx context.Context, now graph.Moment) graph.Moment {
	var edited []*record
	sameOptions := !t.differs()
	for _, r := range t.dirty {
		if c := r.content; r.gone && r.Fate != graph.NotRead || c != nil && c.text != "" && c.digest != r.Digest {
			edited = append(edited, r)
		}
	}
	if t.stored && t.ReadWith != t.next().ReadWith && t.ReadWith != "" {
		if sameOptions = false; len(edited) == 0 {
			now.By = graph.ByUpgrade
		}
	}
	if t.root == "" || len(edited) == 0 || !exists(filepath.Join(t.root, ".git")) {
		return now
	}
	repository, err := git.OpenRoot(ctx, t.root)
	if err != nil { // without git, history only says less
		return now
	}
	defer repository.Close()
	head, err := repository.Commit("HEAD")
	if now.Commit = head.ID; err != nil || !t.stored || len(edited) > mostBlamed {
		return now
	}
	exact := sameOptions
	for _, r := range edited {
		var digest uint64
		if !r.gone {
			digest = r.content.digest
		}
		if !t.isIn(repository, head.ID, r, digest) {
			now.By = graph.ByUncommitted
			return now
		}
		exact = exact && t.isIn(repository, head.ID+"^", r, r.Digest)
	}
	if exact {
		return MomentOf(head, now.Time)
	}
	return now
}

// isIn reports whether a commit has a file with a digest, or for 0, lacks it.
func (t *tree) isIn(repository *git.Repository, commit string, r *record, digest uint64) bool {
	data, err := repository.Read(commit + ":" + r.Path)
	if err != nil {
		return errors.Is(err, git.ErrMissing) && (digest == 0 || digest == absent)
	}
	has := func(data []byte) bool {
		file := Bytes(r.Path, data)
		file.named = r.has(named) || r.content != nil && r.content.named
		return t.zoneOf(r.Path).reader.read(file, 0, true).digest == digest
	}
	return has(data) || has(bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))) // as git may have checked it out
}
