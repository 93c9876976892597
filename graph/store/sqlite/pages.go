package sqlite

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

func (s *snapshot) PageNames(ctx context.Context, prefix string) (names []string, err error) {
	var name string
	// A prefix ends in a slash, and what starts with "a/" sorts before "a0".
	bounds := []any{prefix, prefix[:len(prefix)-1] + "0"}
	err = s.each(ctx, `SELECT name FROM pages WHERE name >= ? AND name < ?`, bounds, []any{&name},
		func() error { names = append(names, name); return nil })
	return names, err
}

func (s *snapshot) Pages(ctx context.Context, names []string) (pages []store.Page, err error) {
	var page store.Page
	err = s.eachIn(ctx, `SELECT name, data FROM pages WHERE name IN (?)`, names, []any{&page.Name, &page.Data},
		func() error { pages = append(pages, page); return nil })
	return pages, err
}

func (w *writer) page(page store.Page) {
	if len(page.Data) == 0 {
		w.exec(`DELETE FROM pages WHERE name = ?`, page.Name)
	} else {
		w.exec(`REPLACE INTO pages VALUES (?, ?)`, page.Name, page.Data)
	}
}
