package kettle_test

import (
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// expand writes XML from a shorter form: a{b=1 c='x y'} is <a><b>1</b><c>x y</c></a>. A value may be in backticks too.
func expand(short string) string {
	var out strings.Builder
	var open []string
	for short = strings.TrimSpace(short); short != ""; short = strings.TrimSpace(short) {
		at := strings.IndexAny(short, "{}=")
		tag, mark := short[:at], short[at]
		short = short[at+1:]
		switch mark {
		case '{':
			open = append(open, tag)
			fmt.Fprintf(&out, "<%s>", tag)
		case '}':
			fmt.Fprintf(&out, "</%s>", open[len(open)-1])
			open = open[:len(open)-1]
		default:
			end := strings.IndexAny(short+" ", " }\n")
			value := short[:end]
			if short[0] == '\'' || short[0] == '`' {
				value, _, _ = strings.Cut(short[1:], short[:1])
				end = len(value) + 2
			}
			short = short[end:]
			fmt.Fprintf(&out, "<%s>%s</%[1]s>", tag, html.EscapeString(value))
		}
	}
	return out.String()
}

const connections = `connection{name=my type=MYSQL server=db port=3306 database=s password='Encrypted 2be98afc'} connection{name=hive type=HIVE2 database=dw}`

// transformation takes steps as "name Type settings", and hops as "a>b>c d>c"; a hop written with / is disabled.
func transformation(hops string, steps ...string) string {
	return "<transformation>" + expand(connections) + network("order", hops, "", "step", steps) + "</transformation>"
}

func job(head, hops string, entries ...string) string {
	entries = append(entries, "START SPECIAL start=Y")
	return "<job>" + expand(connections+" "+head) + network("hops", hops, "entries", "entry", entries) + "</job>"
}

func network(hopList, hops, nodeList, nodeTag string, nodes []string) string {
	text := "<" + hopList + ">"
	for chain := range strings.FieldsSeq(hops) {
		names := strings.FieldsFunc(chain, func(c rune) bool { return c == '>' || c == '/' })
		for i := 1; i < len(names); i++ {
			enabled := map[bool]string{true: "N", false: "Y"}[strings.Contains(chain, names[i-1]+"/"+names[i])]
			text += expand(fmt.Sprintf("hop{from=%s to=%s enabled=%s}", names[i-1], names[i], enabled))
		}
	}
	var list string
	for _, node := range nodes {
		parts := append(strings.SplitN(node, " ", 3), "")
		list += "\n" + expand(fmt.Sprintf("%s{name=%s type=%s %s}", nodeTag, parts[0], parts[1], parts[2]))
	}
	if nodeList != "" {
		list = "<" + nodeList + ">" + list + "</" + nodeList + ">"
	}
	return text + "</" + hopList + ">" + list
}

func input(name, query string) string {
	return name + " TableInput connection=my sql=`" + query + "`"
}

const output = "out TableOutput connection=my table=t"

func analyze(files map[string]string, opts repo.Options) []*resolve.Result {
	var list []parsers.File
	for _, path := range slices.Sorted(maps.Keys(files)) {
		list = append(list, parsers.File{Path: path, Text: files[path]})
	}
	return resolve.Analyze(resolve.Options{Formulas: true}, repo.Plan(list, opts).Jobs...)
}

// lineage lists the edges and gaps, without the prefix of the tables in the usual database.
func lineage(results []*resolve.Result) []string {
	var lines []string
	for _, result := range results {
		for _, step := range result.Job.Steps {
			for _, edge := range step.Edges {
				if len(edge.Columns) == 0 {
					lines = append(lines, edge.From+" > "+edge.To)
				}
				for _, c := range edge.Columns {
					line := fmt.Sprintf("%s.%s > %s %s", edge.From, c.From, strings.TrimSuffix(edge.To+"."+c.To, "."), c.Kind)
					lines = append(lines, strings.TrimSuffix(line, " identity"))
				}
			}
		}
		for _, gap := range result.Job.Gaps {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprint("! ", gap.Code, " ", gap.Subject, " ", strings.Join(gap.Tables, " "))), " "))
		}
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "mysql:s.", "")
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// expect takes the lines that lineage gives, in any order, with semicolons between them.
func expect(t *testing.T, results []*resolve.Result, want string) {
	t.Helper()
	var lines []string
	for line := range strings.SplitSeq(want, ";") {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	if diff := cmp.Diff(lines, lineage(results)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
