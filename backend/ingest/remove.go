package ingest

import (
	"context"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Removal selects stored jobs. At least one of Source and Before must be set.
type Removal struct {
	Source  string
	Before  time.Time // only jobs from engines' records that last ran before it; a file's job lasts as long as the file
	DryRun  bool
	Version string // as in Options, for the jobs that are traced again
}

// Remove removes jobs, and gives their IDs. A source goes with the last of its jobs only if Before is unset.
func Remove(ctx context.Context, db store.Store, removal Removal) ([]string, error) {
	if removal.Source == "" && removal.Before.IsZero() {
		return nil, refuse(ErrBadInput, "name a source, a date or both")
	}
	u, err := openUpdate(ctx, db, Options{Version: removal.Version})
	if err != nil {
		return nil, err
	}
	if _, known := u.found[removal.Source]; removal.Source != "" && !known {
		var names []string
		for _, s := range u.sorted() {
			names = append(names, s.Name)
		}
		return nil, refuse(store.ErrNotFound, "no source is named %q; the store has: %s", removal.Source, strings.Join(names, ", "))
	}
	heads, err := db.JobHeads(ctx, store.JobFilter{Source: removal.Source})
	if err != nil {
		return nil, err
	}
	ids := []string{}
	for _, head := range heads {
		if removal.Before.IsZero() || !head.LastSeen.IsZero() && head.LastSeen.Before(removal.Before) {
			ids = append(ids, head.ID)
		}
	}
	if removal.DryRun {
		return ids, nil
	}
	return ids, u.remove(store.At(ctx, graph.Moment{Time: time.Now(), By: graph.ByRemoval}), removal, heads, ids)
}

// remove takes jobs out, and traces again those that needed them.
func (u *update) remove(ctx context.Context, removal Removal, heads []store.JobHead, ids []string) error {
	s := u.found[removal.Source]
	if removal.Before.IsZero() {
		if err := u.dissolve(ctx, s); err != nil {
			return err
		}
		ids = ids[:0:0]
		for _, head := range heads {
			if !isFromFile(head) {
				ids = append(ids, head.ID)
			}
		}
		s.Unfinished, u.claimed[s.Name] = u.token, true
		if err := u.store.PutSource(ctx, s); err != nil {
			return err
		}
	}
	u.hasUnrecorded, u.changedLoose = len(ids) > 0, u.changedLoose || len(ids) > 0
	if err := u.delete(ctx, ids); err != nil {
		return err
	}
	if len(u.dirty) == 0 {
		if err := u.followShapes(ctx); err != nil {
			return err
		}
	}
	return u.run(ctx)
}
