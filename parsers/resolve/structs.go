package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file knows the functions that build a value out of fields, read a field of one, or pass one on whole.

// A member is a field of a value that is being built.
type member struct {
	name  string
	value *sql.Expr
}

// structured traces a call that keeps fields apart, and reports whether it was one.
func (t *tracer) structured(sc *scope, name string, e *sql.Expr, u use) bool {
	if members := t.membersOf(name, e.Args); members != nil {
		t.build(sc, members, name == "struct" && !slices.ContainsFunc(e.Args, isNamedArgument), u)
		return true
	}
	if len(e.Args) == 0 {
		return false
	}
	first, rest := e.Args[0], e.Args[1:]
	if fields, whole := pathOf(name, rest); len(fields) > 0 {
		if !whole {
			u = u.atLeast(transformation)
		}
		t.expr(sc, first, t.wanting(u, fields...))
		return true
	}
	switch name {
	case "struct", "object_construct", "object_construct_keep_null":
		if first.Kind != sql.Star || len(rest) > 0 {
			return false
		}
		mark := len(t.outputs)
		t.star(sc, first)
		t.mention(t.rowOf("", t.takeColumns(mark), e.Span), first, false, u.keeping(transformation))
	case "coalesce", "nvl", "ifnull", "array", "array_construct", "list_value", "array_concat", "array_union":
		t.exprs(sc, e.Args, u.keeping(transformation))
	case "from_json", "parse_json", "try_parse_json", "json_parse", "to_json", "to_jsonb", "row_to_json", "to_variant",
		"to_json_string", "json_format", "json_unquote", "array_distinct", "slice":
		t.expr(sc, first, u.keeping(transformation))
		t.exprs(sc, rest, u.atLeast(transformation))
	default:
		return false
	}
	return true
}

// picksARow reports whether an aggregate or window function gives values of its first argument unchanged.
func picksARow(name string) bool {
	switch name {
	case "first", "last", "first_value", "last_value", "nth_value", "any_value", "arbitrary", "max_by", "min_by", "arg_max", "arg_min",
		"collect_list", "collect_set", "array_agg", "json_agg", "jsonb_agg", "lag", "lead":
		return true
	}
	return false
}

func (t *tracer) build(sc *scope, members []member, namesMade bool, u use) {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = strings.ToLower(m.name)
	}
	if t.lacksField(names, u) {
		u = u.atLeast(transformation)
	}
	for _, m := range members {
		if own, wanted := t.filling(u, m.name); wanted {
			t.expr(sc, m.value, own)
		} else {
			mark := len(t.pending)
			t.expr(sc, m.value, use{})
			t.pending = t.pending[:mark]
		}
	}
	if u.isWhole() {
		t.builtShape = t.fields.shape(shape{names, namesMade})
	}
}

// membersOf gives the fields that a call builds, or nil if it builds none or their names are not constant.
func (t *tracer) membersOf(name string, args []*sql.Expr) (members []member) {
	switch name {
	case "named_struct", "map", "object_construct", "object_construct_keep_null", "json_object", "json_build_object", "jsonb_build_object":
		for pair := range slices.Chunk(args, 2) {
			if len(pair) < 2 || pair[0].Kind != sql.String || pair[0].Text == "" {
				return nil
			}
			members = append(members, member{pair[0].Text, pair[1]})
		}
	case "struct", "struct_pack", "arrays_zip":
		for i, arg := range args {
			if arg.Kind == sql.Star {
				return nil
			}
			members = append(members, member{t.memberName(name, arg, i), arg})
		}
	}
	return members
}

func isNamedArgument(arg *sql.Expr) bool {
	return arg.Kind == sql.Operator && arg.Text == "name" && len(arg.Name) > 0
}

func (t *tracer) memberName(function string, arg *sql.Expr, position int) string {
	switch {
	case isNamedArgument(arg):
		return arg.Name[0]
	case arg.Kind == sql.Column && !t.dialect.NumberedFields:
		return arg.Name[len(arg.Name)-1]
	case arg.Kind == sql.Field && !t.dialect.NumberedFields && arg.Text != "":
		return arg.Text
	case function == "arrays_zip":
		return strconv.Itoa(position)
	}
	return "col" + strconv.Itoa(position+1)
}

// cast traces a cast. One to a struct names the fields anew, by position.
func (t *tracer) cast(sc *scope, e *sql.Expr, u use) {
	value := e.Args[0]
	target := strings.ToLower(strings.TrimSpace(t.parsed.Text[min(value.End, e.End):e.End]))
	if !strings.Contains(target, "struct") && !strings.Contains(target, "row") {
		t.expr(sc, value, u.keeping(transformation))
		return
	}
	target = strings.TrimSuffix(strings.TrimPrefix(target, "as"), ")")
	if fields := structFields(target); (value.Kind == sql.Row || isCall(value, "row") || isCall(value, "struct")) && len(fields) == len(value.Args) {
		members := make([]member, len(fields))
		for i, name := range fields {
			members[i] = member{name, value.Args[i]}
		}
		t.build(sc, members, false, u)
		return
	}
	t.expr(sc, value, u.atLeast(transformation))
}

// pathOf gives the fields that a function reads from its first argument, and whether they are all of its path.
func pathOf(name string, args []*sql.Expr) (fields []string, whole bool) {
	if len(args) == 0 || slices.ContainsFunc(args, func(arg *sql.Expr) bool { return arg.Kind != sql.String && arg.Kind != sql.Integer }) {
		return nil, false
	}
	switch name {
	case "get_json_object", "json_extract", "json_extract_scalar", "json_extract_string", "json_value", "json_query", "json_extract_array",
		"json_query_array", "json_value_array", "get_json_string", "get_json_int", "get_json_double", "get_path", "variant_get", "try_variant_get":
		if len(args) == 1 || strings.HasSuffix(name, "variant_get") {
			return jsonPath(args[0].Text)
		}
	case "json_extract_path", "jsonb_extract_path", "json_extract_path_text", "jsonb_extract_path_text", "element_at", "try_element_at",
		"struct_extract", "jsonextractstring", "jsonextractint", "jsonextractuint", "jsonextractfloat", "jsonextractbool", "jsonextractraw":
		for _, arg := range args {
			if _, err := strconv.Atoi(arg.Text); err == nil {
				continue
			}
			if strings.ContainsAny(arg.Text, ".[$") || arg.Text == "" { // some engines take it for a path
				return fields, false
			}
			fields = append(fields, arg.Text)
		}
		return fields, true
	}
	return nil, false
}

// jsonPath reads $.a[0]."b c"['d'] up to its first wildcard, filter or variable.
func jsonPath(path string) (fields []string, whole bool) {
	path = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(path), "lax "), "strict ")
	if strings.Contains(path, "${") || strings.HasPrefix(path, "/") {
		return nil, false
	}
	rest, rooted := strings.CutPrefix(path, "$")
	if !rooted {
		rest = "." + rest
	}
	for rest != "" {
		var key string
		var closed bool
		switch {
		case strings.HasPrefix(rest, `."`):
			key, rest, closed = strings.Cut(rest[2:], `"`)
		case strings.HasPrefix(rest, `['`), strings.HasPrefix(rest, `["`):
			key, rest, closed = strings.Cut(rest[2:], rest[1:2]+"]")
		case rest[0] == '[':
			if key, rest, closed = strings.Cut(rest[1:], "]"); closed && strings.Trim(key, "0123456789*") == "" {
				continue
			}
			return fields, false
		case rest[0] == '.':
			end := 1 + strings.IndexAny(rest[1:]+".", ".[")
			key, rest = rest[1:end], rest[end:]
			closed = !strings.ContainsAny(key, "*?( ")
		}
		if !closed || key == "" || key == graph.AllColumns {
			return fields, false
		}
		fields = append(fields, key)
	}
	return fields, true
}
