package ingest

import (
	"context"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Removal selects stored jobs. At least one of Source and Before must be set.
type Removal struct {
	Source string
	Before time.Time // only jobs from engines' records that last ran before it; a file's job lasts as long as the file
	DryRun bool
}

// Remove removes jobs, and gives their IDs. A source goes with the last of its jobs only if Before is unset.
func Remove(ctx context.Context, db store.Store, removal Removal) ([]string, error) {
	if removal.Source == "" && removal.Before.IsZero() {
		return nil, refuse(ErrBadInput, "name a source, a date or both")
	}
	registry, err := openRegistry(ctx, db)
	if err != nil {
		return nil, err
	}
	if _, known := registry.sources[removal.Source]; removal.Source != "" && !known {
		var names []string
		for _, s := range registry.sorted() {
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
	if err := registry.unsealOthers(ctx); err != nil {
		return nil, err
	}
	if removal.Before.IsZero() {
		return ids, db.DeleteSource(ctx, removal.Source)
	}
	return ids, db.Delete(ctx, ids)
}
