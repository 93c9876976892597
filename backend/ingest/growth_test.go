package ingest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAChainOfCopiesGrowsLinearly(t *testing.T) {
	cost := func(n int) uint64 {
		// The first job needs the longest chain, and the chain starts in a cycle.
		files := []File{Bytes("z.sql", fmt.Appendf(nil, "create table d.t%d as select *, 1 as x from d.t%d", n, n-1))}
		for i := range n {
			files = append(files, Bytes(fmt.Sprintf("%06d.sql", i), fmt.Appendf(nil, "create table d.t%d as select * from d.t%d", i, i+1)))
		}
		return allocated(func() {
			_, err := Trace(t.Context(), Files(files...), Options{}, func(result *resolve.Result) error {
				if columns := result.Job.Tables[0].Columns; columns[len(columns)-1].Name != "x" {
					return fmt.Errorf("%s has %v", result.Job.Name, columns)
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
	if short, long := cost(500), cost(4000); long > 12*short {
		t.Errorf("8 times the jobs allocate %d times the bytes", long/short)
	}
}

func TestAFileThatUnpacksPastTheLimitTakesLittleMemory(t *testing.T) {
	const limit = 256 << 20
	big := Bytes("a.sql.gz", []byte(strings.Repeat(gzipped(strings.Repeat(" ", 16<<20)), 17)))
	var err error
	if used := allocated(func() { _, err = Parse(t.Context(), Files(big), Options{MaxBytes: limit}) }); used > limit/8 || !errors.Is(err, ErrTooLarge) {
		t.Errorf("%d bytes, and the error %v", used, err)
	}
}

func TestALargeCompressedScriptIsReadWhole(t *testing.T) {
	f := newFixture(t, "etl/a.sql.gz", gzipped(strings.Repeat("-- filler\n", headBytes/5)+copies("a", "b")))
	f.ingest("etl")
	f.wantEdges("d.a > d.b")
}

func TestALogMayStartWithAHole(t *testing.T) {
	f := newFixture(t, "logs/events.jsonl", strings.Repeat("\x00", headBytes+100)+event("COMPLETE", ""))
	f.ingest("logs")
	f.wantEdges("d.a > d.b")
}

// migrations are a table, and n files that each add a column to it. The last but one also drops the first that was added.
func migrations(n int) (files []File) {
	files = append(files, Bytes("V0__make.sql", []byte("create table d.t (id int);")), Bytes("read.sql", []byte("create table d.u as select * from d.t;")))
	for i := 1; i <= n; i++ {
		text := fmt.Sprintf("alter table d.t add columns (c%d int);", i)
		if i == n-1 {
			text += "insert into d.v (x) select c1 from d.t; alter table d.t drop column c1;"
		}
		files = append(files, Bytes(fmt.Sprintf("V%d__add.sql", i), []byte(text)))
	}
	return files
}

func TestManyAlterationsOfOneTableGrowLinearly(t *testing.T) {
	cost := func(n int) uint64 {
		f := newFixture(t)
		used := allocated(func() { f.run(Files(migrations(n)...)) })
		for _, name := range []string{"d.t", "d.u"} {
			declared, err := f.store.Declared(t.Context(), []string{name}, nil)
			f.must(err)
			columns := declared[name].Columns
			f.same("the columns of "+name, []any{len(columns), columns[1].Name, columns[n-1].Name}, []any{n, "c2", fmt.Sprint("c", n)})
		}
		f.wantGaps()
		return used
	}
	if short, long := cost(200), cost(1600); long > 12*short {
		t.Errorf("8 times the jobs allocate %d times the bytes", long/short)
	}
}

func BenchmarkAlterations5000(b *testing.B) {
	for files := migrations(5000); b.Loop(); {
		if _, err := Parse(b.Context(), Files(files...), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
