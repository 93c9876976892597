package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/internal/git"
	"github.com/riverhead-lineage/riverhead/internal/secret"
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
	if _, missing := r.repository.Read("HEAD:" + r.prefix); missing != nil { // or its files would seem to be new
		r.note("%s has no history to read: no commit of %s has it", r.source.Name, r.repository.Root)
		return nil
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
	deepened := r.times[0].Before(r.chronicle.Start.Time) && r.chronicle.Kept.IsZero()
	if i := slices.IndexFunc(r.commits, func(c git.Commit) bool { return c.ID == known.Commit }); i >= 0 && known.With == r.Last.With && !r.opts.Force && !deepened {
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
	scratch = store.ForReplay(scratch)
	r.Store = scratch
	seed := graph.Source{Name: r.Source, Place: tree, Whole: r.source.Whole, Options: r.source.Options}
	if err := scratch.PutSource(store.At(ctx, r.Start), seed); err != nil {
		return err
	}
	if err := r.ingestCommits(ctx, &overlay{scratch, r.db, r.Source, r.others, map[graph.Key]store.FileParts{}}); err != nil {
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
	r.checkout.files, r.links, r.missing = map[string]git.Entry{}, map[string]bool{}, map[string]bool{}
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
	var changed []string
	var refusal error // of the commit before
	for i, commit := range r.commits {
		if progress != nil {
			progress(i, len(r.commits))
		}
		lacked := maps.Clone(r.missing)
		names, err := r.moveTo(ctx, commit.ID)
		if err = cmp.Or(err, r.fillIn(r.Scope)); err != nil {
			return err
		}
		if opts.Past = new(ingest.MomentOf(commit, r.times[i])); i == 0 {
			opts.Past = &r.Start
		} else if refusal != nil || !maps.Equal(lacked, r.missing) { // what changes may not be this commit's doing
			opts.Past = &graph.Moment{Time: r.times[i], By: graph.ByIngest, Commit: commit.ID}
		}
		changed = append(changed, names...)
		in := ingest.Paths(r.pathsOf(r.Scope)...).StandingFor(r.home).Changed(r.pathsOf(changed))
		if _, refusal = ingest.Run(ctx, db, in, opts); refusal == nil {
			changed = nil
		} else if !errors.Is(refusal, ingest.ErrBadInput) {
			return fmt.Errorf("commit %.8s: %w", commit.ID, refusal)
		}
		if refusal != nil {
			r.noteHole(i, strings.ReplaceAll(refusal.Error(), r.root.Name(), r.home))
		} else if len(r.missing) > 0 {
			r.noteHole(i, "this clone lacks the content of "+slices.Min(slices.Collect(maps.Keys(r.missing))))
		}
	}
	return nil
}

// noteHole says that a commit could not be read, or not all of it.
func (r *replay) noteHole(i int, reason string) {
	until := time.Now().UTC()
	if i+1 < len(r.times) {
		until = r.times[i+1]
	}
	if last := len(r.Holes) - 1; last >= 0 && r.Holes[last].Until.Equal(r.times[i]) {
		r.Holes[last].Until = until
		return
	}
	if r.Holes = append(r.Holes, store.Hole{From: r.times[i], Until: until}); len(r.Holes) == 1 {
		r.note("not every commit of %s could be read whole, and answers as of those say so; in %.8s, %s", r.Source, r.commits[i].ID, secret.Mask(reason))
	}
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
