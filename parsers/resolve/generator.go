package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// isGenerator reports whether a function in a select list makes rows of its own columns.
func isGenerator(name sql.Name) bool {
	if len(name) != 1 {
		return false
	}
	switch strings.TrimSuffix(name[0], "_outer") {
	case "explode", "posexplode", "inline", "stack", "json_tuple", "parse_url_tuple":
		return true
	}
	return false
}

// generate traces a function that makes rows out of values, and gives its columns under names, if there are any.
func (t *tracer) generate(sc *scope, e *sql.Expr, names []string, alias string) []column {
	if e.Kind != sql.Call {
		return t.repeat(t.value(sc, e), names)
	}
	name := strings.TrimSuffix(t.noteFunction(e.Name), "_outer")
	args := t.columns.Make(len(e.Args))
	for i, arg := range e.Args {
		args[i] = t.value(sc, arg)
	}
	u := use{kind: transformation, span: e.Span}
	if len(names) == 0 {
		names = t.generatedNames(name, e.Args, args, alias)
	}
	feeds := t.feeds(sc, name, e.Args, args, len(names))
	columns := t.columns.Make(len(names))
	for i := range columns {
		from := feeds(i)
		columns[i] = t.blend(names[i], t.generatedUse(name, e, from, i, len(names), u), from...)
		columns[i].formula = generatedFormula(columns[i].formula, name, i)
	}
	return columns
}

// generatedUse tells where an output is an element of its argument, or a field of one.
func (t *tracer) generatedUse(name string, e *sql.Expr, from []column, output, width int, u use) use {
	whole := use{span: u.span}.keeping(transformation)
	switch {
	case name == "json_tuple" && len(e.Args) == width+1 && e.Args[output+1].Kind == sql.String && e.Args[output+1].Text != "":
		return t.wanting(whole, e.Args[output+1].Text)
	case len(e.Args) != 1 || len(from) != 1 || isCall(e.Args[0], "map") || name == "inline" && literalStructs(e.Args[0], width) != nil:
	case name == "inline" || name == "unnest" && width > 1:
		if fields := t.fieldsOf(from[0]); len(fields) == width && !slices.Equal(t.elementsOf(from[0]), mapElements) {
			return t.wanting(whole, fields[output])
		}
	case name == "posexplode" && width == 2 && output == 1,
		width == 1 && (name == "explode" || name == "arrayjoin" || strings.HasSuffix(name, "_array_elements")),
		width == 1 && name == "unnest" && len(t.elementsOf(from[0])) != 1:
		return whole
	}
	return u
}

func (t *tracer) repeat(c column, names []string) []column {
	columns := t.columns.Make(len(names))
	for i, name := range names {
		columns[i] = c.as(name)
	}
	return columns
}

// feeds says which arguments make each of a function's outputs. Unless more is known, all make all.
func (t *tracer) feeds(sc *scope, name string, exprs []*sql.Expr, args []column, width int) func(output int) []column {
	switch {
	case name == "stack" && len(args) > 1:
		return func(output int) (from []column) {
			for i := 1 + output; i < len(args); i += width {
				from = append(from, args[i])
			}
			return from
		}
	case name == "trans_cols" && len(args) > 1 && exprs[0].Kind == sql.Integer:
		// The outputs are a row's number, the keys, and the stacked columns.
		keys, _ := strconv.Atoi(exprs[0].Text)
		return func(output int) (from []column) {
			for i := output; i < len(args) && output > 0; i += width - 1 - keys {
				if from = append(from, args[i]); output <= keys {
					break
				}
			}
			return from
		}
	case name == "trans_array" && len(args) == width+2:
		return func(output int) []column { return args[output+2 : output+3] }
	case (name == "json_tuple" || name == "parse_url_tuple") && len(args) == width+1:
		return func(output int) []column { return []column{args[0], args[output+1]} }
	case name == "unnest" && len(args) > 1:
		if owners := t.unnestOwners(args, width); owners != nil {
			return func(output int) []column { return args[owners[output] : owners[output]+1] }
		}
	case (name == "explode" || name == "unnest") && width == 2 && len(exprs) == 1 && isCall(exprs[0], "map") && len(exprs[0].Args)%2 == 0:
		return func(output int) (from []column) {
			for i := output; i < len(exprs[0].Args); i += 2 {
				from = append(from, t.value(sc, exprs[0].Args[i]))
			}
			return from
		}
	case name == "inline" && len(exprs) == 1:
		if fields := literalStructs(exprs[0], width); fields != nil {
			return func(output int) (from []column) {
				for _, row := range fields {
					from = append(from, t.value(sc, row[output]))
				}
				return from
			}
		}
	}
	return func(int) []column { return args }
}

// unnestOwners gives the argument behind each output of UNNEST(a, b), or nil if their widths are not known.
func (t *tracer) unnestOwners(args []column, width int) (owners []int) {
	for i, arg := range args {
		n := 1
		if width > len(args) {
			n = max(n, len(t.elementsOf(arg)))
		}
		owners = append(owners, slices.Repeat([]int{i}, n)...)
	}
	if len(owners) != width {
		return nil
	}
	return owners
}

// literalStructs gives the fields of array(struct(a, b), struct(c, d)), or nil for anything else.
func literalStructs(array *sql.Expr, width int) (rows [][]*sql.Expr) {
	if !isCall(array, "array") {
		return nil
	}
	for _, element := range array.Args {
		switch {
		case (isCall(element, "struct") || element.Kind == sql.Row) && len(element.Args) == width:
			rows = append(rows, element.Args)
		case isCall(element, "named_struct") && len(element.Args) == 2*width:
			var row []*sql.Expr
			for i := 1; i < len(element.Args); i += 2 {
				row = append(row, element.Args[i])
			}
			rows = append(rows, row)
		default:
			return nil
		}
	}
	return rows
}

func isCall(e *sql.Expr, name string) bool {
	return e.Kind == sql.Call && len(e.Name) == 1 && e.Name[0] == name
}

// seemsMap judges an exploded value of unknown type by its making, or else by the outputs that the statement names.
func (t *tracer) seemsMap(e *sql.Expr) bool {
	if isCall(e, "map") || isCall(e, "str_to_map") {
		return true
	}
	if isCall(e, "array") || isCall(e, "split") {
		return false
	}
	t.spend(len(t.parsed.Text) / 16)
	namesEntry := false
	for token := range sql.Tokens(t.parsed.Text, t.dialect) {
		if token.Kind != sql.WordToken && token.Kind != sql.QuotedToken {
			continue
		}
		switch strings.ToLower(strings.Trim(token.Text, "`")) {
		case "col", "val":
			return false
		case "key", "value":
			namesEntry = true
		}
	}
	return namesEntry
}

// generatedNames gives the names that a function's outputs have when the query gives none.
func (t *tracer) generatedNames(name string, exprs []*sql.Expr, args []column, alias string) []string {
	var elements []string
	if len(args) == 1 {
		elements = t.elementsOf(args[0])
	}
	numbered := func(prefix string, n int) (names []string) {
		t.spend(max(n, 0))
		for i := range n {
			names = append(names, prefix+strconv.Itoa(i))
		}
		return names
	}
	switch name {
	case "explode", "posexplode":
		names := []string{"col"}
		if slices.Equal(elements, mapElements) || len(args) == 1 && t.typeOf(args[0]) == "" && t.seemsMap(exprs[0]) {
			names = mapElements
		} else if name == "posexplode" && !t.dialect.ElementIsCol {
			names = []string{"val"}
		}
		if name == "posexplode" {
			return append([]string{"pos"}, names...)
		}
		return names
	case "json_tuple", "parse_url_tuple":
		return numbered("c", len(args)-1)
	case "stack":
		if len(exprs) > 1 {
			if rows, err := strconv.Atoi(exprs[0].Text); err == nil && rows > 0 {
				return numbered("col", (len(args)-2)/rows+1)
			}
		}
	case "range":
		return []string{"id"}
	case "json_each", "jsonb_each", "json_each_text", "jsonb_each_text", "each":
		return mapElements
	case "json_array_elements", "jsonb_array_elements", "json_array_elements_text", "jsonb_array_elements_text":
		return []string{"value"}
	case "json_object_keys", "jsonb_object_keys", "regexp_matches", "generate_series", "generate_subscripts", "regexp_split_to_table", "string_to_table":
		return []string{cmp.Or(alias, name)}
	case "unnest", "inline":
		if elements != nil {
			return elements
		}
		if t.dialect.RowValues {
			return []string{cmp.Or(alias, name)}
		}
	}
	return []string{graph.AllColumns}
}
