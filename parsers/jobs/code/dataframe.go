package code

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// unchanged lists the methods that give the same columns. Names are in lower case and without underscores, which is
// all that tells Snowpark's from Spark's.
var unchanged = strings.Fields(`cache persist unpersist checkpoint localcheckpoint repartition repartitionbyrange coalesce limit sample hint
	withwatermark observe offset cacheresult copy resetindex fromdf resolvechoice result todataframe topandas`)

func plainName(method string) string { return strings.ToLower(strings.ReplaceAll(method, "_", "")) }

// unboundMethod follows a method that is given its frame, as reduce(DataFrame.union, frames) does.
func (r *reader) unboundMethod(c *call) value {
	if f, isFrame := c.Arg(0).(*frame); isFrame && c.Parent() != nil && c.Parent().Name == "DataFrame" && !c.Parent().Called {
		return r.frameMethod(f, &call{Name: c.Name, On: f, Args: c.Args[1:], Named: c.Named, Called: true, At: c.At})
	}
	return nil
}

// frameMethod follows a method of a DataFrame, or gives nil.
func (r *reader) frameMethod(f *frame, c *call) value {
	name := plainName(c.Name)
	if f.isPandas {
		return r.pandasMethod(f, c)
	}
	if !c.Called && !r.Language().BareCalls && c.Name != "[]" {
		return nil
	}
	s := &step{reader: r, of: f, at: c.At}
	switch {
	case is(name, "topandas", "todataframe"):
		rows := s.project("*")
		rows.isPandas = true
		return rows
	case slices.Contains(unchanged, name), name == "todf" && len(c.Args) == 0:
		return f
	case f.isGrouped:
		return s.aggregate(name, c)
	}
	return cmp.Or(s.projection(name, c), s.selection(name, c), s.combination(name, c), s.action(name, c))
}

// A step makes the next frame of one.
type step struct {
	*reader
	of       *frame
	at       eval.Origin
	needs    []*frame // beside those of its FROM
	untraced bool
	named    []string // the columns that have been met
	depth    int
}

func (s *step) frameOf(query string) *frame {
	f := s.newFrame(s.of.client, s.at, eval.Written(query, s.at), slices.Concat(s.of.uses, s.needs)...)
	s.of.isRead = true
	f.aliases, f.isPandas, f.untraced = s.of.aliases, s.of.isPandas, f.untraced || s.untraced || s.of.untraced
	return f
}

func (s *step) project(items string, tail ...string) *frame {
	return s.frameOf(strings.Join(append([]string{"SELECT " + items + " FROM " + s.of.from + s.of.where}, tail...), " "))
}

// continuing gives the frame whose rows are those of some clauses.
func (s *step) continuing(next clauses) *frame {
	f := s.frameOf("SELECT * FROM " + next.from + next.where)
	next.uses, next.visible = f.needs, maps.Clone(next.visible)
	if f.clauses = next; !next.isJoin {
		f.visible[f] = s.of.visible[s.of]
	}
	return f
}

func (s *step) projection(name string, c *call) value {
	switch name {
	case "select", "selectfields":
		return s.project(itemList(s.columns(c.Args...)))
	case "selectexpr":
		var items []string
		for _, arg := range s.list(c.Args...) {
			items = append(items, s.expression(s.text(arg)))
		}
		return s.project(strings.Join(items, ", "))
	case "withcolumn":
		return s.replacing([]value{c.Arg(0, "colName")}, []value{c.Arg(1, "col")})
	case "withcolumns":
		if entries := s.Entries(c.Arg(0)); entries != nil {
			return s.replacing(entries.Keys, entries.Values)
		} else if names, values := s.list(c.Arg(0)), s.list(c.Arg(1)); len(names) == len(values) {
			return s.replacing(names, values)
		}
	case "withcolumnrenamed", "withcolumnsrenamed", "rename", "renamefield":
		if entries := s.Entries(c.Arg(0)); entries != nil {
			return s.renaming(entries.Keys, entries.Values)
		}
		return s.renaming([]value{c.Arg(0, "existing")}, []value{c.Arg(1, "new")})
	case "drop", "dropfields":
		return s.dropping(s.columns(c.Args...))
	case "todf":
		var names []string
		for _, own := range s.list(c.Args...) {
			names = append(names, quote(s.text(own)))
		}
		s.needs = append(s.needs, s.of)
		return s.frameOf("SELECT * FROM " + s.of.name + " AS named (" + strings.Join(names, ", ") + ")")
	case "groupby", "rollup", "cube":
		next := s.of.clauses
		next.keys, next.isGrouped = s.columns(c.Args...), true
		grouped := s.continuing(next)
		grouped.isSpare = true
		return grouped
	case "agg":
		return s.aggregate(name, c)
	case "fillna", "replace":
		return s.of
	}
	return nil
}

func (s *step) replacing(names, values []value) value {
	var items []string
	for i, name := range names {
		if own := s.Text(name); !own.Known() { // in a loop over the frame's own columns
			if !s.mentionsOnly(values[i], own.Text) {
				s.untraced = true
			}
			continue
		}
		items = append(items, s.column(values[i], asLiteral).text+" AS "+quote(s.text(name)))
	}
	if items == nil {
		return s.project("*")
	}
	return s.project("* REPLACE (" + strings.Join(items, ", ") + ")")
}

// mentionsOnly reports whether a value is made of one column alone, whose name is not known.
func (s *step) mentionsOnly(v value, name string) bool {
	own := &step{reader: s.reader, of: s.of, at: s.at}
	own.column(v, asLiteral)
	return len(own.named) > 0 && !slices.ContainsFunc(own.named, func(other string) bool { return other != name })
}

func (s *step) renaming(from, to []value) value {
	var items []string
	for i := range from {
		if old := s.column(from[i], asName); strings.Contains(old.name+s.text(to[i]), "${") {
			s.untraced = true
		} else {
			items = append(items, quote(old.name)+" AS "+quote(s.text(to[i])))
		}
	}
	if items == nil {
		return s.project("*")
	}
	return s.project("* RENAME (" + strings.Join(items, ", ") + ")")
}

// dropping leaves out columns by name, or those of one side of a join.
func (s *step) dropping(columns []column) value {
	except := func(qualifier string) string {
		var names []string
		for _, c := range columns {
			if c.name != "" && !strings.Contains(c.name, "${") && (c.qualifier == qualifier || c.qualifier == "" || !s.of.isJoin) {
				names = append(names, quote(c.name))
			}
		}
		if names == nil {
			return "*"
		}
		return "* EXCEPT (" + strings.Join(names, ", ") + ")"
	}
	if !s.of.isJoin || strings.Contains(s.of.from, " USING (") || !slices.ContainsFunc(columns, func(c column) bool { return c.qualifier != "" }) {
		return s.project(except(""))
	}
	var items []string
	for _, qualifier := range s.of.sides {
		items = append(items, qualifier+"."+except(qualifier))
	}
	return s.project(strings.Join(items, ", "))
}

func (s *step) selection(name string, c *call) value {
	next := s.of.clauses
	switch name {
	case "filter", "where", "[]":
		test := c.Arg(0, "condition")
		if _, isFunction := test.(*program.Function); isFunction {
			s.untraced = true
			return s.project("*")
		} else if _, isList := s.Items(test); isList {
			return s.project(itemList(s.columns(test)))
		} else if name == "[]" && !s.isColumn(test) {
			return nil
		}
		if next.where == "" {
			next.where = " WHERE (" + s.column(test, asSQL).text + ")"
		} else {
			next.where += " AND (" + s.column(test, asSQL).text + ")"
		}
		if len(next.where) > maxClause {
			return s.frameOf("SELECT * FROM " + next.from + next.where)
		}
		return s.continuing(next)
	case "distinct":
		return s.project("DISTINCT *")
	case "dropduplicates", "dropna":
		if keys := s.columns(cmp.Or(c.Arg(-1, "subset"), value(s.NewList(c.Args...)))); len(keys) > 0 && name == "dropduplicates" {
			return s.project("*", "QUALIFY row_number() OVER (PARTITION BY "+keyList(keys)+") = 1")
		} else if keys = s.columns(c.Arg(2, "subset")); len(keys) > 0 {
			return s.project("*", "QUALIFY coalesce("+keyList(keys)+") IS NOT NULL")
		}
		return s.of
	case "orderby", "sort", "sortwithinpartitions":
		if keys := s.columns(c.Args...); len(keys) > 0 {
			return s.project("*", "ORDER BY "+keyList(keys))
		}
		return s.of
	case "alias", "as":
		if alias := strings.ToLower(s.text(c.Arg(0))); s.IsText(c.Arg(0)) {
			s.needs = append(s.needs, s.of)
			f := s.continuing(clauses{from: s.of.name + " AS " + quote(alias), visible: map[*frame]string{s.of: quote(alias)}})
			f.uses, f.visible[f], f.aliases = []*frame{s.of}, quote(alias), map[string]*frame{alias: s.of}
			return f
		}
		return s.of
	}
	return nil
}

// maxClause keeps a long chain of filters or joins from repeating itself at every step.
const maxClause = 4000

func (s *step) aggregate(name string, c *call) value {
	items := slices.Clone(s.of.keys)
	switch {
	case name == "count":
		items = append(items, column{text: "count(*)", alias: "count"})
	case is(name, "sum", "avg", "mean", "min", "max"):
		for _, own := range s.columns(c.Args...) {
			items = append(items, column{text: name + "(" + own.text + ")"})
		}
		s.untraced = len(c.Args) == 0
	case name != "agg":
		s.columns(c.Args...) // such as pivot, whose columns only the data tells
		return nil
	}
	for _, arg := range c.Args {
		if entries := s.Entries(arg); entries != nil && name == "agg" {
			for i, key := range entries.Keys {
				items = append(items, column{text: s.text(entries.Values[i]) + "(" + s.column(key, asName).text + ")"})
			}
		} else if pair, _ := s.Items(arg); len(pair) == 2 && s.IsText(pair[1]) && name == "agg" {
			items = append(items, column{text: s.text(pair[1]) + "(" + s.column(pair[0], asName).text + ")"})
		} else if name == "agg" {
			items = append(items, s.columns(arg)...)
		}
	}
	if len(s.of.keys) == 0 {
		return s.project(itemList(items))
	}
	return s.project(itemList(items), "GROUP BY "+keyList(s.of.keys))
}

var setOperations = map[string]string{
	"union": "UNION ALL", "unionall": "UNION ALL", "unionbyname": "UNION ALL BY NAME", "unionallbyname": "UNION ALL BY NAME",
	"intersect": "INTERSECT", "intersectall": "INTERSECT", "except": "EXCEPT", "exceptall": "EXCEPT", "subtract": "EXCEPT", "minus": "EXCEPT",
}

func (s *step) combination(name string, c *call) value {
	operation := setOperations[name]
	if operation == "" && name != "join" && name != "crossjoin" || len(c.Args)+len(c.Named) == 0 {
		return nil
	}
	given := c.Arg(0, "other", "right")
	if hinted, ok := given.(*call); ok && hinted.Name == "broadcast" {
		given = hinted.Arg(0)
	}
	other := s.asFrame(given, c.At)
	if other == nil {
		return nil
	}
	if operation != "" {
		s.needs = []*frame{s.of, other}
		return s.frameOf("SELECT * FROM " + s.of.name + " " + operation + " SELECT * FROM " + other.name)
	}
	return s.join(other, c.Arg(1, "on", "joinExprs", "usingColumns"), plainName(s.text(c.Arg(2, "how", "joinType", "join_type"))))
}

var joinKinds = map[string]string{
	"left": "LEFT ", "leftouter": "LEFT ", "right": "RIGHT ", "rightouter": "RIGHT ", "outer": "FULL ", "full": "FULL ", "fullouter": "FULL ",
	"semi": "LEFT SEMI ", "leftsemi": "LEFT SEMI ", "anti": "LEFT ANTI ", "leftanti": "LEFT ANTI ",
}

func (s *step) join(other *frame, on value, kind string) *frame {
	left := s.of.clauses
	if len(left.from) > maxClause {
		left = clauses{from: s.of.name, visible: map[*frame]string{s.of: s.of.name}, uses: []*frame{s.of}}
	}
	next := clauses{where: left.where, isJoin: true, visible: maps.Clone(left.visible), aliases: map[string]*frame{}, sides: slices.Clone(left.sides)}
	if next.sides == nil {
		next.sides = []string{left.visible[s.of]}
	}
	if left.where != "" { // its bare names are those of the left side alone
		qualifier := cmp.Or(left.visible[s.of], s.of.name)
		left.from, next.where, next.sides = s.of.name+" AS "+qualifier, "", []string{qualifier}
		for f := range next.visible {
			next.visible[f] = qualifier
		}
		if left.uses, next.visible[s.of] = []*frame{s.of}, qualifier; left.isJoin {
			next.visible = map[*frame]string{s.of: qualifier}
		}
	}
	qualifier := cmp.Or(other.visible[other], other.name)
	if slices.Contains(next.sides, qualifier) {
		qualifier = other.name + "_" + strconv.Itoa(len(next.sides))
	}
	for f := range other.visible {
		if !other.isJoin && next.visible[f] == "" {
			next.visible[f] = qualifier
		}
	}
	maps.Copy(next.aliases, s.of.aliases)
	maps.Copy(next.aliases, other.aliases)
	next.visible[other], next.from = cmp.Or(next.visible[other], qualifier), left.from+" "+joinKinds[kind]+"JOIN "+other.name
	if qualifier != other.name {
		next.from += " AS " + qualifier
	}
	if !strings.Contains(joinKinds[kind], "SEMI") && !strings.Contains(joinKinds[kind], "ANTI") {
		next.sides = append(next.sides, qualifier)
	}
	joined := &step{reader: s.reader, at: s.at, of: &frame{client: s.of.client, isPandas: s.of.isPandas, untraced: s.of.untraced, clauses: next}}
	joined.of.uses, s.of.isRead = append(slices.Clip(left.uses), other), true
	if keys := s.list(on); len(keys) > 0 && s.IsText(keys[0]) {
		next.from += " USING (" + keyList(joined.columns(keys...)) + ")"
	} else if len(keys) > 0 {
		next.from += " ON " + strings.ReplaceAll(keyListBy(joined.columns(keys...), " AND "), "\n", " ")
	}
	return joined.continuing(next)
}

func (s *step) action(name string, c *call) value {
	switch name {
	case "createorreplacetempview", "createtempview", "registertemptable", "createglobaltempview", "createorreplaceglobaltempview":
		s.createView(s.of, s.text(c.Arg(0, "name")), c.At)
	case "transform":
		return s.Invoke(c.Arg(0, "func"), &call{Args: append([]value{s.of}, c.Args[min(1, len(c.Args)):]...), Named: c.Named, Called: true, At: c.At})
	case "executeinsert", "insertinto":
		s.save(s.of, s.of.client.table(s.text(c.Arg(0))), byPosition, c.At)
	case "printschema", "explain":
	default:
		return nil
	}
	return program.None{}
}
