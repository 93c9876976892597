package sql

import (
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func TestNestingPastTheLimitIsAGap(t *testing.T) {
	for _, c := range [][4]string{
		{"select ", "(", "1", ")"},
		{"select ", "f(", "1", ")"},
		{"select ", "case when ", "a", " then 1 end"},
		{"select * from ", "(", "t", ")"},
		{"select * from ", "(select * from ", "t", ")"},
		{"", "with a as (", "select 1", ") select 1"},
		{"", "explain ", "select 1", ""},
		{"from t", "", "", " |> select a"},
		{"select * from t", "", "", " pivot (sum(a) for b in (1))"},
	} {
		script := c[0] + strings.Repeat(c[1], 5*maxDepth) + c[2] + strings.Repeat(c[3], 5*maxDepth) + "; use d"
		if n, err := readAll(&Parser{}, script, engine.Spark); n != 2 || err == nil || err.Code != graph.GapLimit {
			t.Errorf("%q: %d results, error %v", c, n, err)
		}
	}
}

func TestLongChainsAreNotDeep(t *testing.T) {
	for _, c := range [][3]string{
		{"select 1", " union all select a from t", ""},
		{"select a", " and not b", ""},
		{"select a in (0", ", 1", ")"},
		{"select a from t", " join u on b = c", ""},
		{"select case", " when a then b", " end"},
		{"create table t (a int", ", b int", ")"},
		{"with a as (select 1)", ", b as (select 1)", " select 1"},
		{"insert into t values (1)", ", (f(2))", ""},
	} {
		if n, err := readAll(&Parser{}, c[0]+strings.Repeat(c[1], 10*maxDepth)+c[2], engine.Hive); n != 1 || err != nil {
			t.Errorf("%q: %d results, error %v", c, n, err)
		}
	}
}

func TestAWarmParserAllocatesLittle(t *testing.T) {
	var p Parser
	const most = 4
	if n := testing.AllocsPerRun(10, func() { _, _ = readAll(&p, report, engine.Spark) }); n > most {
		t.Errorf("%v allocations for a statement, want at most %d", n, most)
	}
}

func TestAProjectionThatIsNeverClosedIsAnError(t *testing.T) {
	var p Parser
	for _, text := range []string{"alter table t add projection p (select a", "create table t (a int, projection p (select a"} {
		p.Reset(text, engine.ClickHouse)
		if parsed := p.Next(); parsed.Err == nil {
			t.Errorf("%s: got %s", text, outline(parsed))
		}
	}
}
