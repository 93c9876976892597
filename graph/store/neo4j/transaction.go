package neo4j

import (
	"context"
	"errors"
	"fmt"
	"strings"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Neo4j has no snapshots: a reader sees each commit as it is being applied. The one Riverhead node makes up for that.
// A writer holds its lock and changes its version, and once the commit is over copies that to settled. A read during
// which the version stayed settled saw no write; any other is repeated under the lock.
const (
	readState = `MATCH (s:Riverhead) RETURN s.format, s.version, s.settled, s.migratedTo`
	lockState = `MERGE (s:Riverhead {name: 'store'}) ON CREATE SET s.format = $format, s.version = 0, s.sequence = 0
		SET s.locked = true WITH s SET s.settled = s.version REMOVE s.locked RETURN s.format, s.version, s.settled, s.migratedTo`
)

// A state is that of the Riverhead node; all zero while there is none.
type state struct {
	format, version, settled int64
	migrating                bool
}

type params = map[string]any

// runner is what a session and a transaction have in common.
type runner func(ctx context.Context, query string, parameters params) (driver.ResultWithContext, error)

func (run runner) each(ctx context.Context, query string, parameters params, visit func(row []any) error) error {
	// These plans suit a store of any size. Making them anew as it grows would cost more than many a write.
	if strings.HasPrefix(query, "UNWIND") {
		query = "CYPHER replan=skip " + query
	}
	result, err := run(ctx, query, parameters)
	if err != nil {
		return err
	}
	for result.Next(ctx) {
		if err := visit(result.Record().Values); err != nil {
			return err
		}
	}
	return result.Err()
}

func (run runner) exec(ctx context.Context, query string, parameters params) error {
	return run.each(ctx, query, parameters, func([]any) error { return nil })
}

func (run runner) state(ctx context.Context, query string) (s state, err error) {
	err = run.each(ctx, query, params{"format": formatVersion}, func(row []any) error {
		if s = (state{as[int64](row[0]), as[int64](row[1]), as[int64](row[2]), row[3] != nil}); s.format > formatVersion {
			return fmt.Errorf("%w: its format is %d, and this one reads up to %d", store.ErrNewerFormat, s.format, formatVersion)
		}
		return nil
	})
	return s, err
}

// as gives the zero value for null.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func (b *backend) inSession(ctx context.Context, mode driver.AccessMode, use func(driver.SessionWithContext) error) error {
	config := b.session
	config.AccessMode = mode
	return retry(ctx, func() error {
		session := b.db.NewSession(ctx, config)
		defer session.Close(ctx)
		return use(session)
	})
}

func (b *backend) transact(ctx context.Context, mode driver.AccessMode, work func(*snapshot) error) error {
	return b.inSession(ctx, mode, func(session driver.SessionWithContext) error {
		tx, err := session.BeginTransaction(ctx)
		if err != nil {
			return err
		}
		if err := work(&snapshot{runner: tx.Run}); err != nil {
			return err // closing the session rolls back
		}
		return tx.Commit(ctx)
	})
}

// once runs a small query in one round trip, where a transaction would take three.
func (b *backend) once(ctx context.Context, query func(context.Context, runner) error) error {
	return within(ctx, answerTimeout, func(ctx context.Context) error {
		return b.inSession(ctx, driver.AccessModeRead, func(session driver.SessionWithContext) error {
			return query(ctx, func(ctx context.Context, query string, parameters params) (driver.ResultWithContext, error) {
				return session.Run(ctx, query, parameters)
			})
		})
	})
}

func (b *backend) state(ctx context.Context) (s state, err error) {
	err = b.once(ctx, func(ctx context.Context, run runner) (err error) {
		s, err = run.state(ctx, readState)
		return err
	})
	return s, err
}

// locked waits for any writer, and keeps others out while it works. Without work it only settles the version.
func (b *backend) locked(ctx context.Context, work func(*snapshot) error) error {
	return b.transact(ctx, driver.AccessModeWrite, func(s *snapshot) error {
		state, err := s.state(ctx, lockState)
		if err != nil || work == nil {
			return err
		}
		s.version = state.version
		return work(s)
	})
}

func (b *backend) Version(ctx context.Context) (int64, error) {
	state, err := b.state(ctx)
	return state.version, b.explainOwn(ctx, err)
}

func (b *backend) Read(ctx context.Context, use func(store.Snapshot) error) error {
	before, err := b.state(ctx)
	if err != nil {
		return b.explainOwn(ctx, err)
	}
	if before.version == before.settled {
		err = b.transact(ctx, driver.AccessModeRead, func(s *snapshot) error {
			s.version = before.version
			return use(s)
		})
		after, failure := b.state(ctx)
		if failure != nil {
			return b.explainOwn(ctx, failure)
		}
		if after.version == before.version {
			return b.explainOwn(ctx, err)
		}
	}
	return b.explainOwn(ctx, b.locked(ctx, func(s *snapshot) error { return use(s) }))
}

func (b *backend) Write(ctx context.Context, plan func(store.Snapshot) (store.Update, error)) error {
	var update store.Update
	var err error
	for tidying, most := true, 256; tidying && err == nil; {
		err = b.locked(ctx, func(s *snapshot) (err error) {
			s.writing = true
			if tidying, err = s.removePending(ctx, most); err != nil || tidying {
				return err
			}
			if update, err = plan(s); err != nil || update.Empty() {
				return err
			}
			rest, err := b.sendAhead(ctx, s, update.Jobs)
			if err != nil {
				return err
			}
			return s.apply(ctx, update, rest)
		})
		if tidying && most > 1 && tooLarge(err) {
			most, err = most/2, nil
		}
	}
	if err == nil && !update.Empty() {
		err = b.locked(ctx, nil)
	}
	return b.explainOwn(ctx, err)
}

// explainOwn explains the database's failures, and lets the caller's own errors through.
func (b *backend) explainOwn(ctx context.Context, err error) error {
	_, server := errors.AsType[*driver.Neo4jError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case server || unreachable(err) || errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewerFormat):
		return b.explain(err)
	}
	return err
}
