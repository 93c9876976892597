package ingest

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/live"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// A live database is a source whose files are its objects. Each ingest of it brings all of them, as one of a folder
// does. Between ingests its records hold their texts, so that other sources' jobs are traced with them and no connection.

// WithDatabases adds the catalogs at some URLs, which it reads at once. Check reports a failure.
func (in Input) WithDatabases(ctx context.Context, urls ...string) Input {
	for _, url := range urls {
		address, err := live.Parse(url)
		var catalogs []*live.Catalog
		if err == nil {
			catalogs, err = address.Read(ctx)
		}
		if err != nil {
			in.failure = refusal{err, ErrBadInput}
			break
		}
		in = in.withCatalogs(catalogs)
	}
	return in
}

func (in Input) withCatalogs(catalogs []*live.Catalog) Input {
	for _, c := range catalogs {
		if !slices.ContainsFunc(in.catalogs, func(other *live.Catalog) bool { return other.Place == c.Place }) {
			in.catalogs = append(slices.Clip(in.catalogs), c)
		}
	}
	return in
}

func isDatabase(s graph.Source) bool { return live.IsURL(s.Place) }

// isLasting is true of a source whose files outlast an ingest: a folder or a database.
func isLasting(s graph.Source) bool { return filepath.IsAbs(s.Place) || isDatabase(s) }

// pathIn tells a user where a file of a lasting source is.
func pathIn(s graph.Source, name string) string {
	if isDatabase(s) {
		return s.Place
	}
	return absolute(s.Place, name)
}

// databaseTrees gives a tree for each catalog of an input.
func (u *update) databaseTrees(in Input) (trees []*tree) {
	for _, c := range in.catalogs {
		t := u.newTree(cmp.Or(u.opts.Source, c.Name))
		t.Place, t.asked, t.sentWhole, t.scope = c.Place, true, true, []string{"."}
		t.inMemory, t.texts = map[string]File{}, map[string]string{}
		for _, object := range c.Files {
			if t.given = append(t.given, t.hold(object.Path, object.Text())); object.Opaque {
				delete(t.texts, object.Path)
			}
		}
		trees = append(trees, t)
	}
	return trees
}

func (t *tree) hold(name, text string) File {
	t.inMemory[name], t.texts[name] = objectFile(name, text), text
	return t.inMemory[name]
}

// objectFile starts a text with a byte order mark, so that the --encoding of files does not apply to it.
func objectFile(name, text string) File {
	return File{Path: name, named: true, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader("\ufeff"), strings.NewReader(text))), nil
	}}
}

// recall brings a database that is not asked for to hand, from its records.
func (t *tree) recall() {
	if t.settle(nil) != nil {
		clear(t.zones)
		return
	}
	t.inMemory, t.texts = map[string]File{}, map[string]string{}
	for _, r := range t.all {
		if len(r.text) > 0 {
			t.hold(r.Path, string(r.text))
		}
	}
}

// keepText puts an object's text into its record, unless it has a secret. A masked text might be traced otherwise.
func (r *record) keepText() {
	if text, held := r.tree.texts[r.Path]; held && secret.MaskComment(text) == text {
		r.text = []byte(text)
	}
}
