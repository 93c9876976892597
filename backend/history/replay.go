package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/internal/git"
)

// A replay ingests a source's commits, one after the other, into a store of its own, and then grafts that store's
// history on. So the past is read by the one pipeline, and today's answers are never disturbed.
type replay struct {
	db        store.Store
	source    graph.Source
	others    []graph.Source
	chronicle store.Chronicle
	opts      ingest.Options
	summary   *ingest.Summary

	files   []graph.File // today's
	commits []git.Commit
	times   []time.Time
	checkout
	store.Replay
}

func (r *replay) run(ctx context.Context) (err error) {
	r.home, _ = filepath.EvalSymlinks(r.source.Place)
	if r.repository, r.prefix, err = git.Open(ctx, r.home); err != nil {
		r.note("%s has no history to read: %v", r.source.Name, err)
		return nil
	}
	defer func() { err = cmp.Or(err, r.repository.Close()) }()
	if r.prefix != "" {
		r.prefix += "/"
	}
	if r.commits, err = r.repository.FirstParents(ctx); err != nil {
		return err
	}
	if r.files, err = r.db.Files(ctx, r.source.Name); err != nil {
		return err
	}
	done := ingest.Replayed{Source: r.source.Name}
	if r.plan(); len(r.commits) > 1 || !r.Resumed {
		if err := r.inScratch(ctx); err != nil {
			return err
		}
		if done.Commits = len(r.commits); r.Resumed {
			done.Commits--
		}
	}
	if done.Begins = r.chronicle.Begins(); r.Start.Time.Before(done.Begins) {
		done.Begins = r.Start.Time
	}
	done.Shallow = r.Start.First && r.Start.Commit != "" && done.Begins.Equal(r.Start.Time)
	r.summary.History = append(r.summary.History, done)
	return nil
}

func (r *replay) note(format string, args ...any) {
	r.summary.Notes = append(r.summary.Notes, fmt.Sprintf(format, args...))
}

// plan leaves out the commits that history has had, or has been rid of, but for the one to start from.
func (r *replay) plan() {
	known, first := r.chronicle.Replayed, 0
	r.Source, r.Scope = r.source.Name, r.chronicle.Scopes
	if r.source.Whole || len(r.Scope) == 0 {
		r.Scope = []string{"."}
	}
	r.times, r.Last.With = timesOf(r.commits, time.Now()), r.fingerprint()
	if r.Start = ingest.MomentOf(r.commits[0], r.times[0]); r.commits[0].HasParent {
		r.Start = graph.Moment{Time: r.times[0], By: graph.ByIngest, Commit: r.commits[0].ID, First: true}
	}
	if i := slices.IndexFunc(r.commits, func(c git.Commit) bool { return c.ID == known.Commit }); i >= 0 && known.With == r.Last.With && !r.opts.Force {
		first, r.Resumed, r.Start = i, true, graph.Moment{Time: known.Time.Add(1), By: graph.ByIngest, Commit: known.Commit}
	}
	if kept := r.chronicle.Kept; kept.After(r.Start.Time) && !r.opts.Force {
		first = max(first, sort.Search(len(r.times), func(i int) bool { return r.times[i].After(kept) })-1)
		r.Start = graph.Moment{Time: kept, By: graph.ByIngest, First: true}
	}
	r.commits, r.times = r.commits[first:], r.times[first:]
	r.times[0] = r.Start.Time
	for i := 1; i < len(r.times) && !r.times[i].After(r.times[i-1]); i++ {
		r.times[i] = r.times[i-1].Add(1)
	}
	r.Last.Commit, r.Last.Time = r.commits[len(r.commits)-1].ID, r.times[len(r.times)-1]
}

// fingerprint covers what, beside the commits, decides how they are read.
func (r *replay) fingerprint() string {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%q %q %q", r.opts.Version, r.source.Options, r.Scope)
	var sum uint64
	for _, file := range r.files {
		if path.Base(file.Path) == settings.FileName {
			sum += file.Digest
		}
	}
	return fmt.Sprintf("%x", digest.Sum64()+sum)
}

// inScratch does the work in a temporary folder.
func (r *replay) inScratch(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "riverhead-history-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	tree := filepath.Join(dir, "tree")
	if err := os.MkdirAll(filepath.Join(tree, ".git", "info"), 0o700); err != nil {
		return err
	}
	if tree, err = filepath.EvalSymlinks(tree); err != nil {
		return err
	}
	if r.root, err = os.OpenRoot(tree); err != nil {
		return err
	}
	defer r.root.Close()
	scratch, err := sqlite.Open(ctx, filepath.Join(dir, "store.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	r.Store = scratch
	seed := graph.Source{Name: r.Source, Place: tree, Whole: r.source.Whole, Options: r.source.Options}
	if err := scratch.PutSource(store.At(ctx, r.Start), seed); err != nil {
		return err
	}
	if err := r.ingestCommits(ctx, &overlay{scratch, r.db, r.Source, r.others}); err != nil {
		return err
	}
	if r.Now, err = r.momentOfWorkTree(ctx); err != nil {
		return err
	}
	return store.Graft(ctx, r.db, r.Replay)
}

// borrow picks what is taken from today: the files that git ignores, such as dbt's packages, and settings that were
// written after the commits that they are to be read with.
func (r *replay) borrow() {
	r.borrowed, r.ignored, r.lent = map[string]int{}, map[string]bool{}, map[string]bool{}
	r.checkout.files, r.links = map[string]git.Entry{}, map[string]bool{}
	for _, file := range r.files {
		if isIgnored := ingest.IsIgnored(file); isIgnored || path.Base(file.Path) == settings.FileName {
			if r.borrowed[file.Path] = 0; isIgnored {
				r.ignored[file.Path] = true
			}
		}
	}
}

func (r *replay) ingestCommits(ctx context.Context, db store.Store) error {
	r.borrow()
	opts, progress := r.opts, r.opts.Progress
	if opts.Source, opts.Force, opts.Moved, opts.Progress = r.Source, false, false, nil; opts.Settings != nil {
		opts.Settings = new(*opts.Settings)
		opts.Settings.Flags, opts.Settings.Forget = nil, false // the source has kept them
	}
	inTree := func(names []string) []string {
		paths := make([]string, len(names))
		for i, name := range names {
			paths[i] = filepath.Join(r.root.Name(), name)
		}
		return paths
	}
	var changed, unread []string
	skipped := false
	for i, commit := range r.commits {
		if progress != nil {
			progress(i, len(r.commits))
		}
		names, err := r.moveTo(ctx, commit.ID)
		if err = cmp.Or(err, r.fillIn(r.Scope)); err != nil {
			return err
		}
		if opts.Past = new(ingest.MomentOf(commit, r.times[i])); i == 0 {
			opts.Past = &r.Start
		} else if skipped { // the changes may be those of the commits before
			opts.Past = &graph.Moment{Time: r.times[i], By: graph.ByIngest, Commit: commit.ID}
		}
		changed = append(changed, names...)
		_, err = ingest.Run(ctx, db, ingest.Paths(inTree(r.Scope)...).StandingFor(r.home).Changed(inTree(changed)), opts)
		if errors.Is(err, ingest.ErrBadInput) {
			if unread = append(unread, fmt.Sprintf("%.8s (%v)", commit.ID, err)); !skipped {
				r.Holes = append(r.Holes, store.Hole{From: r.times[i], Until: time.Now()})
			}
		} else if changed = nil; err != nil {
			return fmt.Errorf("commit %.8s: %w", commit.ID, err)
		} else if skipped {
			r.Holes[len(r.Holes)-1].Until = r.times[i]
		}
		skipped = err != nil
	}
	if len(unread) > 0 {
		r.note("%d of the commits of %s could not be read, first %s", len(unread), r.Source, unread[0])
	}
	return nil
}

// momentOfWorkTree is for the jobs that are not as the last commit has them.
func (r *replay) momentOfWorkTree(ctx context.Context) (graph.Moment, error) {
	now := graph.Moment{Time: time.Now().UTC(), By: graph.ByIngest, Commit: r.Last.Commit}
	committed, err := r.Store.Files(ctx, r.Source)
	sum := func(files []graph.File) (sum uint64) {
		for _, file := range files {
			if file.Fate == graph.Read || file.Fate == graph.ReadThrough {
				sum += file.Digest
			}
		}
		return sum
	}
	if sum(committed) != sum(r.files) {
		now.By = graph.ByUncommitted
	}
	return now, err
}
