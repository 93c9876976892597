package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// idSeparator joins the IDs in the change log. It is a byte that UTF-8 never uses, then one that no path holds.
const idSeparator = "\xff\x00"

func (b *backend) Write(ctx context.Context, plan func(store.Snapshot) (store.Update, error)) error {
	return b.withSnapshot(ctx, b.writer, func(s *snapshot) error {
		update, err := plan(s)
		if err != nil || update.Empty() {
			return err
		}
		ids := make([]string, len(update.Jobs))
		for i, change := range update.Jobs {
			if ids[i] = change.ID; change.Old != nil {
				b.scrubSoon()
			}
		}
		if slices.ContainsFunc(update.Pages, func(page store.Page) bool { return !page.IsDerived() }) {
			b.scrubSoon()
		}
		w := newWriter(ctx, s.tx)
		w.apply(update)
		return w.finish(ids)
	})
}

func (b *backend) Rewrite(ctx context.Context, updates func(store.Snapshot) iter.Seq2[store.Update, error]) error {
	defer b.scrubSoon()
	return b.withSnapshot(ctx, b.writer, func(s *snapshot) error {
		w := newWriter(ctx, s.tx)
		// Without its change log, every server loads the store anew.
		w.script(`DELETE FROM pages; DELETE FROM outlines; DELETE FROM details; DELETE FROM terms; DELETE FROM folders; DELETE FROM writes`)
		for update, err := range updates(s) {
			if err := cmp.Or(w.err, err); err != nil {
				return err
			}
			w.apply(update)
		}
		return w.finish(nil)
	})
}

// A writer runs statements until one fails.
type writer struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	newTerms []term
	err      error
}

func newWriter(ctx context.Context, tx *sql.Tx) *writer {
	// The driver starts a goroutine for each statement that can be cancelled. The transaction still can be.
	return &writer{ctx: context.WithoutCancel(ctx), tx: tx, prepared: map[string]*sql.Stmt{}}
}

func (w *writer) apply(update store.Update) {
	for _, page := range update.Pages {
		w.page(page)
	}
	for _, change := range update.Jobs {
		w.change(change)
	}
	w.addTerms()
}

// finish draws a new version, logs the jobs that changed, and gives the first failure.
func (w *writer) finish(ids []string) error {
	sequence := w.exec(`INSERT INTO writes (version, jobs) VALUES (?, ?)`, rand.Int64(), append([]byte{}, strings.Join(ids, idSeparator)...))
	w.exec(`DELETE FROM writes WHERE sequence <= ?`, sequence-store.LoggedWrites)
	return w.err
}

func (w *writer) script(statements string) {
	if w.err == nil {
		_, w.err = w.tx.ExecContext(w.ctx, statements)
	}
}

type term struct {
	key  store.Key
	text string
	job  int64
}

func (w *writer) prepare(query string) *sql.Stmt {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.PrepareContext(w.ctx, query)
	}
	return w.prepared[query]
}

// exec gives the number of the row that it inserted, if any.
func (w *writer) exec(query string, args ...any) (row int64) {
	if statement := w.prepare(query); w.err == nil {
		var result sql.Result
		if result, w.err = statement.ExecContext(w.ctx, args...); w.err == nil {
			row, w.err = result.LastInsertId()
		}
	}
	return row
}

func (w *writer) change(change store.Change) {
	var job int64
	var oldTerms, newTerms []term
	if change.Old == nil {
		job = w.exec(`INSERT INTO outlines (id, outline, shelf) VALUES (?, ?, ?)`, change.ID, change.New.Outline.Data(), change.Shelf)
	} else {
		if statement := w.prepare(`SELECT number FROM outlines WHERE id = ?`); w.err == nil {
			w.err = statement.QueryRowContext(w.ctx, change.ID).Scan(&job)
		}
		var folders [][2]string
		oldTerms, folders = mentions(change.Old, job)
		for _, f := range folders {
			w.exec(`DELETE FROM folders WHERE folder = ? AND holds = ? AND job = ?`, f[0], f[1], job)
		}
	}
	if change.New == nil {
		w.exec(`DELETE FROM outlines WHERE number = ?`, job)
		w.exec(`DELETE FROM details WHERE job = ?`, job)
	} else {
		if change.Old != nil {
			w.exec(`UPDATE outlines SET outline = ?, shelf = ? WHERE number = ?`, change.New.Outline.Data(), change.Shelf, job)
		}
		w.exec(`REPLACE INTO details VALUES (?, ?)`, job, change.New.Detail)
		var folders [][2]string
		newTerms, folders = mentions(change.New.Outline, job)
		for _, f := range folders {
			w.exec(`INSERT OR IGNORE INTO folders VALUES (?, ?, ?)`, f[0], f[1], job)
		}
	}
	if !slices.Equal(oldTerms, newTerms) {
		for _, t := range oldTerms {
			w.exec(`DELETE FROM terms WHERE key = ? AND term = ? AND job = ?`, int64(t.key), t.text, job)
		}
		w.newTerms = append(w.newTerms, newTerms...)
	}
}

// addTerms inserts in the order of the index and many rows at a time, which is several times faster.
func (w *writer) addTerms() {
	slices.SortFunc(w.newTerms, func(a, b term) int {
		return cmp.Or(cmp.Compare(a.key, b.key), strings.Compare(a.text, b.text), cmp.Compare(a.job, b.job))
	})
	var args []any
	for some := range slices.Chunk(slices.Compact(w.newTerms), 32) {
		args = args[:0]
		for _, t := range some {
			args = append(args, int64(t.key), t.text, t.job)
		}
		w.exec(`INSERT OR IGNORE INTO terms VALUES (?,?,?)`+strings.Repeat(",(?,?,?)", len(some)-1), args...)
	}
	w.newTerms = w.newTerms[:0]
}

// mentions gives a job's rows in the tables terms and folders. A folder holds the table whose location it is,
// or "" where it is a dataset itself.
func mentions(outline *store.Outline, job int64) (terms []term, folders [][2]string) {
	for _, key := range []store.Key{store.ByFile, store.WithGaps} {
		for _, name := range outline.Names(key) {
			terms = append(terms, term{key, name, job})
		}
	}
	for _, key := range []store.Key{store.ByFunction, store.ByDeadEnd, store.ByOtherUse, store.ByRoutine, store.ByInvoked} {
		for _, name := range outline.Names(key) {
			terms = append(terms, term{key, graph.ShortName(name), job})
		}
	}
	for _, key := range []store.Key{store.ByRead, store.ByWrite, store.ByDeclared} {
		for _, name := range outline.Names(key) {
			terms = append(terms, term{key, graph.ShortName(name), job})
			if graph.KindOf(name) == graph.Folder {
				folders = append(folders, [2]string{name, ""})
			}
		}
	}
	for table, folder := range outline.Locations() {
		folders = append(folders, [2]string{folder, table})
	}
	return terms, folders
}
