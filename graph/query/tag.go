package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A TagList names the tags of all sources.
type TagList struct {
	Tags  []Tag    `json:"tags"`
	Masks []string `json:"masks" doc:"The functions that are named as masking"`
}

// A Tag is a name that some rules give to columns.
type Tag struct {
	Name  string   `json:"name"`
	Rules int      `json:"rules"`
	From  []string `json:"from" doc:"riverhead.yaml, dbt tags or dbt meta"`
}

// Tags lists the tags by name.
func Tags(ctx context.Context, r store.Reader) (*TagList, error) {
	annotations, err := r.Annotations(ctx, graph.MaskKey, graph.TagKey)
	list, byName := &TagList{Tags: []Tag{}, Masks: append([]string{}, masksOf(annotations)...)}, map[string]Tag{}
	for _, a := range annotations {
		if tag := byName[a.Value]; a.Key == graph.TagKey {
			byName[a.Value] = Tag{a.Value, tag.Rules + 1, sets.Sorted(append(tag.From, a.From))}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list.Tags = append(list.Tags, byName[name])
	}
	return list, err
}

// A TagQuery picks a part of a TagReach.
type TagQuery struct {
	Tables  []string // only the columns of these, in any letter case or by their last parts; all if there are none
	Limit   int      // columns; 0 for all
	NoPaths bool
}

// A Tagging says where the values of a tag go.
type Tagging struct {
	Tag       string         `json:"tag"`
	Counts    TagCounts      `json:"counts" doc:"Of all the columns that were asked for, whatever the limit"`
	Columns   []TaggedColumn `json:"columns" doc:"The most exposed first, and then by table"`
	Unmatched []TagRule      `json:"unmatched" doc:"The rules that match no known column"`
	Doubts    []Doubt        `json:"doubts" doc:"The gaps that could hide a path, in the whole graph"`
	Truncated bool           `json:"truncated"`
}

// TagCounts counts columns by how they arrive, and their tables.
type TagCounts struct {
	Tagged  int `json:"tagged"`
	Copy    int `json:"copy"`
	Derived int `json:"derived"`
	Masked  int `json:"masked"`
	Tables  int `json:"tables"`
}

// A TaggedColumn holds a tagged value, or something computed from one.
type TaggedColumn struct {
	Table    string  `json:"table"`
	Column   string  `json:"column" doc:"* for the columns of a table that have no known name"`
	Field    string  `json:"field,omitempty" doc:"The only part of the column that holds it"`
	Arrives  Arrival `json:"arrives" enum:"tagged,copy,derived,masked" doc:"The most exposed of all the ways that it does"`
	Mask     string  `json:"mask,omitempty" doc:"The function that masks it on the path"`
	Doubted  bool    `json:"doubted,omitempty" doc:"It is masked on every known way, but a doubt may hide another, so it counts as derived"`
	Distance int     `json:"distance"`
	Rule     TagRule `json:"rule" doc:"That tags the first column of the path"`
	Path     []Hop   `json:"path,omitempty" doc:"A shortest one on which it arrives so, from the tagged column to this"`
}

func (h *holding) described() TaggedColumn {
	return TaggedColumn{
		Table: h.table, Column: h.column, Field: h.field, Arrives: byExposure[h.form], Mask: h.mask, Doubted: h.form == doubtful,
		Distance: h.distance, Rule: newTagRule(h.start.rule),
	}
}

// A TagReach is all that a tag reaches in one version of a store. It never changes, so it may be kept and shared.
type TagReach struct {
	tag       string
	holdings  []*holding
	unmatched []TagRule
	doubts    []Doubt
}

// FollowTag finds every column that a tagged one reaches by value. An unknown tag gives an error that Is ErrNotFound.
func FollowTag(ctx context.Context, r store.Reader, tag string) (*TagReach, error) {
	annotations, err := r.Annotations(ctx, graph.MaskKey, graph.TagKey)
	if err != nil {
		return nil, err
	}
	tag = strings.ToLower(strings.TrimSpace(tag))
	rules := rulesOf(annotations, tag)
	if len(rules) == 0 {
		return nil, newUnknownTag(tag, annotations)
	}
	unread, err := r.Unread(ctx)
	if err != nil {
		return nil, err
	}
	return store.Ask(ctx, r, func(ix *store.Index) (*TagReach, error) {
		g := storedGraph{ix}
		starts, idle, err := startsOf(ctx, g, rules)
		if err != nil {
			return nil, err
		}
		s := &spread{graph: g, masks: masksOf(annotations)}
		held, err := s.holdings(ctx, starts)
		if err != nil {
			return nil, err
		}
		doubts, doubted, err := g.doubtsOf(ctx, held, unread)
		if s.doubted = doubted; err == nil && len(doubted) > 0 {
			held, err = s.holdings(ctx, starts)
		}
		return newTagReach(tag, held, idle, doubts), err
	})
}

// holdings gives, by table, one for each spot. Where all of a table is reached, so is each column that it is known to have.
func (s *spread) holdings(ctx context.Context, starts []*holding) (map[string][]*holding, error) {
	if err := s.follow(ctx, starts); err != nil {
		return nil, err
	}
	best := maps.Clone(s.starts)
	offer := func(h *holding) {
		if known := best[h.spot]; known == nil || compareWays(h, known) < 0 {
			best[h.spot] = h
		}
	}
	var whole []string
	for _, h := range s.arrivals {
		if offer(h); h.column == graph.AllColumns {
			whole = append(whole, h.table)
		}
	}
	shapes, err := s.graph.Shapes(ctx, sets.Sorted(whole))
	for table, columns := range shapes {
		star := best[spot{table, part{column: graph.AllColumns}}]
		for _, column := range columns {
			named := *star
			named.column = column
			offer(&named)
		}
		if !slices.Contains(columns, graph.AllColumns) {
			delete(best, star.spot)
		}
	}
	held := map[string][]*holding{}
	for _, h := range best {
		held[h.table] = append(held[h.table], h)
	}
	for table := range held {
		held[table] = withoutOvershadowed(held[table])
	}
	return held, err
}

func newTagReach(tag string, held map[string][]*holding, idle []*graph.Annotation, doubts []Doubt) *TagReach {
	reach := &TagReach{tag: tag, unmatched: []TagRule{}, doubts: doubts}
	for _, holdings := range held {
		reach.holdings = append(reach.holdings, holdings...)
	}
	slices.SortFunc(reach.holdings, func(a, b *holding) int { return cmp.Or(cmp.Compare(a.form, b.form), compareSpots(a.spot, b.spot)) })
	for _, rule := range idle {
		reach.unmatched = append(reach.unmatched, newTagRule(rule))
	}
	return reach
}

// Tag gives the tag's name.
func (r *TagReach) Tag() string { return r.tag }

// Size gives the number of columns.
func (r *TagReach) Size() int { return len(r.holdings) }

// CheckTables refuses a pattern of a TagQuery that matches no table, so that a slip cannot pass for a clean one.
func CheckTables(ctx context.Context, r store.Reader, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	_, err := store.Ask(ctx, r, func(ix *store.Index) (none struct{}, err error) {
		if _, err := ix.Named(ctx, patterns, store.TableKeys...); err != nil {
			return none, err
		}
		for _, typed := range patterns {
			if ix.VertexNamed(typed).Exists() {
				continue
			}
			pattern := strings.ToLower(store.Unquoted(typed))
			names, err := ix.TableNames(ctx, func(name string) bool { return graph.MatchesTable(pattern, name) })
			if err == nil && len(names) == 0 {
				_, err = ix.LookUp(ctx, typed)
			}
			if err != nil {
				return none, err
			}
		}
		return none, nil
	})
	return err
}

// Answer gives the part of the reach that is asked for.
func (r *TagReach) Answer(q TagQuery) *Tagging {
	t := &Tagging{Tag: r.tag, Columns: []TaggedColumn{}, Unmatched: r.unmatched, Doubts: r.doubts}
	var asked tablePatterns[bool]
	for _, table := range q.Tables {
		asked.add(strings.ToLower(store.Unquoted(table)), false, true)
	}
	counts, tables := [...]*int{&t.Counts.Tagged, &t.Counts.Copy, &t.Counts.Derived, &t.Counts.Derived, &t.Counts.Masked}, map[string]bool{}
	for _, h := range r.holdings {
		if len(q.Tables) > 0 && asked.matching(h.table) == nil {
			continue
		}
		*counts[h.form]++
		if tables[h.table] = true; q.Limit > 0 && len(t.Columns) == q.Limit {
			t.Truncated = true
			continue
		}
		column := h.described()
		if !q.NoPaths {
			column.Path = h.path()
		}
		t.Columns = append(t.Columns, column)
	}
	t.Counts.Tables = len(tables)
	return t
}

// unknownTagError is the message for a tag that no rule gives.
type unknownTagError string

func (e unknownTagError) Error() string { return string(e) }

func (unknownTagError) Is(target error) bool { return target == store.ErrNotFound }

func newUnknownTag(tag string, annotations []graph.Annotation) error {
	const mostNamed = 20
	var known []string
	for _, a := range annotations {
		if name, _, _ := strings.Cut(a.Value, "="); a.Key == graph.TagKey {
			known = append(known, name)
		}
	}
	if known = sets.Sorted(known); len(known) == 0 {
		return unknownTagError(fmt.Sprintf("nothing is tagged %q, or anything else; list columns under tags in riverhead.yaml, and ingest again", tag))
	} else if len(known) > mostNamed {
		known = append(known[:mostNamed], "and others")
	}
	return unknownTagError(fmt.Sprintf("nothing is tagged %q; the tags are %s", tag, strings.Join(known, ", ")))
}
