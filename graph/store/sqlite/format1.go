package sqlite

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

var errFormat1 = fmt.Errorf("%w: 1", errEarlierFormat)

// migrate1 drops the tables that a Riverhead of format 1 reads.
func (s *snapshot) migrate1(ctx context.Context, w *writer) error {
	w.script(`ALTER TABLE details RENAME TO details1; DROP TABLE terms; DROP TABLE folders; DROP TABLE changes;` + schema)
	err := cmp.Or(w.err, s.migrateSources(ctx, w), s.migrateJobs(ctx, w))
	w.script(`DROP TABLE sources; DROP TABLE jobs; DROP TABLE details1`)
	return err
}

func (s *snapshot) migrateSources(ctx context.Context, w *writer) error {
	var source store.Source1
	var ingested string
	var update store.Update
	row := []any{&source.Name, &source.Place, &ingested, &source.Digest}
	err := s.each(ctx, `SELECT name, place, ingested, digest FROM sources`, nil, row, func() (err error) {
		if source.Ingested, err = time.Parse(time.RFC3339Nano, ingested); err != nil {
			return store.ErrDamaged
		}
		page, err := store.SourcePage(source.Upgrade())
		update.Pages = append(update.Pages, page)
		return err
	})
	w.apply(update)
	return err
}

// migrateJobs removes each batch as it goes, so that the file grows little.
func (s *snapshot) migrateJobs(ctx context.Context, w *writer) error {
	const query = `SELECT number, CAST(outline AS TEXT), detail FROM jobs LEFT JOIN details1 ON job = number ORDER BY number LIMIT 1000`
	for w.err == nil {
		var update store.Update
		var number int64
		var outline string
		var detail []byte
		err := s.each(ctx, query, nil, []any{&number, &outline, &detail}, func() error {
			record, err := store.UpgradeRecord(outline, detail)
			if err == nil {
				update.Jobs = append(update.Jobs, store.Change{ID: record.Outline.ID, New: record})
			}
			return err
		})
		if err != nil || update.Empty() {
			return err
		}
		if update, err = store.Shelve(ctx, s, update); err != nil {
			return err
		}
		w.exec(`DELETE FROM jobs WHERE number <= ?`, number)
		w.exec(`DELETE FROM details1 WHERE job <= ?`, number)
		w.apply(update)
	}
	return w.err
}
