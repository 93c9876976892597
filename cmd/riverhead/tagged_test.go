package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

// An exposure is what a generated value is known to be of the tagged column. That of a mixture is the greatest.
type exposure int

const (
	clean exposure = iota
	hidden
	computed
	bare
)

var arrivalOf = [...]query.Arrival{clean: "", hidden: query.Masked, computed: query.Derived, bare: query.Copied}

// A generated relation has the columns a, b and c.
type generated struct {
	from    string
	columns [3]exposure
}

type maskGenerator struct {
	*rand.Rand
	script strings.Builder
	tables map[string]generated
	named  []generated
}

func (g *maskGenerator) value(of generated, depth int) (string, exposure) {
	if i := g.IntN(3); depth == 0 || g.IntN(4) == 0 {
		return string(rune('a' + i)), of.columns[i]
	}
	x, ofX := g.value(of, depth-1)
	y, ofY := g.value(of, depth-1)
	mixed := min(max(ofX, ofY), computed)
	switch g.IntN(7) {
	case 0, 1:
		return "md5(" + x + ")", min(ofX, hidden)
	case 2:
		return "SHA2(concat(" + x + ", " + y + "), 256)", min(mixed, hidden)
	case 3:
		return "concat('md5(', " + x + " /* md5 */, " + y + ")", mixed
	case 4:
		return "case when 1 = 1 then " + x + " else " + y + " end", mixed
	case 5:
		return "coalesce(" + x + ", " + y + ")", mixed
	}
	return "'x'", clean
}

func (g *maskGenerator) query(depth int) (sql string, columns [3]exposure) {
	of, with := g.named[g.IntN(len(g.named))], ""
	if choice := g.IntN(3); depth > 0 && choice > 0 {
		inner, innerColumns := g.query(depth - 1)
		if of = (generated{"(" + inner + ") s", innerColumns}); choice == 2 {
			of.from, with = "w", "with w as ("+inner+") "
		}
	}
	var branches []string
	for range 1 + g.IntN(2) {
		items := make([]string, len(columns))
		for i := range columns {
			value, exposed := g.value(of, 2)
			items[i], columns[i] = fmt.Sprintf("%s as %c", value, 'a'+i), max(columns[i], exposed)
		}
		branches = append(branches, "select "+strings.Join(items, ", ")+" from "+of.from)
	}
	return with + strings.Join(branches, " union all "), columns
}

// table adds one that is filled twice, and that may be temporary.
func (g *maskGenerator) table(name string) {
	first, columns := g.query(2)
	second, more := g.query(0)
	for i := range columns {
		columns[i] = max(columns[i], more[i])
	}
	kind := "temporary "
	if g.IntN(2) == 0 {
		kind, name = "", "dw."+name
		g.tables[name] = generated{name, columns}
	}
	fmt.Fprintf(&g.script, "create %stable %s as %s;\ninsert into %s %s;\n", kind, name, first, name, second)
	g.named = append(g.named, generated{name, columns})
}

func TestEachColumnArrivesAsItsMostExposedWay(t *testing.T) {
	g := &maskGenerator{Rand: rand.New(rand.NewPCG(18, 3)), tables: map[string]generated{}}
	files := []ingest.File{
		ingest.Bytes("riverhead.yaml", []byte("dialect: spark\ntags: {pii: ods.users.a}\nmasks: [md5, sha2]\n")),
		ingest.Bytes("ddl.sql", []byte("create table ods.users (a string, b string, c string);")),
	}
	for job := range 150 {
		g.script.Reset()
		g.named = []generated{{"ods.users", [3]exposure{bare}}}
		for i := range 5 {
			g.table(fmt.Sprintf("t%d_%d", job, i))
		}
		files = append(files, ingest.Bytes(fmt.Sprint(job, ".sql"), []byte(g.script.String())))
	}
	db, err := sqlite.Open(t.Context(), newStoreFile(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if summary, err := ingest.Run(t.Context(), db, ingest.Files(files...), ingest.Options{Settings: &ingest.Settings{}}); err != nil || summary.Gaps > 0 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	reach, err := query.FollowTag(t.Context(), db, "pii")
	if err != nil {
		t.Fatal(err)
	}
	found, counts := map[string]query.Arrival{}, map[exposure]int{}
	for _, c := range reach.Answer(query.TagQuery{}).Columns {
		found[c.Table+"."+c.Column] = c.Arrives
	}
	for name, table := range g.tables {
		for i, want := range table.columns {
			column := fmt.Sprintf("%s.%c", name, 'a'+i)
			if counts[want]++; found[column] != arrivalOf[want] {
				t.Errorf("%s arrives as %q, want %q", column, found[column], arrivalOf[want])
			}
		}
	}
	if min(counts[clean], counts[hidden], counts[computed], counts[bare]) < 50 {
		t.Errorf("too few of some kind were tried: %v", counts)
	}
}
