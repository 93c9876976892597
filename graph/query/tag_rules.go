package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// tablePatterns finds which of many patterns match a table, without trying those that spell out another's name.
type tablePatterns[T any] struct {
	byShortName map[string][]patterned[T]
	open        []patterned[T]
}

type patterned[T any] struct {
	pattern string
	exact   bool // it is a name, as a job's annotation has
	value   T
}

func (p *tablePatterns[T]) add(pattern string, exact bool, value T) {
	item := patterned[T]{pattern, exact, value}
	if short := graph.ShortName(pattern); !exact && strings.ContainsAny(pattern, "/") || !exact && strings.Contains(short, "*") {
		p.open = append(p.open, item)
	} else if p.byShortName == nil {
		p.byShortName = map[string][]patterned[T]{short: {item}}
	} else {
		p.byShortName[short] = append(p.byShortName[short], item)
	}
}

func (p *tablePatterns[T]) isEmpty() bool { return len(p.open)+len(p.byShortName) == 0 }

func (p *tablePatterns[T]) matching(table string) (values []T) {
	if p.isEmpty() {
		return nil
	}
	for _, items := range [...][]patterned[T]{p.byShortName[graph.ShortName(table)], p.open} {
		for _, item := range items {
			if item.pattern == table || !item.exact && graph.MatchesTable(item.pattern, table) {
				values = append(values, item.value)
			}
		}
	}
	return values
}

// A tagReading is one way to take a rule apart, as ods.users.addr may be a column of ods.users or a table of its own.
type tagReading struct {
	rule    *graph.Annotation
	part         // its column may be a pattern
	assumed bool // it spells out the table and the column, so it holds even where the table's columns are not known
}

func readingsOf(rules []*graph.Annotation) (readings tablePatterns[tagReading]) {
	for _, rule := range rules {
		add := func(table, column string) {
			path := graph.ParseColumnPath(column)
			spelt := !strings.Contains(table+path.Column, "*")
			readings.add(table, rule.Job != "", tagReading{rule, part{path.Column, strings.TrimSuffix(path.Field(), ".*")}, spelt})
		}
		switch pattern := rule.Subject; {
		case rule.Job != "" && rule.Column != "":
			add(pattern, rule.Column)
		case rule.Job != "":
			add(pattern, graph.AllColumns)
		case !strings.ContainsAny(pattern, ".:"):
			add("*", pattern)
		default:
			for i := range pattern {
				if pattern[i] == '.' {
					add(pattern[:i], pattern[i+1:])
				}
			}
			if !strings.HasPrefix(pattern, "*.") {
				add(pattern, graph.AllColumns)
			}
		}
	}
	return readings
}

// startsOf gives the spots that some rules name, and the rules that name nothing which is known.
func startsOf(ctx context.Context, g TagGraph, rules []*graph.Annotation) (starts []*holding, idle []*graph.Annotation, err error) {
	readings := readingsOf(rules)
	tables, err := g.TableNames(ctx, func(name string) bool { return readings.matching(name) != nil })
	if err != nil {
		return nil, nil, err
	}
	shapes, err := g.Shapes(ctx, tables)
	if err != nil {
		return nil, nil, err
	}
	copies, err := copiesOf(ctx, g, shapes)
	if err != nil {
		return nil, nil, err
	}
	matched, started := map[*graph.Annotation]bool{}, map[spot]bool{}
	for _, table := range tables {
		columns := copies.columnsOf(table)
		for _, r := range readings.matching(table) {
			start := func(column string) {
				if at := (spot{table, part{column, r.field}}); !started[at] {
					h := &holding{spot: at, rule: r.rule}
					h.start, started[at], starts = h, true, append(starts, h)
				}
			}
			if r.field != "" && strings.Contains(r.column, "*") { // ods.*.phone names no field of a table called ods
				continue
			}
			for _, column := range columns {
				if graph.Matches(r.column, strings.ToLower(column)) && (column != graph.AllColumns || r.column == graph.AllColumns) {
					matched[r.rule] = true
					start(column)
				}
			}
			if r.assumed && slices.Contains(columns, graph.AllColumns) {
				start(r.column)
			}
		}
	}
	return starts, slices.DeleteFunc(slices.Clone(rules), func(rule *graph.Annotation) bool { return matched[rule] }), nil
}

// starCopies tell what a table of unknown shape has, by what is read from the tables that it is copied into whole.
type starCopies struct {
	shapes map[string][]string
	into   map[string][]string
}

func copiesOf(ctx context.Context, g TagGraph, shapes map[string][]string) (*starCopies, error) {
	c := &starCopies{maps.Clone(shapes), map[string][]string{}}
	for len(shapes) > 0 {
		var open, met []string
		for table, columns := range shapes {
			if slices.Contains(columns, graph.AllColumns) {
				open = append(open, table)
			}
		}
		err := g.Leaving(ctx, sets.Sorted(open), func(_, column string) bool { return column == graph.AllColumns }, func(carrier Carrier) {
			if carrier.Edge.CopiesAll() {
				if c.into[carrier.From] = append(c.into[carrier.From], carrier.To); c.shapes[carrier.To] == nil {
					met = append(met, carrier.To)
				}
			}
		})
		if err == nil {
			shapes, err = g.Shapes(ctx, sets.Sorted(met))
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(c.shapes, shapes)
	}
	return c, nil
}

func (c *starCopies) columnsOf(table string) []string {
	if c.into[table] == nil {
		return c.shapes[table]
	}
	var columns []string
	for met, waiting := map[string]bool{}, []string{table}; len(waiting) > 0; waiting = waiting[1:] {
		if name := waiting[0]; !met[name] {
			met[name], columns, waiting = true, append(columns, c.shapes[name]...), append(waiting, c.into[name]...)
		}
	}
	return sets.Sorted(columns)
}

// rulesOf picks the rules of a tag. The tag pii has those of pii=email too.
func rulesOf(annotations []graph.Annotation, tag string) (rules []*graph.Annotation) {
	for i := range annotations {
		if a := &annotations[i]; a.Key == graph.TagKey && (a.Value == tag || strings.HasPrefix(a.Value, tag+"=")) {
			rules = append(rules, a)
		}
	}
	return rules
}

func masksOf(annotations []graph.Annotation) (masks []string) {
	for _, a := range annotations {
		if a.Key == graph.MaskKey {
			masks = append(masks, a.Subject)
		}
	}
	return sets.Sorted(masks)
}

// A TagRule is a place that gives a tag to some columns.
type TagRule struct {
	Pattern string `json:"pattern"`
	From    string `json:"from" doc:"riverhead.yaml, dbt tags or dbt meta"`
	Source  string `json:"source,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func newTagRule(a *graph.Annotation) TagRule {
	return TagRule{graph.JoinFields(a.Subject, a.Column), a.From, a.Source, a.File, a.Line}
}
