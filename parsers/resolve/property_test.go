package resolve

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A writer makes random queries, and keeps count itself of the table columns behind each output. One seed decides
// what a query means, and another how it is spelled.
type writer struct {
	meaning, spelling *rand.Rand
	names             int
}

type output struct {
	name    string
	sources []string
}

func (w *writer) alias() string {
	w.names++
	return fmt.Sprintf("%c%d_", 'a'+w.spelling.IntN(26), w.names)
}

func (w *writer) source(depth int) (string, []output) {
	if depth == 0 || w.meaning.IntN(3) == 0 {
		table := fmt.Sprint("t", w.meaning.IntN(4))
		return table, []output{{"a", []string{"d." + table + ".a"}}, {"b", []string{"d." + table + ".b"}}}
	}
	text, outputs := w.query(depth-1, 1+w.meaning.IntN(3))
	return "( " + text + " )", outputs
}

func (w *writer) block(depth, width int) (string, []output) {
	var from []string
	var visible []output
	for range 1 + w.meaning.IntN(2) {
		text, outputs := w.source(depth)
		alias := w.alias()
		from = append(from, text+" "+alias)
		for _, o := range outputs {
			visible = append(visible, output{alias + "." + o.name, o.sources})
		}
	}
	pick := func() output { return visible[w.meaning.IntN(len(visible))] }
	var items []string
	var outputs []output
	for range width {
		x, y, alias := pick(), pick(), w.alias()
		form := []string{"%[1]s", "%s + %s", "coalesce ( %s , %s )", "case when %s > 0 then %s end"}[w.meaning.IntN(4)]
		sources := append([]string{}, x.sources...)
		if form != "%[1]s" {
			sources = append(sources, y.sources...)
		}
		items, outputs = append(items, fmt.Sprintf(form, x.name, y.name)+" as "+alias), append(outputs, output{alias, sources})
	}
	return "select " + strings.Join(items, " , ") + " from " + strings.Join(from, " cross join ") + " where " + pick().name + " > 1", outputs
}

func (w *writer) query(depth, width int) (string, []output) {
	text, outputs := w.block(depth, width)
	switch w.meaning.IntN(4) {
	case 0:
		more, others := w.block(depth, width)
		text += " union all " + more
		for i := range outputs {
			outputs[i].sources = append(outputs[i].sources, others[i].sources...)
		}
	case 1:
		name := w.alias()
		text = "with " + name + " as ( " + text + " ) select * from " + name
	}
	return text, outputs
}

func (w *writer) respell(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if w.spelling.IntN(2) == 0 {
			word = strings.ToUpper(word)
		}
		out.WriteString(word + []string{" ", " ", "\n", "\t ", "\r\n", " /* from x; */ ", " -- it's; 注\n"}[w.spelling.IntN(7)])
	}
	return out.String()
}

func TestSpellingNeverChangesLineage(t *testing.T) {
	dialects := engine.Names()
	for seed := range uint64(440) {
		dialect := dialects[int(seed)%len(dialects)]
		var first *Result
		for spelling := range uint64(3) {
			w := &writer{meaning: rand.New(rand.NewPCG(seed, 0)), spelling: rand.New(rand.NewPCG(seed, spelling+1))}
			query, outputs := w.query(3, 2)
			text := w.respell("insert into o ( x0 , x1 ) " + query)
			result := analyze(dialect, text)

			var want, got []string
			for i, o := range outputs {
				for _, source := range o.sources {
					want = append(want, fmt.Sprint(source[len("d."):], ">x", i))
				}
			}
			for _, step := range result.Job.Steps {
				for _, edge := range step.Edges {
					for _, c := range edge.Columns {
						if c.Kind.IsValue() {
							got = append(got, graph.ShortName(edge.From)+"."+c.From+">"+c.To)
						}
					}
				}
			}
			if diff := cmp.Diff(sets.Sorted(want), sets.Sorted(got)); diff != "" || len(result.Job.Gaps) > 0 {
				t.Fatalf("%s: %s\n%s%v", dialect, text, diff, result.Job.Gaps)
			}
			if first == nil {
				first = result
			}
			if diff := cmp.Diff(describe(first), describe(result)) + cmp.Diff(first.Formulas, result.Formulas); diff != "" {
				t.Fatalf("%s: %s\n%s", dialect, text, diff)
			}
		}
	}
}

// checkSound fails unless a result could be stored and shown.
func checkSound(t *testing.T, text string, results []*Result) {
	t.Helper()
	for _, result := range results {
		for _, gap := range result.Job.Gaps {
			if strings.HasPrefix(gap.Message, sql.InternalFault) || gap.Line < 1 {
				t.Fatalf("%q: %+v", text, gap)
			}
		}
		for _, step := range result.Job.Steps {
			for _, edge := range step.Edges {
				for _, c := range edge.Columns {
					if edge.To != step.Target || c.Span[0] > c.Span[1] || int(c.Span[1]) > len(step.SQL) {
						t.Fatalf("%q: %+v in %+v", text, c, step)
					}
				}
			}
		}
	}
}

func TestDamagedScriptsGiveSoundResults(t *testing.T) {
	all := fixtures(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		f := all[random.IntN(len(all))]
		words, donor := strings.Fields(f.sql), strings.Fields(all[random.IntN(len(all))].sql)
		for range 1 + random.IntN(2) {
			words[random.IntN(len(words))] = []string{"", "*", donor[random.IntN(len(donor))]}[random.IntN(3)]
		}
		text := strings.Join(words, " ")
		checkSound(t, text, Analyze(Options{Formulas: true, Results: true, Uses: true}, jobsOf(f.dialect, text)...))
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range fixtures(f) {
		f.Add(seed.dialect, seed.sql)
	}
	f.Fuzz(func(t *testing.T, dialect, text string) {
		checkSound(t, text, Analyze(Options{Formulas: true, Results: true, Uses: true}, jobsOf(dialect, text)...))
	})
}
