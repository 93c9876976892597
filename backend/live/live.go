// Package live reads the catalogs of PostgreSQL, MySQL, MariaDB and Hive metastores, and gives each object as a file of
// SQL. It reads in a read-only transaction, and no row of data but those of a parameter table that is asked for.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// A Catalog is what one database defines.
type Catalog struct {
	Name  string // such as shop@db1
	Place string // its URL, with no login
	Files []File
}

// A File is one object, in the format of package catalog.
type File struct {
	Path string
	// Opaque is set for a routine in a language such as Python, whose secrets could not be told.
	Opaque bool
	catalog.Object
}

// A row is a result's values as text, with NULL as "".
type row []string

// A server is one connection.
type server interface {
	// begin starts a read-only transaction with one snapshot, after ending any earlier one.
	begin(ctx context.Context) error
	query(ctx context.Context, sql string) ([]row, error)
	// columnsOf gives the names of a table's columns, and no row.
	columnsOf(ctx context.Context, table string) ([]string, error)
	quote(name string) string
	// versionQuery gives a result that changes when objects are made, dropped or renamed.
	versionQuery() string
	catalogs(ctx context.Context) ([]*Catalog, error)
	close()
}

// Read gives the catalog of the URL's database, or of each database if a MySQL URL names none.
func (a *Address) Read(ctx context.Context) (catalogs []*Catalog, err error) {
	if a.table != "" {
		return nil, fmt.Errorf("%s: only --params takes a table", a)
	}
	err = a.with(ctx, func(s server) (err error) {
		if catalogs, err = readSettled(ctx, s); err != nil {
			return err
		}
		if !slices.ContainsFunc(catalogs, func(c *Catalog) bool { return len(c.Files) > 0 }) {
			return errors.New("it has no table, view or routine that this user can see")
		}
		for _, c := range catalogs {
			slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
		}
		return nil
	})
	return catalogs, err
}

func (a *Address) with(ctx context.Context, read func(server) error) error {
	connecting, cancel := context.WithTimeout(ctx, min(a.timeout, connectTimeout))
	defer cancel()
	s, err := a.product.connect(connecting, a)
	if err == nil {
		defer s.close()
		if err = s.begin(ctx); err == nil {
			err = read(s)
		}
	}
	var late net.Error
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &late) && late.Timeout() && s == nil:
		return fmt.Errorf("%s: the server did not answer within %s", a, min(a.timeout, connectTimeout))
	case errors.As(err, &late) && late.Timeout():
		return fmt.Errorf("%s: a query took more than %s; timeout=10m in the URL allows more", a, a.timeout)
	}
	return fmt.Errorf("%s: %w", a, err)
}

// tries is how often a catalog that changes meanwhile is read.
const tries = 3

// readSettled reads until no object came or went meanwhile. A transaction does not see to that: both servers print
// definitions from their newest state.
func readSettled(ctx context.Context, s server) ([]*Catalog, error) {
	before, err := s.query(ctx, s.versionQuery())
	if err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		catalogs, failure := s.catalogs(ctx)
		var after []row
		if err = s.begin(ctx); err == nil {
			after, err = s.query(ctx, s.versionQuery())
		}
		if err != nil {
			return nil, cmp.Or(failure, err)
		}
		if slices.EqualFunc(before, after, slices.Equal) {
			return catalogs, failure
		}
		if before = after; try == tries {
			for _, c := range catalogs {
				c.add(catalog.Object{Gaps: []graph.Gap{{
					Severity: graph.Warning, Code: graph.GapStale, Subject: c.Name,
					Message: "objects of " + c.Name + " kept being made, dropped or renamed while it was read, so some may be missing; ingest it again",
				}}}, "changing")
			}
			return catalogs, failure
		}
	}
}

func newCatalog(scheme, host, database string) *Catalog {
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	return &Catalog{Name: inPath(database) + "@" + name, Place: scheme + "://" + host + "/" + database}
}

// add makes a file of an object, under some folders.
func (c *Catalog) add(o catalog.Object, path ...string) {
	segments := make([]string, len(path))
	for i, name := range path {
		segments[i] = inPath(name)
	}
	c.Files = append(c.Files, File{Path: strings.Join(segments, "/") + ".sql", Object: o})
}

var pathEscapes = strings.NewReplacer("%", "%25", "/", "%2F", `\`, "%5C", "#", "%23", "\n", "%0A")

func inPath(name string) string {
	if rest, hidden := strings.CutPrefix(name, "."); hidden {
		return "%2E" + pathEscapes.Replace(rest)
	}
	return pathEscapes.Replace(name)
}

// A reading keeps the first error of its queries, so that a catalog reads as a list of them.
type reading struct {
	server
	ctx context.Context
	err error
}

func (r *reading) rows(sql string) (rows []row) {
	if r.err == nil {
		rows, r.err = r.query(r.ctx, sql)
	}
	return rows
}

// byKey groups rows by their first value, and gives them without it.
func (r *reading) byKey(sql string) map[string][]row {
	groups := map[string][]row{}
	for _, row := range r.rows(sql) {
		groups[row[0]] = append(groups[row[0]], row[1:])
	}
	return groups
}

// settings groups rows of a key, a name and a value.
func (r *reading) settings(sql string) map[string]map[string]string {
	groups := map[string]map[string]string{}
	for _, row := range r.rows(sql) {
		if groups[row[0]] == nil {
			groups[row[0]] = map[string]string{}
		}
		groups[row[0]][row[1]] = row[2]
	}
	return groups
}

func unsupported(subject, message string) graph.Gap {
	return graph.Gap{Severity: graph.Warning, Code: graph.GapUnsupported, Subject: subject, Message: message, Mentions: graph.MentionsOf(subject + " *")}
}

func seconds(d time.Duration) int64 { return int64((d + time.Second - 1) / time.Second) }
