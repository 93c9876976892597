package sql

import "strings"

// searchPath gives the USE that a list of schemas amounts to.
func searchPath(schemas []string) *Use {
	use := &Use{Schema: true}
	for _, schema := range schemas {
		if schema = strings.Trim(schema, ` "`); schema == "default" {
			schema = "public"
		}
		switch {
		case isAny(schema, "$user", "${user}", "pg_catalog", "pg_temp", ""):
		case use.Name == nil:
			use.Name = Name{schema}
		default:
			use.Others = append(use.Others, schema)
		}
	}
	return use
}

// schemaList reads the value of search_path. A string that is one name keeps its letter case, as a quoted name does.
func (p *grammar) schemaList() *Use {
	var schemas []string
	for ok := true; ok; ok = p.take(",") {
		if p.isString(0) && !strings.ContainsAny(p.raw(p.tok()), ",$") {
			schemas = append(schemas, p.stringValue())
		} else {
			schemas = append(schemas, strings.Split(p.label(), ",")...)
		}
	}
	return searchPath(schemas)
}

// schemaSetting reads SELECT set_config('search_path', ...) and ALTER SESSION SET CURRENT_SCHEMA = name, or gives nil.
func (p *grammar) schemaSetting() Statement {
	first := p.at
	if p.takeAll("alter", "session", "set", "current_schema") {
		p.take("=")
		use := &Use{Schema: true, Name: Name{p.label()}}
		p.rest()
		return use
	}
	if p.dialect.SearchPath && p.take("select") {
		if p.takePair("pg_catalog", "."); p.takePair("set_config", "(") && p.isString(0) && p.isString(2) && p.peek(3) == "," &&
			strings.EqualFold(p.stringValue(), "search_path") && p.take(",") {
			use := searchPath(strings.Split(lowerName(p.stringValue()), ","))
			for p.take(",") || p.takeAny("true", "false", ")") {
				if p.endsStatement() {
					return use
				}
			}
		}
	}
	p.at = first
	return nil
}

// setsSchema tells, without tokens, the one SELECT that bears on later names.
func setsSchema(text string) bool {
	return strings.Contains(text[:min(len(text), len("select pg_catalog.set_config(")+8)], "set_config")
}
