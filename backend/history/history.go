// Package history fills in a source's past from git, and removes what is old.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/git"
)

// Check reports that none of some paths lies in a repository that has commits.
func Check(ctx context.Context, paths []string) (failure error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil {
			continue
		} else if !info.IsDir() {
			path = filepath.Dir(path)
		}
		repository, _, err := git.Open(ctx, path)
		if err == nil {
			if _, err = repository.Commit("HEAD"); repository.Close() == nil && err == nil {
				return nil
			}
			err = fmt.Errorf("%s has no commit yet", repository.Root)
		}
		failure = err
	}
	return fmt.Errorf("--history needs git and a git repository, and %w", cmp.Or(failure, errors.New("none is named")))
}

// Fill adds to history the commits of each folder that an ingest has just read, and tells its summary. It takes the
// options of that ingest. Progress counts commits, and Force reads again those that history has had.
func Fill(ctx context.Context, db store.Store, summary *ingest.Summary, opts ingest.Options) error {
	sources, err := db.Sources(ctx)
	chronicles, failure := store.Chronicles(ctx, db)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	for _, source := range sources {
		if !filepath.IsAbs(source.Place) || !slices.Contains(summary.Sources, source.Name) {
			continue
		}
		r := &replay{db: db, source: source, opts: opts, summary: summary}
		r.chronicle = chronicles[slices.IndexFunc(chronicles, func(c store.Chronicle) bool { return c.Source == source.Name })]
		r.others = slices.DeleteFunc(slices.Clone(sources), func(s graph.Source) bool { return s.Name == source.Name })
		if err := r.run(ctx); err != nil {
			return fmt.Errorf("the history of %s: %w", source.Name, err)
		}
	}
	return nil
}

// Forget removes the history before a time, of one source or of all. It counts the versions of jobs that go.
func Forget(ctx context.Context, db store.Store, source string, before time.Time, dryRun bool) (versions int, err error) {
	chronicles, err := store.Chronicles(ctx, db)
	if err != nil {
		return 0, err
	}
	var names []string
	for _, c := range chronicles {
		names = append(names, c.Source)
	}
	if source != "" && !slices.Contains(names, source) {
		return 0, fmt.Errorf("source %q: %w; history has: %s", source, store.ErrNotFound, strings.Join(names, ", "))
	}
	if now := time.Now(); before.After(now) {
		before = now
	}
	for _, name := range names {
		if source == "" || name == source {
			count, err := store.ForgetHistory(ctx, db, name, before, dryRun)
			if versions += count; err != nil {
				return versions, err
			}
		}
	}
	return versions, nil
}
