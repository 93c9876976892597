package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A column is an expression of a DataFrame's library, as SQL.
type column struct {
	text      string
	alias     string
	aliases   []string // of a function that gives several
	name      string   // if it is one column
	qualifier string
}

// A reading says what a string means where it stands.
type reading uint8

const (
	asLiteral reading = iota
	asName
	asSQL
)

func itemList(columns []column) string {
	items := make([]string, len(columns))
	for i, c := range columns {
		switch items[i] = c.text; {
		case len(c.aliases) > 1:
			items[i] += " AS (" + strings.Join(c.aliases, ", ") + ")"
		case c.alias != "":
			items[i] += " AS " + quote(c.alias)
		case c.name != "" && strings.HasPrefix(c.text, "("), c.name != "" && strings.HasPrefix(c.text, "CAST("):
			items[i] += " AS " + quote(c.name)
		}
	}
	return cmp.Or(strings.Join(items, ", "), "1")
}

func keyList(columns []column) string { return keyListBy(columns, ", ") }

func keyListBy(columns []column, separator string) string {
	keys := make([]string, len(columns))
	for i, c := range columns {
		keys[i] = c.text
	}
	return strings.Join(keys, separator)
}

// columns reads each of some arguments, or of the lists among them, as a column.
func (s *step) columns(args ...value) (columns []column) {
	for _, arg := range s.list(args...) {
		columns = append(columns, s.column(arg, asName))
	}
	return columns
}

func (s *step) column(v value, text reading) column {
	s.Spend(1)
	switch own := v.(type) {
	case nil, program.None:
		return column{text: "NULL"}
	case int, float64, bool:
		return column{text: s.text(v)}
	case *call:
		if s.depth++; s.depth < program.MaxDepth/4 && s.isColumn(own) {
			defer func() { s.depth-- }()
			return s.computed(own)
		}
		s.depth--
	}
	if items, isList := s.Items(v); isList {
		return column{text: "array(" + s.operands(items, text, ", ") + ")"}
	}
	own := s.Text(v)
	if carried := s.Carried(v); len(carried) > 0 || text != asLiteral && own.Whole {
		return s.fetched(carried, own.Text)
	}
	switch text {
	case asName:
		return s.reference(own.Text)
	case asSQL:
		return column{text: s.expression(own.Text)}
	}
	return column{text: "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", " ").Replace(own.Text) + "'"}
}

// fetched gives a value that the program has taken from some rows, or a column whose name is not known.
func (s *step) fetched(from []program.Data, name string) column {
	s.named = append(s.named, name)
	isOwnColumn := len(from) == 1 && (from[0] == s.of || strings.HasPrefix(name, "${columns"))
	if s.untraced = true; len(from) == 0 || isOwnColumn {
		return column{text: "NULL", name: name}
	}
	rows := s.reader.untraced(from, s.at)
	s.needs = append(s.needs, rows)
	return column{text: "(SELECT 1 FROM " + rows.name + ")"}
}

// isColumn tells an expression over rows from any other unknown value.
func (r *reader) isColumn(v value) bool {
	c, _ := v.(*call)
	for depth := 0; c != nil && depth < program.MaxDepth; c, depth = c.Parent(), depth+1 {
		r.Spend(1)
		if _, ofFrame := c.On.(*frame); ofFrame {
			return !c.Called && !is(c.Name, "columns", "rdd", "schema", "dtypes", "count", "first", "head", "collect") || is(c.Name, "()", "col", "apply")
		}
		if c.Called && c.Parent() != nil && is(c.Parent().Name, "functions", "F", "Expressions") || c.Name == userFunction {
			return true
		}
		if c.Called && c.On == nil && (is(c.Name, "$", "col", "column", "lit", "when", "expr", "udf", "pandas_udf", "callUDF", "desc", "asc", "typedLit", "create_map") ||
			r.Language().Declares && engine.Spark.Functions.Has(snakeCase(c.Name)) || r.wildFunctions && engine.Spark.Functions.Has(snakeCase(c.Name))) {
			return true
		}
		if isOperator(c.Name) && len(c.Args) == 1 && r.isColumn(c.Args[0]) {
			return true
		}
	}
	return false
}

const userFunction = "user function"

// columnOperation keeps an operator on columns from being taken for one on strings.
func (r *reader) columnOperation(c *call) value {
	if len(c.Args) == 1 && (r.isColumn(c.On) || r.isColumn(c.Args[0])) && (c.Name != "%" || !r.IsText(c.On)) {
		if _, isList := r.Items(c.On); !isList {
			c.Carries = r.Carried(c.On, c.Args[0])
			return c
		}
	}
	return nil
}

var capital = lazy.Regexp(`([a-z])([A-Z])`)

func snakeCase(name string) string {
	if name = strings.ToLower(capital().ReplaceAllString(name, "${1}_$2")); strings.HasSuffix(name, "_distinct") && name != "array_distinct" {
		return strings.TrimSuffix(name, "_distinct")
	}
	return name
}

// reference reads a column's name, which may start with an alias and go on into fields.
func (s *step) reference(name string) column {
	parts := sql.ParseName(name)
	if s.named = append(s.named, name); len(parts) == 0 {
		return column{text: "NULL"}
	}
	if f := s.of.aliases[parts[0]]; f != nil && len(parts) > 1 {
		return s.columnOf(f, parts[1:], quote(parts[0]))
	}
	return s.columnOf(s.of, parts, "")
}

// columnOf names a column of any frame behind the one at hand.
func (s *step) columnOf(f *frame, parts []string, alias string) column {
	c := column{name: parts[len(parts)-1]}
	for _, part := range parts {
		if part != "*" {
			part = quote(part)
		}
		c.text = graph.JoinFields(c.text, part)
	}
	qualifier := s.of.visible[f]
	if alias != "" && slices.Contains(slices.Collect(maps.Values(s.of.visible)), alias) {
		qualifier = alias
	}
	switch {
	case f == s.of || qualifier != "" && !s.of.isJoin:
	case qualifier != "":
		c.text, c.qualifier = qualifier+"."+c.text, qualifier
	case c.name == "*":
		s.untraced = true
	default: // its rows are behind these already, so only the value is added
		s.needs = append(s.needs, f)
		c.text = "(SELECT " + c.text + " FROM " + f.name + ")"
	}
	return c
}

var qualifiedName = lazy.Regexp(`'[^']*'|\b(\w+)\.(\w+)\b`)

// expression gives SQL of the program's own, with the aliases that a CTE has hidden led to their frames.
func (s *step) expression(text string) string {
	if strings.Contains(text, "--") {
		text += "\n"
	}
	if len(s.of.aliases) == 0 {
		return text
	}
	return qualifiedName().ReplaceAllStringFunc(text, func(name string) string {
		if alias, _, _ := strings.Cut(name, "."); s.of.aliases[strings.ToLower(alias)] != nil {
			return s.reference(name).text
		}
		return name
	})
}

func (s *step) operands(args []value, text reading, separator string) string {
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = s.column(arg, text).text
	}
	return strings.Join(parts, separator)
}

var operators = map[string]string{
	"==": "=", "===": "=", "equalTo": "=", "eqNullSafe": "<=>", "=!=": "<>", "!==": "<>", "!=": "<>", "notEqual": "<>", "&": "AND", "&&": "AND", "and": "AND",
	"|": "OR", "||": "OR", "or": "OR", "gt": ">", "lt": "<", "geq": ">=", "leq": "<=", "plus": "+", "minus": "-", "multiply": "*", "divide": "/",
	"mod": "%", "**": "*", "//": "/", "like": "LIKE", "ilike": "LIKE", "rlike": "RLIKE", "contains": "LIKE", "startswith": "LIKE", "startsWith": "LIKE",
	"endswith": "LIKE", "endsWith": "LIKE", "is": "=", "is not": "<>",
}

// computed writes a call as SQL.
func (s *step) computed(c *call) column {
	if f, ok := c.On.(*frame); ok {
		name := c.Name
		if c.Called || c.Name == "[]" {
			if !s.IsText(c.Arg(0)) || s.Text(c.Arg(0)).Whole {
				return s.fetched(s.Carried(f), s.text(c.Arg(0)))
			}
			name = s.text(c.Arg(0))
		}
		s.named = append(s.named, name)
		parts := sql.ParseName(name)
		if len(parts) == 0 {
			parts = sql.Name{""}
		}
		return s.columnOf(f, parts, "")
	}
	if operator := operators[c.Name]; len(c.Args) == 1 && (isOperator(c.Name) || operator != "" && s.isColumn(c.On)) {
		return column{text: "(" + s.operands([]value{c.On, c.Args[0]}, asLiteral, " "+cmp.Or(operator, c.Name)+" ") + ")"}
	}
	if s.isColumn(c.On) && c.Name != "()" {
		return s.method(c)
	}
	return s.function(c)
}

func (s *step) method(c *call) column {
	if is(c.Name, "when", "otherwise") {
		return column{text: "CASE" + s.branches(c) + " END"}
	}
	own := s.column(c.On, asLiteral)
	switch name := plainName(c.Name); name {
	case "alias", "as", "name":
		for _, alias := range s.list(c.Args...) {
			own.alias, own.aliases = s.text(alias), append(own.aliases, quote(s.text(alias)))
		}
		if strings.Contains(own.alias, "${") {
			s.untraced = true
		}
		return own
	case "cast", "astype", "trycast":
		return column{text: "CAST(" + own.text + " AS " + s.typeName(c.Arg(0)) + ")", name: own.name}
	case "desc", "asc", "descnullslast", "descnullsfirst", "ascnullslast", "ascnullsfirst":
		return own
	case "isnull", "isnan":
		return column{text: "(" + own.text + " IS NULL)"}
	case "isnotnull":
		return column{text: "(" + own.text + " IS NOT NULL)"}
	case "~", "not", "unary!":
		return column{text: "(NOT " + own.text + ")"}
	case "-":
		return column{text: "(-" + own.text + ")"}
	case "isin", "between", "isincollection":
		return column{text: "(" + own.text + " IN (" + cmp.Or(s.operands(s.list(c.Args...), asLiteral, ", "), "NULL") + "))"}
	case "over":
		return column{text: own.text + " OVER (" + s.window(c.Arg(0)) + ")"}
	case "getitem", "getfield", "[]", "apply":
		return column{text: own.text + "[" + s.column(c.Arg(0), asLiteral).text + "]"}
	default:
		if !c.Called {
			return column{text: own.text + "." + quote(c.Name), name: c.Name}
		}
		return column{text: quote(snakeCase(c.Name)) + "(" + s.operands(append([]value{c.On}, c.Args...), asLiteral, ", ") + ")"}
	}
}

func (s *step) typeName(v value) string {
	name := s.text(v)
	if c, ok := v.(*call); ok {
		name = strings.TrimSuffix(c.Name, "Type")
	}
	return cmp.Or(strings.ToLower(name[:program.WordEnd(name, 0, "")]), "string")
}

func (s *step) branches(c *call) string {
	before := ""
	if parent := c.Parent(); parent != nil && parent.Name == "when" && parent.Called {
		before = s.branches(parent)
	}
	if c.Name == "otherwise" {
		return cmp.Or(before, " WHEN true THEN "+s.column(c.On, asLiteral).text) + " ELSE " + s.column(c.Arg(0), asLiteral).text
	}
	return before + " WHEN " + s.column(c.Arg(0, "condition"), asSQL).text + " THEN " + s.column(c.Arg(1, "value"), asLiteral).text
}

func (s *step) window(v value) string {
	c, _ := v.(*call)
	var clauses []string
	for _, part := range [...]struct{ method, clause string }{{"partitionby", "PARTITION BY "}, {"orderby", "ORDER BY "}} {
		for at := c; at != nil; at = at.Parent() {
			if keys := at.Args; plainName(at.Name) == part.method && len(s.list(keys...)) > 0 {
				clauses = append(clauses, part.clause+keyList(s.columns(keys...)))
				break
			}
		}
	}
	return strings.Join(clauses, " ")
}

// Most functions take a string for a column's name only in the first place. These take it so everywhere, or everywhere else.
var (
	takeNames = strings.Fields(`array array_contains_any array_except array_intersect array_union arrays_overlap arrays_zip atan2 coalesce concat corr count
		covar_pop covar_samp date_diff datediff greatest grouping_id hash hypot ifnull least levenshtein make_date map map_concat map_from_arrays max_by min_by
		months_between nanvl nullif nvl nvl2 pow power struct xxhash64`)
	takeLiteralFirst = strings.Fields(`concat_ws date_trunc format_string locate`)
)

func (s *step) function(c *call) column {
	name := snakeCase(c.Name)
	args := s.list(c.Args...)
	for _, arg := range c.Named {
		if is(arg.Name, "col", "str", "date", "timestamp", "column", "start", "end") {
			args = append(args, arg.Value)
		}
	}
	text := func(position int) reading {
		if position == 0 != slices.Contains(takeLiteralFirst, name) || slices.Contains(takeNames, name) {
			return asName
		}
		return asLiteral
	}
	switch name {
	case "$", "col", "column", "desc", "asc", "desc_nulls_last", "asc_nulls_last", "desc_nulls_first", "asc_nulls_first":
		return s.column(c.Arg(0, "col"), asName)
	case "lit", "typed_lit":
		return column{text: s.column(c.Arg(0), asLiteral).text}
	case "expr", "sql_expr":
		return s.column(c.Arg(0), asSQL)
	case "when":
		return column{text: "CASE" + s.branches(c) + " END"}
	case "create_map":
		name = "map"
	case "()":
		name, text = s.userFunctionName(c.Parent()), func(int) reading { return asName }
	case "call_udf", "call_function":
		name, args, text = s.text(c.Arg(0)), args[min(1, len(args)):], func(int) reading { return asName }
	}
	var parts []string
	for i, arg := range args {
		if lambda, ok := arg.(*program.Function); ok {
			element := &call{Name: "expr", Args: []value{program.String("NULL")}, Called: true}
			arg = s.Guess(lambda, nil, element, element)
		}
		if own := s.column(arg, text(i)); name == "struct" {
			parts = append(parts, itemList([]column{own}))
		} else {
			parts = append(parts, own.text)
		}
	}
	if program.WordEnd(name, 0, "") < len(name) || name == "" {
		name = "udf"
	}
	return column{text: name + "(" + strings.Join(parts, ", ") + ")"}
}

func (s *step) userFunctionName(made *call) string {
	if made == nil {
		return ""
	}
	if f, ok := made.Arg(0, "f").(*program.Function); ok && f.Name() != "" {
		return f.Name()
	}
	return made.Label
}
