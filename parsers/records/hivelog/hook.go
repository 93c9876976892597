package hivelog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/scan"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// hook reads a record of LineageLogger, which belongs to the command that is running if the driver logs too.
func (r *reader) hook(line int, prefix, text []byte) {
	text = text[:bytes.LastIndexByte(text, '}')+1]
	if !scan.Valid(text) {
		r.log.Broken(line, "the LineageLogger record is cut off or is not valid JSON")
		return
	}
	record := string(text)
	var user, query, database, stamp string
	at := timeOf(prefix)
	for key, value := range gjson.Parse(record).ForEach {
		switch key.Str {
		case "user":
			user = value.Str
		case "database":
			database = strings.ToLower(value.Str)
		case "timestamp":
			at, stamp = time.Unix(value.Int(), 0), value.Raw
		case "queryText":
			query = value.Str
		}
		if query != "" && database != "" && stamp != "" {
			break
		}
	}
	if query == "" {
		r.log.Broken(line, "the LineageLogger record has no queryText")
		return
	}
	thread := string(threadOf(prefix))
	c := r.runningAs(thread, query)
	if c == nil {
		c = &command{session: r.sessionWithoutCompiling(thread, user)}
	}
	// The record alone names the run, so that it counts once whether or not a file has the driver's lines.
	c.id = record
	if stamp == "" {
		c.id = at.String() + record
	}
	c.path, c.line, c.at, c.text, c.record, c.failed = r.log.Path(), line, at, query, record, false
	c.database, c.user = database, user
	c.session.database = cmp.Or(database, c.session.database)
	r.finish(c)
}

func (r *reader) runningAs(thread, query string) *command {
	runs := func(c *command) bool {
		return c != nil && (c.text == query || slices.Equal(strings.Fields(c.text), strings.Fields(query)))
	}
	if c := r.running[thread]; runs(c) {
		return c
	}
	var first *command
	for _, c := range r.running {
		if thread == "" && runs(c) && (first == nil || c.line < first.line) {
			first = c
		}
	}
	return first
}

// writesOf gives what a record says of each target. It does not name a directory, only its columns.
func writesOf(record string) []account.Write {
	vertices := map[int64]account.Source{}
	for _, vertex := range gjson.Get(record, "vertices").ForEach {
		if source, ok := sourceOf(vertex); ok {
			vertices[vertex.Get("id").Int()] = source
		}
	}
	known := func(ids gjson.Result) (sources []account.Source) {
		for _, id := range ids.ForEach {
			if source, ok := vertices[id.Int()]; ok {
				sources = append(sources, source)
			}
		}
		return sources
	}
	var writes []account.Write
	for _, edge := range gjson.Get(record, "edges").ForEach {
		expression, isPredicate := edge.Get("expression").Str, edge.Get("edgeType").Str == "PREDICATE"
		sources := slices.DeleteFunc(known(edge.Get("sources")), func(source account.Source) bool { return source.Dataset.Name == "" })
		for i := range sources {
			switch {
			case isPredicate:
				sources[i].Kind = graph.Filter
			case expression == "":
				sources[i].Kind = graph.Identity
			default:
				sources[i].Expression = expression
			}
		}
		for _, target := range known(edge.Get("targets")) {
			i := slices.IndexFunc(writes, func(w account.Write) bool { return w.To == target.Dataset })
			if i < 0 {
				i, writes = len(writes), append(writes, account.Write{To: target.Dataset})
			}
			if isPredicate || target.Column == "" {
				writes[i].AddRows(sources...)
			} else { // for a window function, Hive names every column of the table
				writes[i].AddColumn(account.Column{Name: target.Column, Sources: sources, Loose: strings.Contains(expression, "tok_windowspec")})
			}
		}
	}
	return writes
}

func sourceOf(vertex gjson.Result) (account.Source, bool) {
	name := strings.ToLower(vertex.Get("vertexId").Str)
	parts := strings.SplitN(name, ".", 3)
	isColumn := vertex.Get("vertexType").Str == "COLUMN"
	if isColumn && len(parts) < 3 {
		return account.Source{Column: parts[len(parts)-1]}, true
	}
	if len(parts) < 2 || isColumn != (len(parts) == 3) || strings.ContainsAny(parts[0]+parts[1], "/:( ") ||
		parts[0] == "_dummy_database" || strings.HasPrefix(parts[1], "values__tmp__table__") {
		return account.Source{}, false
	}
	source := account.Source{Dataset: resolve.Dataset{Name: parts[0] + "." + parts[1]}}
	if isColumn {
		source.Column = parts[2]
	}
	return source, true
}
