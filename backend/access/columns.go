package access

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// No schema is at hand, so a statement counts as reading each column that it may read: those that it names without
// another table's alias, and all of a table whose columns it takes without naming them.

// A reading is one table in the FROM of the current statement.
type reading struct {
	right  *Right
	source *sql.Source
}

// takeAll notes the sources whose columns are all taken; with a qualifier, only that one.
func (c *checker) takeAll(sources []*sql.Source, qualifier sql.Name) {
	for _, s := range sources {
		inner := qualifier
		if len(qualifier) > 0 && s.Alias == qualifier[len(qualifier)-1] {
			inner = nil
		}
		if len(s.Table) > 0 && (len(inner) == 0 || s.Table[len(s.Table)-1] == inner[len(inner)-1]) {
			c.whole[s] = true
		}
		if c.takeAll(s.Group, inner); s.Reshape != nil {
			c.takeAll(s.Reshape.Input, inner)
		}
	}
}

func (c *checker) noteStars(s *sql.Select) {
	for _, item := range s.Items {
		if item.Expr != nil && item.Expr.Kind == sql.Star {
			c.takeAll(s.From, item.Expr.Name)
			c.outerStars = append(c.outerStars, item.Expr.Name)
		}
	}
}

// noteColumns comes after the statement has been visited.
func (c *checker) noteColumns() {
	// A qualified star may mean a table of an outer query. A renamed or natural column has no name here.
	hidesNames := c.audit.Has("natural", "pivot", "unpivot") || c.audit.HasPair("all", "rows")
	for _, r := range c.readings {
		own := []string{r.source.Alias, r.source.Table[len(r.source.Table)-1]}
		isOwn := func(qualifier sql.Name) bool {
			return len(qualifier) > 0 && slices.Contains(own, qualifier[len(qualifier)-1])
		}
		if c.whole[r.source] || len(r.source.Columns) > 0 || hidesNames || slices.ContainsFunc(c.outerStars, isOwn) {
			r.right.columns[graph.AllColumns] = true
		}
	}
	if c.grants == nil || c.grants.rules == nil {
		return
	}
	for _, name := range c.audit.Names {
		if !c.grants.rules.restricts[name.Name] {
			continue
		}
		isOf := func(r reading) bool {
			return strings.EqualFold(r.source.Alias, name.Qualifier) || strings.EqualFold(r.source.Table[len(r.source.Table)-1], name.Qualifier)
		}
		ofAny := name.Qualifier == "" || !slices.ContainsFunc(c.readings, isOf) || c.otherAliases[name.Qualifier]
		for _, r := range c.readings {
			if ofAny || isOf(r) {
				r.right.columns[name.Name] = true
			}
		}
	}
}
