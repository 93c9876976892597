package neo4j

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// The first transaction sets the format, which keeps every earlier Riverhead out. Each later one takes some jobs,
// rewrites those of format 1 and puts all on shelves. It notes the last in migratedTo, so that whoever opens the store next goes on from there.
const (
	beginMigration = `MATCH (s:Riverhead) WHERE s.format < $format WITH s, s.format AS was SET s.format = $format, s.migratedTo = ''
		WITH was OPTIONAL MATCH (source:Source) WHERE was = 1 RETURN source.name, source.place, source.ingested, source.digest`
	readProgress  = `MATCH (s:Riverhead) RETURN s.migratedTo`
	noteProgress  = `MATCH (s:Riverhead) SET s.migratedTo = $id`
	jobsToMigrate = `MATCH (j:Job) USING INDEX j:Job(id) WHERE j.id > $id WITH j ORDER BY j.id LIMIT $size RETURN j.id, j.outline, j.detail`
	shelveJobs    = `UNWIND $rows AS row MATCH (j:Job {id: row[0]}) USING INDEX j:Job(id) SET j.shelf = row[1]`
)

var migratedAtOnce = 1000

func (b *backend) migrate(ctx context.Context) error {
	store.Notify(ctx, "Upgrading the store %s to format %d; earlier versions of Riverhead will no longer open it.", b.address, formatVersion)
	if err := b.createSchema(ctx); err != nil {
		return err
	}
	if err := b.locked(ctx, func(s *snapshot) error { return s.migrateSources(ctx) }); err != nil {
		return err
	}
	for size, over := migratedAtOnce, false; !over; {
		err := b.locked(ctx, func(s *snapshot) (err error) {
			over, err = s.migrateJobs(ctx, size)
			return err
		})
		if size > 1 && tooLarge(err) {
			size, over = size/2, false
		} else if err != nil {
			return err
		}
	}
	return b.locked(ctx, nil)
}

func (s *snapshot) migrateSources(ctx context.Context) error {
	var update store.Update
	err := s.each(ctx, beginMigration, params{"format": formatVersion}, func(row []any) error {
		if row[0] == nil {
			return nil
		}
		source := store.Source1{Name: original(row[0]), Place: original(row[1]), Ingested: as[time.Time](row[2]), Digest: original(row[3])}
		page, err := store.SourcePage(source.Upgrade())
		update.Pages = append(update.Pages, page)
		return err
	})
	if err != nil {
		return err
	}
	return s.apply(ctx, update, update.Jobs)
}

func (s *snapshot) migrateJobs(ctx context.Context, size int) (over bool, err error) {
	var last any
	if err := s.each(ctx, readProgress, nil, func(row []any) error { last = row[0]; return nil }); err != nil || last == nil {
		return true, err
	}
	var update store.Update
	s.migrating = true
	err = s.each(ctx, jobsToMigrate, params{"id": last, "size": size}, func(row []any) error {
		outline := string(as[[]byte](row[1]))
		detail, err := s2.Decode(nil, as[[]byte](row[2]))
		if last = row[0]; err != nil {
			return fmt.Errorf("%w: the SQL of job %s cannot be read", store.ErrDamaged, last)
		}
		if job, err := store.ParseOutline(outline); err == nil {
			update.Jobs = append(update.Jobs, store.Change{ID: job.ID, Old: job, New: &store.Record{Outline: job}})
			return nil
		}
		old, unreadable := store.ParseAnyOutline(outline)
		record, err := store.UpgradeRecord(outline, detail)
		if err := cmp.Or(unreadable, err); err != nil {
			return err
		}
		update.Jobs = append(update.Jobs, store.Change{ID: old.ID, Old: old, New: record})
		return nil
	})
	if err != nil {
		return false, err
	}
	if update.Empty() {
		return true, s.exec(ctx, noteProgress, params{"id": nil})
	}
	if update, err = store.Shelve(ctx, s, update); err != nil {
		return false, err
	}
	shelved := statement{query: shelveJobs}
	for _, change := range update.Jobs {
		shelved.rows = append(shelved.rows, []any{indexed(change.ID), change.Shelf})
	}
	update.Jobs = slices.DeleteFunc(update.Jobs, func(change store.Change) bool { return change.Old == change.New.Outline })
	if err := s.apply(ctx, update, update.Jobs); err != nil {
		return false, err
	}
	if err := s.run(ctx, shelved); err != nil {
		return false, err
	}
	return false, s.exec(ctx, noteProgress, params{"id": last})
}
