package sql

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// This file reads the procedures of Iceberg, Paimon and Hudi. Most only tend a table's files.

// lakeParameters has the parameters, in order, of those that move rows.
var lakeParameters = map[string]string{
	"create_changelog_view": "table changelog_view",
	"copy_to_temp_view":     "table query_type view_name",
	"copy_to_table":         "table query_type new_table",
	"snapshot":              "source_table table",
	"add_files":             "table source_table",
	"migrate_table":         "source_type table options target_table",
	"migrate_file":          "source_type source_table target_table",
	"copy":                  "source_table target_table",
	"merge_into": `target_table target_alias source_sqls source_table merge_condition matched_upsert_condition
		matched_upsert_setting not_matched_insert_condition not_matched_insert_values matched_delete_condition`,
}

var lakeUpkeep = strings.Fields(`alter_ ancestors_of archive_ cherrypick_ clean_ clear_ compact compute_ create_branch create_metadata
	create_savepoint create_tag delete_ drop_ expire_ fast_forward mark_ migrate publish_changes purge_ refresh_ register_table remove_
	rename_branch rename_tag repair replace_tag rescale reset_ rewrite_ rollback run_clean run_clustering run_compaction set_current_ show_
	stats_ trigger_tag upgrade_ validate_`)

// lakeProcedure reads the CALL of one, or gives nil.
func (p *grammar) lakeProcedure() Statement {
	first := p.at
	if p.at++; !p.isName(0) {
		p.at = first
		return nil
	}
	name := p.name()
	bare := name[len(name)-1]
	isOwn := len(name) > 1 && isAny(name[len(name)-2], "system", "sys") || len(name) == 1 && p.isName(1) && p.peek(2) == "=>" && p.dialect.PathTables
	var s Statement
	switch parameters, moves := lakeParameters[bare]; {
	case !isOwn || p.dialect.System != "" || !p.is("("):
	case moves:
		s = p.lakeMovement(bare, p.lakeArguments(strings.Fields(parameters)))
	case !strings.HasPrefix(bare, "migrate_") && slices.ContainsFunc(lakeUpkeep, func(start string) bool { return strings.HasPrefix(bare, start) }):
		p.skip()
		s = &Other{Verb: "call"}
	}
	if s == nil {
		p.at = first
	}
	return s
}

// lakeArguments gives the token of each argument that is a string and not empty, by its name.
func (p *grammar) lakeArguments(parameters []string) map[string]int {
	arguments := make(map[string]int)
	end := p.open()
	for place := 0; p.at < end; place++ {
		name := ""
		if p.peek(1) == "=>" {
			name = p.identifier()
			p.at++
		} else if place < len(parameters) {
			name = parameters[place]
		}
		if p.isString(0) && len(p.raw(p.tok())) > len("''") {
			arguments[name] = p.at
		}
		for p.at < end && !p.take(",") {
			p.skip()
		}
	}
	p.want(")")
	return arguments
}

func (p *grammar) lakeMovement(procedure string, arguments map[string]int) Statement {
	side := func(parameter string) (side Target) {
		if at, given := arguments[parameter]; given {
			side.Span = Span{p.tokens[at].start - p.base, p.tokens[at].end - p.base}
			if side.Table = ParseName(p.unquoted(&p.tokens[at])); len(side.Table) == 2 && strings.Contains(side.Table[1], "/") {
				_, path, _ := strings.Cut(p.unquoted(&p.tokens[at]), ".")
				side.Table, side.Path = nil, strings.Trim(path, "`")
			}
		}
		return side
	}
	copyOf := func(from, to string) Statement {
		c := &Copy{Verb: "copy", From: side(from), To: side(to), ByName: true, Create: procedure != "add_files" && procedure != "migrate_file"}
		if c.To.Table == nil || c.From.Table == nil && c.From.Path == "" {
			return nil
		}
		return c
	}
	switch procedure {
	case "create_changelog_view", "copy_to_temp_view":
		table := side("table")
		if table.Table == nil {
			return nil
		}
		view := &CreateTable{Span: table.Span, Name: append(side("changelog_view").Table, side("view_name").Table...), View: true, Temporary: true, HasQuery: true}
		if view.Query = p.starOver(&Source{Span: table.Span, Table: table.Table}, arguments["table"]); view.Name == nil {
			view.Name = Name{table.Table[len(table.Table)-1] + "_changes"}
		}
		return view
	case "copy_to_table":
		return copyOf("table", "new_table")
	case "snapshot", "add_files":
		return copyOf("source_table", "table")
	case "migrate_table":
		if arguments["target_table"] == 0 {
			return &Other{Verb: "call"}
		}
		return cmp.Or(copyOf("table", "target_table"), copyOf("source_table", "target_table"))
	case "merge_into":
		return p.mergeProcedure(side("target_table"), side("source_table"), arguments)
	}
	return copyOf("source_table", "target_table")
}

// mergeProcedure reads Paimon's merge_into, whose arguments are the clauses of a MERGE.
func (p *grammar) mergeProcedure(target, source Target, arguments map[string]int) Statement {
	if target.Table == nil || source.Table == nil || arguments["source_sqls"] != 0 {
		return nil
	}
	merge := &Merge{Target: &Source{Span: target.Span, Table: target.Table}, Using: []*Source{{Span: source.Span, Table: source.Table}}}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		action := MergeAction{Span: source.Span, Insert: strings.HasPrefix(name, "not_matched_insert")}
		switch at := arguments[name]; {
		case name == "target_alias":
			p.inString(at, func() { merge.Target.Alias = p.identifier() })
		case name == "merge_condition":
			p.inString(at, func() { merge.On = p.expr() })
		case strings.HasSuffix(name, "_condition"):
			p.inString(at, func() {
				merge.Actions = append(merge.Actions, MergeAction{Span: action.Span, Conditions: []*Expr{p.expr()}})
			})
		case strings.HasSuffix(name, "_setting") || strings.HasSuffix(name, "_set") || strings.HasSuffix(name, "_values"):
			p.inString(at, func() {
				if action.Star = p.take("*"); action.Insert && !action.Star {
					action.Values = p.exprList()
				} else if !action.Star {
					action.Set = p.assignments()
				}
			})
			merge.Actions = append(merge.Actions, action)
		}
	}
	return merge
}
