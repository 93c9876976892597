package code

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var (
	spark = client{dialect: "spark"}
	flink = client{dialect: "flink"}
)

// products says which database a word in the name of a module, class, variable or connection stands for. The first counts.
var products = []struct{ word, product string }{
	{"spark", "spark"}, {"hivecontext", "spark"}, {"sqlcontext", "spark"}, {"gluecontext", "spark"}, {"flink", "flink"}, {"tableenv", "flink"},
	{"redshift", "redshift"}, {"snowflake", "snowflake"}, {"snowpark", "snowflake"}, {"bigquery", "bigquery"}, {"gbq", "bigquery"},
	{"databricks", "databricks"}, {"clickhouse", "clickhouse"}, {"duckdb", "duckdb"}, {"teradata", "teradata"}, {"impala", "impala"},
	{"athena", "trino"}, {"presto", "trino"}, {"trino", "trino"}, {"odps", "odps"}, {"maxcompute", "odps"}, {"doris", "doris"},
	{"starrocks", "starrocks"}, {"mysql", "mysql"}, {"mariadb", "mysql"}, {"psycopg", "postgres"}, {"postgres", "postgres"}, {"asyncpg", "postgres"},
	{"pg8000", "postgres"}, {"oracle", "oracle"}, {"mssql", "sqlserver"}, {"sqlserver", "sqlserver"}, {"sql server", "sqlserver"},
	{"sqlite", "sqlite"}, {"vertica", "vertica"}, {"phoenix", "phoenix"}, {"pyhs2", "hive"}, {"hive", "hive"},
}

func productIn(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "archive", "")
	for _, p := range products {
		if strings.Contains(text, p.word) {
			return p.product
		}
	}
	return ""
}

func clientOf(info connection.Info) client {
	return client{Connection: transfer.Connection(info), dialect: info.Dialect}
}

func (c client) meaning() engine.Meaning {
	if e, known := engine.Named(c.dialect); known {
		return e.Meaning
	}
	return engine.Meaning{}
}

// connectionOf tells where a cursor, connection, hook or session leads, by the calls that made it.
func (r *reader) connectionOf(v value) (found client, known bool) {
	c, _ := v.(*call)
	if instance, ok := v.(*program.Instance); ok {
		c = instance.Base
	}
	product, o := "", options{}
	for ; c != nil; c = c.Parent() {
		r.Spend(1)
		own := namedOptions(c)
		for _, arg := range slices.Concat(c.Args, slices.Collect(maps.Values(own))) {
			if info, ok := r.urlIn(arg); ok && !isSQL(r.text(arg)) {
				return clientOf(info), true
			}
		}
		maps.Copy(own, o)
		if o = own; strings.HasSuffix(c.Name, "Hook") {
			o["conn_id"] = cmp.Or(c.Arg(0), connectionID(own))
		} else if c.Name == "ODPS" {
			o["project"] = cmp.Or(o["project"], c.Arg(2))
		} else if c.Name == "connect" && len(c.Args) >= 4 {
			o["host"], o["database"] = c.Args[0], c.Args[3]
		}
		// The library says more than the name of a variable does.
		if product = cmp.Or(productIn(c.Name), product); product == "" && c.Parent() == nil {
			product = cmp.Or(productIn(c.Label), productIn(r.option(o, "conn_id")), r.productOfGiven(c))
		}
	}
	return r.connectedTo(product, o), product != ""
}

// productOfGiven knows the sessions that a platform hands to its programs.
func (r *reader) productOfGiven(c *call) string {
	switch {
	case c.Called:
	case c.Name == "session" && (strings.Contains(r.file.Text, "snowpark") || strings.Contains(r.file.Text, "save_as_table")):
		return "snowflake"
	case c.Name == "o" && !r.Language().Declares && c.At.Line > 0: // in DataWorks; a parameter has no place
		return "odps"
	}
	return ""
}

func connectionID(o options) value {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if strings.HasSuffix(name, "conn_id") && !is(name, "aws_conn_id", "gcp_conn_id") {
			return o[name]
		}
	}
	return nil
}

func (r *reader) connectedTo(product string, o options) client {
	if product == "" {
		return client{}
	}
	c := clientOf(connection.Product(product))
	if c.meaning().Embedded {
		return c
	}
	// What is not known of a connection is left out, so that its tables can still meet those that other jobs name.
	known := func(names ...string) string {
		if text := r.option(o, names...); !strings.Contains(text, "${") {
			return text
		}
		return ""
	}
	c.Database, c.Schema, c.catalog = known("database", "db", "dbname", "project", "project_id"), known("schema"), known("catalog")
	if !engine.NamingOf(c.System).Schemas {
		c.Database, c.Schema = cmp.Or(c.Schema, c.Database), ""
	}
	if c.System != "" && c.System != "bigquery" {
		c.Host = known("host", "server", "conn_id")
	}
	return c
}

var databaseURL = lazy.Regexp(`^(\w+)(?:\+\w+)?://`)

// urlIn reads a JDBC or SQLAlchemy URL, or a connection string of keys and values.
func (r *reader) urlIn(v value) (connection.Info, bool) {
	if !r.IsText(v) {
		return connection.Info{}, false
	}
	text := r.text(v)
	if scheme := databaseURL().FindStringSubmatch(text); scheme != nil && productIn(scheme[1]) != "" && scheme[1] != "spark" {
		text = "jdbc:" + productIn(scheme[1]) + "://" + text[len(scheme[0]):]
	}
	info, ok := connection.ParseJDBC(text)
	if lower := strings.ToLower(text); !ok && strings.Contains(lower, "dbname=") {
		return connection.ParseJDBC("jdbc:postgresql://?" + strings.NewReplacer(" ", "&", "dbname", "database", "'", "").Replace(lower))
	} else if !ok && strings.Contains(lower, "driver=") && productIn(lower) != "" {
		return connection.ParseJDBC("jdbc:" + productIn(lower) + "://;" + text)
	}
	if strings.Contains(info.Database, "${") || info.System == "sqlite" {
		info.Database = ""
	}
	return info, ok
}

var (
	startsAsSQL = lazy.Regexp(`(?is)^(?:\s|\(|--[^\n]*\n|/\*.*?\*/|\{[%#].*?[%#]\})*(?:select\s.*\bfrom\b|with\s.{1,200}\bas\s*\(|insert\s+(?:into|overwrite|ignore)\s|` +
		`(?:replace|upsert|merge)\s+into\s|merge\s.{1,200}\busing\b|update\s.{1,200}\bset\s|delete\s+from\s|(?:create|drop|alter)\s+(?:\w+\s+){0,4}(?:table|view|index|function|catalog|procedure)\s|` +
		`truncate\s+\S+|load\s+data\s|use\s+\S+\s*(?:;|$)|set\s+[\w.:']+\s*=|copy\s.{1,400}\b(?:from|to)\s|unload\s*\(|call\s+[\w.]+\s*\(|from\s.*\binsert\s|cache\s+table\s|` +
		`add\s+jar\s|begin\b.*\bend\b|begin\s*;|declare\s+\S+\s|exec(?:ute)?\s+[\w.\[\]]+\s*(?:@|;|$))`)
	startsAsQuery  = lazy.Regexp(`(?is)^(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*(?:select|with)\b`)
	changesData    = lazy.Regexp(`(?i)\b(?:insert\s+(?:into|overwrite)|merge\s+into|delete\s+from|update\s+\S+\s+set)\s|;\s*\w`)
	filledTable    = lazy.Regexp("(?is)(?:\\b(?:insert|replace|upsert|merge)\\s+(?:ignore\\s+)?(?:into|overwrite)(?:\\s+table)?|^\\s*update|^\\s*copy)\\s+([\\w$.{}`\"\\[\\]-]+)")
	parameter      = lazy.Regexp(`%(?:\(\w+\))?s\b`)
	rowsParameter  = lazy.Regexp(`(?i)\(([^()]*)\)\s*values\s*%s`)
	unknownColumns = lazy.Regexp(`(?i)^\s*insert\s+(?:ignore\s+)?into\s+[^\s(]+\s*\([^()]*?\$\{([^}]*)\}[^()]*\)\s*values\b[^;]*;?\s*$`)
	pastedFrame    = lazy.Regexp(`\$\{rows_of_(\d+)\}`)
)

func isSQL(text string) bool {
	return len(text) > len("use a") && strings.ContainsAny(text[:min(len(text), 200)], " \n\t") && mayStartSQL(text) && startsAsSQL().MatchString(text)
}

var firstWords = strings.Fields(`select with insert replace upsert merge update delete create drop alter truncate load use set copy unload call from
	cache add begin declare exec execute`)

// mayStartSQL is the quick test before startsAsSQL.
func mayStartSQL(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n(")
	first := text[:program.WordEnd(text, 0, "")]
	if first == "" {
		return text != "" && strings.ContainsAny(text[:1], "-/{")
	}
	return slices.ContainsFunc(firstWords, func(word string) bool { return len(word) == len(first) && strings.EqualFold(word, first) })
}

func isSQLFile(text string) bool {
	return is(extension(text), ".sql", ".hql") && !strings.ContainsAny(text, " \n")
}

func isQuery(text string) bool {
	return startsAsQuery().MatchString(text) && !changesData().MatchString(bare(text))
}

func mayRunSQL(method string) bool {
	method = strings.ToLower(method)
	return strings.HasPrefix(method, "run") || is(method, "text", "command", "read_gbq") || slices.ContainsFunc(
		[]string{"exec", "sql", "query", "update", "statement", "batch", "records", "first", "pandas", "fetch", "hql", "prepare", "copy_expert"},
		func(word string) bool { return strings.Contains(method, word) })
}

// querying follows SQL that is handed to any client.
func (r *reader) querying(c *call) value {
	if !c.Called || isMessage(c.Name) {
		return nil
	}
	if v := r.boundRows(c); v != nil {
		return v
	}
	if is(c.Name, "execute_values", "execute_batch", "fromdb") && len(c.Args) > 1 { // psycopg's and petl's, which take the connection first
		c = &call{Name: "execute", On: c.Args[0], Args: c.Args[1:], Named: c.Named, Called: true, At: c.At}
	}
	given := c.Arg(0, "sql", "query", "hql", "sqlQuery", "operation", "statement")
	if given == nil || !mayRunSQL(c.Name) {
		return nil
	}
	if wrapped, ok := given.(*call); ok && is(wrapped.Name, "text", "SQL", "format") && wrapped.Find("text", "SQL") != nil && wrapped.Find("text", "SQL").Called {
		given = r.composed(wrapped)
	} else if is(c.Name, "text", "SQL") || strings.HasPrefix(c.Name, "set") {
		return nil // it runs when a client is given it
	}
	to, known := r.targetOf(c)
	surelyRuns := is(c.Name, "sql", "executeSql", "execute_sql", "sqlQuery", "sqlUpdate", "addInsertSql", runSQL) || known && strings.HasPrefix(c.Name, "exec")
	var result value
	for _, item := range r.list(given) {
		if _, isData := item.(*frame); !isData && (r.IsText(item) || surelyRuns) {
			if text := r.rendered(r.Text(item), c.At); surelyRuns || isSQL(text.Text) {
				result = r.execute(to, text, c)
			}
		}
	}
	return result
}

// composed gives the SQL inside SQLAlchemy's text() or psycopg's SQL().format().
func (r *reader) composed(c *call) value {
	if c.Name != "format" {
		return c.Arg(0)
	}
	filled := &call{Name: "format", On: r.composed(c.Find("text", "SQL")), Called: true}
	part := func(v value) value {
		if own, ok := v.(*call); ok && is(own.Name, "Identifier", "SQL") {
			return r.Method(&call{Name: "join", On: program.String("."), Args: []value{r.NewList(own.Args...)}, Called: true})
		}
		return v
	}
	for _, arg := range c.Args {
		filled.Args = append(filled.Args, part(arg))
	}
	for _, arg := range c.Named {
		filled.Named = append(filled.Named, program.Argument{Name: arg.Name, Value: part(arg.Value)})
	}
	return r.Method(filled)
}

func (r *reader) targetOf(c *call) (client, bool) {
	if c.Name == runSQL {
		return r.connectedTo(cmp.Or(productIn(r.text(c.Arg(1))), "spark"), nil), true
	}
	given := c.Arg(-1, "con", "conn", "connection")
	if strings.HasPrefix(c.Name, "read_") || !isConnection(c.On) { // a cursor's second argument is rows, perhaps another database's
		given = cmp.Or(given, c.Arg(1))
	}
	for _, holder := range [...]value{given, c.On} {
		if to, known := r.connectionOf(holder); known {
			return to, true
		}
	}
	switch {
	case is(c.Name, "executeSql", "sqlQuery", "sqlUpdate", "addInsertSql", "sql_query", "add_insert_sql"):
		return flink, true
	case c.Name == "sql":
		return spark, true
	}
	return r.connectedTo(productIn(c.Name), namedOptions(c)), productIn(c.Name) != ""
}

// isConnection is false of a module, whose functions take their connection as an argument.
func isConnection(v value) bool {
	c, _ := v.(*call)
	return c != nil && (c.Called || c.Parent() == nil)
}

// withRowOfValues spells out the one placeholder that stands for whole rows in psycopg's execute_values.
func withRowOfValues(text eval.String) eval.String {
	place := rowsParameter().FindStringSubmatchIndex(text.Text)
	if place == nil {
		return text
	}
	row := "(?" + strings.Repeat(", ?", strings.Count(text.Text[place[2]:place[3]], ",")) + ")"
	return eval.Concat(text.Slice(0, place[1]-len("%s")), eval.Literal(row), text.Slice(place[1], len(text.Text)))
}

// execute sends SQL, and gives the rows of a query.
func (r *reader) execute(to client, text eval.String, c *call) value {
	if r.follow(text); text.Whole || strings.TrimSpace(text.Text) == "" {
		if text.Whole {
			r.unknown(c.At, "the SQL", text)
		}
		return r.Unknown("result")
	}
	if strings.Contains(text.Text, "%") && to != spark {
		text = withRowOfValues(text)
		text.Text = parameter().ReplaceAllStringFunc(text.Text, func(p string) string { return "?" + strings.Repeat(" ", len(p)-1) })
	}
	text = r.withFrames(to, text, c)
	if isQuery(text.Text) {
		rows := r.query(to, text, c.At)
		if destination := r.destinationOf(c); destination != nil {
			r.save(rows, *destination, byName, c.At)
		}
		if cursor := c.Parent(); cursor != nil && cursor.Called && strings.HasPrefix(c.Name, "execute") && to != flink {
			cursor.Carries = []program.Data{rows} // for fetchall
		}
		return rows
	}
	if r.isArgument(to.table(tableFilledBy(text.Text))) {
		r.leaveToCallers(c.At)
		return r.Unknown("result")
	}
	if hasKeyword(text.Text, "use", "drop", "temp", "temporary", "cache") {
		r.pinQueries(to, "")
	}
	if found := unknownColumns().FindStringSubmatch(text.Text); found != nil && !strings.Contains(strings.ToLower(text.Text), "select") {
		target := tableFilledBy(text.Text)
		r.save(r.untraced(nil, c.At), to.table(target), byName, c.At)
		r.gap(c.At, graph.GapUnknownVariable, found[1], target, "the columns that go into %s are in ${%s}, whose value is not known", target, found[1])
	} else {
		r.send(to, text, c.At)
	}
	statement := &call{Name: preparedStatement, On: c.On, Args: []value{&text}, Called: true, At: c.At}
	r.fillWith(to, text.Text, r.Carried(slices.Concat(c.Args[min(1, len(c.Args)):], []value{&text, c.Arg(-1, "parameters", "params", "vars")})...), c.At)
	return statement
}

const preparedStatement = "prepared statement"

func lastPart(name string) string { return graph.ParseName(name).Table }

// boundRows follows the rows that a prepared statement has been given when it runs.
func (r *reader) boundRows(c *call) value {
	statement := c.Parent()
	if statement == nil || statement.Name != preparedStatement || !strings.HasPrefix(c.Name, "execute") && c.Name != "addBatch" {
		return nil
	}
	to, _ := r.connectionOf(statement.On)
	r.fillWith(to, r.text(statement.Args[0]), c.Carries, c.At)
	return r.Unknown("result")
}

// fillWith gives the table of an INSERT or UPDATE an edge from the rows that its values were taken from.
func (r *reader) fillWith(to client, text string, rows []program.Data, at eval.Origin) {
	if len(rows) == 0 {
		return
	}
	if target := tableFilledBy(text); target != "" {
		r.save(r.untraced(rows, at), to.table(target), byName, at)
	}
}

func tableFilledBy(text string) string {
	if target := filledTable().FindStringSubmatch(bare(text)); target != nil {
		return target[1]
	}
	return ""
}

func (c client) table(name string) resolve.Dataset {
	return resolve.Dataset{Connection: c.Connection, Dialect: c.dialect, Name: name}
}

// withFrames gives a name to each frame that is pasted into SQL, or passed to it by name.
func (r *reader) withFrames(to client, text eval.String, c *call) eval.String {
	if c.Name == "sql" && len(c.Named) > 0 && strings.Contains(text.Text, "{") {
		text = r.Text(r.Method(&call{Name: "format", On: &text, Named: c.Named, Called: true}))
	}
	for _, place := range slices.Backward(pastedFrame().FindAllStringSubmatchIndex(text.Text, -1)) {
		serial, _ := strconv.Atoi(text.Text[place[2]:place[3]])
		if serial >= 1 && serial <= len(r.frames) && r.frames[serial-1].client == to {
			r.pin(r.frames[serial-1])
			text = eval.Concat(text.Slice(0, place[0]), eval.Literal(" "+r.frames[serial-1].name), text.Slice(place[1], len(text.Text)))
		}
	}
	return text
}

// destinationOf finds the table that BigQuery's client is to put a query's rows in.
func (r *reader) destinationOf(c *call) *resolve.Dataset {
	config, _ := c.Arg(-1, "job_config").(*call)
	if config == nil {
		return nil
	}
	destination := config.Arg(-1, "destination")
	for _, later := range config.Later {
		if later.Name == "[]=" && r.text(later.Arg(0)) == "destination" {
			destination = later.Arg(1)
		}
	}
	if destination == nil {
		return nil
	}
	return new(r.bigQueryTable(destination))
}

func (r *reader) bigQueryTable(v value) resolve.Dataset {
	if c, ok := v.(*call); ok && is(c.Name, "Table", "get_table", "create_table", "from_string") && len(c.Args) > 0 {
		return r.bigQueryTable(c.Args[0])
	}
	name := r.text(v)
	if c, ok := v.(*call); ok && c.Name == "table" && c.Find("dataset") != nil {
		name = r.text(c.Find("dataset").Arg(0)) + "." + r.text(c.Arg(0))
	} else if entries := r.Entries(v); entries != nil {
		o := options{}
		r.addOptions(o, v)
		name = strings.TrimPrefix(r.option(o, "projectid", "project_id")+"."+r.option(o, "datasetid", "dataset_id")+"."+r.option(o, "tableid", "table_id"), ".")
	}
	if partition := strings.LastIndexByte(name, '$'); partition > 0 && !strings.HasPrefix(name[partition:], "${") {
		name = name[:partition]
	}
	name, _, _ = strings.Cut(name, "${{")
	name = strings.TrimSuffix(strings.Replace(name, "$${date}", "", 1), "$")
	return r.connectedTo("bigquery", nil).table(strings.Replace(name, ":", ".", 1))
}
