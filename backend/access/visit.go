package access

import (
	"reflect"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// visit notes the tables and functions anywhere under a node, whether or not a row of them is ever needed.
func (c *checker) visit(node any) {
	outer := len(c.ctes)
	switch n := node.(type) {
	case *sql.Query:
		c.with(n.With, n.Recursive)
	case *sql.Insert:
		c.with(n.With, n.Recursive)
		c.insert(n)
	case *sql.MultiInsert:
		c.with(n.With, false)
	case *sql.Update:
		c.with(n.With, n.Recursive)
		c.update(n)
	case *sql.Delete:
		c.with(n.With, n.Recursive)
		c.delete(n)
	case *sql.Merge:
		c.with(n.With, false)
		c.written(n.Target, mergePrivileges(n)...)
	case *sql.Select:
		c.noteStars(n)
	case *sql.Source:
		c.source(n)
	case *sql.Transform:
		c.deny("TRANSFORM runs a program")
	case *sql.Expr:
		if n.Kind == sql.Call {
			c.function(n.Name)
		}
	}
	c.children(reflect.ValueOf(node).Elem())
	c.ctes = c.ctes[:outer]
}

// children finds the nodes under a value by reflection, so that a clause which is added to the tree cannot be missed.
func (c *checker) children(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !value.IsNil() {
			c.visit(value.Interface())
		}
	case reflect.Struct:
		for i := range value.NumField() {
			c.children(value.Field(i))
		}
	case reflect.Slice:
		if element := value.Type().Elem(); element.Kind() != reflect.String && element != reflect.TypeFor[sql.CTE]() {
			for i := range value.Len() {
				c.children(value.Index(i))
			}
		}
	}
}

// with brings CTEs into scope one by one: in its own body, and in those before it, a name still means the table.
func (c *checker) with(ctes []sql.CTE, recursive bool) {
	if c.isTooMany(len(c.ctes) + len(ctes)) {
		return
	}
	for _, cte := range ctes {
		if !c.dialect.CaselessNames && c.audit.IsRespelled(cte.Name) {
			c.deny("%s is spelled in two ways, which may be a CTE and a table", cte.Name)
		}
		if recursive {
			c.ctes = append(c.ctes, cte.Name)
		}
		c.children(reflect.ValueOf(cte))
		c.ctes = append(c.ctes, cte.Name)
	}
}

func (c *checker) isTooMany(names int) bool {
	if names > maxNames {
		c.deny("the statement has more than %d CTEs or targets", maxNames)
	}
	return names > maxNames
}

func (c *checker) isCTE(name sql.Name) bool {
	return len(name) == 1 && slices.Contains(c.ctes, name[0])
}

func (c *checker) source(s *sql.Source) {
	switch {
	case s.Path != "":
		c.deny("the statement reads a path, which grants on tables do not cover")
	case s.Call != nil && s.Call.Kind == sql.Call && !s.LateralView && !slices.Contains(tableFunctions, strings.Join(s.Call.Name, ".")):
		c.deny("what the table function %s reads cannot be seen", strings.Join(s.Call.Name, "."))
	case len(s.Table) > 0:
		c.read = append(c.read, s.Span)
		if !c.isCTE(s.Table) && !slices.Contains(c.blind, s) {
			for _, right := range c.table(Read, s.Table, Select) {
				c.readings = append(c.readings, reading{right, s})
			}
			return
		}
	}
	if c.otherAliases[s.Alias] = true; len(s.Columns) > 0 {
		c.takeAll([]*sql.Source{s}, nil)
	}
}

func (c *checker) target(name sql.Name, privileges ...Privilege) {
	if c.isCTE(name) {
		c.deny("%s is both written and the name of a CTE", name[0])
	}
	c.table(Write, name, privileges...)
}

func (c *checker) written(s *sql.Source, privileges ...Privilege) {
	if s == nil || len(s.Table) == 0 {
		c.deny("the statement writes through something that is not a table")
		return
	}
	c.target(s.Table, privileges...)
}

func (c *checker) insert(n *sql.Insert) {
	c.read = append(c.read, n.Target.Span)
	switch {
	case n.Target.Path != "":
		c.deny("the statement writes a path, which grants on tables do not cover")
	case len(n.Target.Table) > 0:
		if c.target(n.Target.Table, Insert); n.Overwrite {
			c.target(n.Target.Table, Delete)
		}
		if len(n.OnConflict) > 0 || len(n.Returning) > 0 || n.Where != nil {
			c.table(Read, n.Target.Table, Select)
		}
	}
}

func mergePrivileges(n *sql.Merge) (privileges []Privilege) {
	for _, action := range n.Actions {
		switch {
		case action.Insert:
			privileges = append(privileges, Insert)
		case action.Star || len(action.Set) > 0:
			privileges = append(privileges, Update)
		default:
			privileges = append(privileges, Delete)
		}
	}
	return privileges
}

// update and delete read their target too, since a WHERE and the count of rows tell what is in it.
func (c *checker) update(n *sql.Update) {
	if c.isTooMany(len(n.Tables)) {
		return
	}
	for _, table := range n.Tables {
		c.written(table, Update)
		c.aliased(table.Table, n.From, Update)
	}
}

func (c *checker) delete(n *sql.Delete) {
	if c.isTooMany(len(n.Targets)) {
		return
	}
	if len(n.Targets) == 0 && len(n.From) > 0 {
		c.written(n.From[0], Delete)
		if len(n.From) == 1 && n.Where == nil && len(n.Returning) == 0 && len(n.OrderBy) == 0 {
			c.blind = append(c.blind, n.From[0])
		}
	}
	for _, name := range n.Targets {
		if !c.aliased(name, n.From, Delete) {
			c.target(name, Delete)
		}
	}
}

// aliased notes as written the entries of a FROM that a target may mean, and reports whether there are any.
func (c *checker) aliased(name sql.Name, from []*sql.Source, privilege Privilege) (found bool) {
	for _, s := range from {
		if len(name) == 1 && (s.Alias == name[0] || len(s.Table) > 0 && s.Table[len(s.Table)-1] == name[0]) {
			c.written(s, privilege)
			found = true
		}
		found = c.aliased(name, s.Group, privilege) || found
	}
	return found
}
