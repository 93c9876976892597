package seatunnel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// transformAll gives each table the settings that table_transform has for it, or else the transform's own if it
// matches table_match_regex. Other tables pass unchanged.
func (t *tracer) transformAll(p plugin) (out []table) {
	matches, entries := t.matcher(p, "table_match_regex"), map[string]*hocon.Node{}
	for _, entry := range slices.Backward(p.Get("table_transform").Items()) { // the first for a table counts
		entries[entry.First("table_path")] = entry
	}
	if strings.EqualFold(p.First("rule_match_mode"), "ALL_MATCH") {
		t.gap(p, "of several rules for one table, only the first is followed")
	}
	for _, in := range t.input(p) {
		own := p
		if entry := entries[in.path.String()]; entry != nil {
			own.Options, own.at.Line = transfer.OptionsOf(entry), entry.Line
			own.Skip("table_path")
		} else if !matches(in.path.String()) {
			out = append(out, in)
			continue
		}
		if p.name != "tablefilter" || t.keeps(own, in.path) {
			out = append(out, t.transform(own, in))
		}
	}
	return out
}

func (t *tracer) keeps(p plugin, path tablePath) bool {
	matches := t.matcher(p, "database_pattern")(path.database)
	matches = t.matcher(p, "schema_pattern")(path.schema) && matches
	matches = t.matcher(p, "table_pattern")(path.table) && matches
	return matches != strings.EqualFold(p.First("pattern_mode"), "EXCLUDE")
}

func (t *tracer) transform(p plugin, in table) table {
	out := in
	switch p.name {
	case "tablefilter":
	case "tablerename":
		out.path.table = t.renamed(p, in.path.table)
	case "tablemerge":
		out.path = tablePath{cmp.Or(p.First("database"), in.path.database), cmp.Or(p.First("schema"), in.path.schema), cmp.Or(p.First("table"), in.path.table)}
	case "sql":
		if query := p.Get("query", "sql"); query != nil {
			out.Stream = t.sql(query, in.Stream)
		}
	default:
		change := change{tracer: t, plugin: p, in: in.Stream, out: in.Stream}
		change.out.Fields = slices.Clone(in.Fields)
		if !change.apply() {
			t.gap(p, "the transform "+p.name+" is not followed, so the columns after it are not traced")
			return table{transfer.WithoutColumns(in.Stream), in.path}
		}
		out.Stream = change.out
	}
	t.reportUnfollowed(p)
	return out
}

// renamed applies the rules of TableRename and FieldRename.
func (t *tracer) renamed(p plugin, name string) string {
	for _, pair := range p.Get("specific").Items() {
		if strings.EqualFold(pair.First("field_name"), name) {
			p.Skip("prefix", "suffix", "replacements_with_regex")
			return pair.First("target_name")
		}
	}
	for _, rule := range p.Get("replacements_with_regex").Items() {
		if from, err := regexp.Compile("(?i)" + rule.First("replace_from")); err == nil {
			name = from.ReplaceAllLiteralString(name, rule.First("replace_to"))
		} else {
			t.gap(p, "the regular expression in replace_from could not be read")
		}
	}
	return p.First("prefix") + name + p.First("suffix")
}

var fromClause = lazy.Regexp(`(?i)\bfrom\s+(\w+)`)

// sql gives the query its input under whatever name it selects from, as the engine does. Older engines let it join the
// outputs of other plugins.
func (t *tracer) sql(query *hocon.Node, in resolve.Stream) resolve.Stream {
	tables := map[string]resolve.Stream{}
	for name, named := range t.named {
		if len(named) == 1 && name != "" {
			tables[strings.ToLower(name)] = named[0].Stream
		}
	}
	for _, match := range fromClause().FindAllStringSubmatch(query.Text, -1) {
		if _, named := tables[strings.ToLower(match[1])]; !named {
			tables[strings.ToLower(match[1])] = in
		}
	}
	return t.QueryOver(resolve.Script{Origin: resolve.Origin{File: t.file, Line: query.Line}, Dialect: "spark", Text: query.Text}, tables)
}
