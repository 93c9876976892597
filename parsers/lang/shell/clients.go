package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A client is a program that runs SQL. Its fields list the options that give each thing.
type client struct {
	product                  string // as connection.Product knows it
	sql, file, init          string
	database, catalog        string
	host, port, url          string
	vars, output             string
	others                   string // that take a value
	touching                 string
	databaseFirst, atOperand bool // the first operand is the database; an operand @FILE is a script
}

var (
	hiveClient = &client{
		product: "hive", sql: "-e", file: "-f", init: "-i", database: "--database -database", url: "-u",
		vars: "--hivevar -hivevar --hiveconf -hiveconf -d --define", others: "-n -p -w", touching: "-e -f",
	}
	sparkClient = &client{
		product: "spark", sql: "-e", file: "-f", init: "-i", database: hiveClient.database, vars: hiveClient.vars + " --conf", touching: "-e -f",
	}
	trinoClient = &client{
		product: "trino", sql: "--execute -e", file: "-f --file", database: "--schema", catalog: "--catalog",
	}
	mysqlClient = &client{
		product: "mysql", sql: "-e --execute -Ne -Nse -sNe -NBe -Be -se -sse -ve -Bse -BNe", database: "-D --database", host: "-h --host", port: "-P --port",
		others: "-u --user -S --socket --default-character-set", touching: "-e -D -h -P -u -p", databaseFirst: true,
	}
	psqlClient = &client{
		product: "postgres", sql: "-c --command -tc -Atc -tAc", file: "-f --file", database: "-d --dbname", host: "-h --host", port: "-p --port",
		vars: "-v --set --variable", output: "-o --output", others: "-U --username -F -P -L", touching: "-c -f -d -h -p -U", databaseFirst: true,
	}
	flinkClient      = &client{product: "flink", sql: "-u --update", file: "-f --file", init: "-i --init"}
	clickhouseClient = &client{
		product: "clickhouse", sql: "-q --query", file: "--queries-file", database: "-d --database", host: "-h --host", port: "--port",
	}

	clients = map[string]*client{
		"hive": hiveClient, "beeline": hiveClient, "kyuubi-beeline": hiveClient,
		"spark-sql": sparkClient, "spark2-sql": sparkClient, "spark3-sql": sparkClient, "spark-beeline": hiveClient,
		"trino": trinoClient, "trino-cli": trinoClient, "presto": trinoClient, "presto-cli": trinoClient,
		"mysql": mysqlClient, "mariadb": mysqlClient, "psql": psqlClient, "gsql": psqlClient,
		"sql-client.sh": flinkClient, "sql-client": flinkClient, "clickhouse-client": clickhouseClient,
		"odpscmd":      {product: "odps", sql: "-e", file: "-f -s", database: "--project", touching: "-e"},
		"impala-shell": {product: "impala", sql: "-q --query", file: "-f --query_file", database: "-d --database", vars: "--var", output: "-o --output_file", touching: "-q"},
		"sqlplus":      {product: "oracle", atOperand: true},
		"sqlcmd":       {product: "sqlserver", sql: "-Q -q", file: "-i", database: "-d", host: "-S"},
	}
)

// A session is what a client was started with.
type session struct {
	resolve.Connection
	dialect   string
	catalog   string
	vars      map[string]string
	continues bool
}

func (e *evaluator) runClient(c *client, args []value) {
	valued := strings.Join([]string{c.sql, c.file, c.init, c.database, c.catalog, c.host, c.port, c.url, c.vars, c.output, c.others}, " ")
	o := parseOptions(args, valued, c.touching)
	s := e.connect(c, o)
	if output := o.last(c.output).Text; output != "" && !isMessageFile(output) {
		e.target = output
	}
	var scripts []value
	for _, name := range o.all(c.init) {
		scripts = append(scripts, e.scriptFile(name.Text))
	}
	preamble := len(scripts)
	for _, given := range o.given {
		if listed(c.sql, given.name) && !isOption(given.Text) {
			scripts = append(scripts, given.value)
		} else if listed(c.file, given.name) && given.Text != "-" && given.Text != "/dev/stdin" {
			scripts = append(scripts, e.scriptFile(given.Text))
		}
	}
	for _, operand := range o.operands {
		if name, ok := strings.CutPrefix(operand.Text, "@"); ok && c.atOperand {
			scripts = append(scripts, e.scriptFile(name))
		} else if looksLikeSQL(operand.Text) { // its -e is mistyped or out of place
			scripts = append(scripts, operand)
		}
	}
	if len(scripts) == preamble && !e.restoreDump(s.Connection) {
		if name, ok := e.inputFile(); ok {
			scripts = append(scripts, e.scriptFile(name))
		} else if e.State[stdin] != nil {
			scripts = append(scripts, e.readInput())
		}
	}
	e.send(s, scripts...)
}

// isOption tells --conf from SQL that starts with a comment.
func isOption(text string) bool {
	return strings.HasPrefix(text, "--") && !strings.ContainsAny(text, " \n")
}

func (e *evaluator) scriptFile(name string) value {
	if own, ok := e.stringAt(fileKey(name)); ok {
		return own
	}
	if file, ok := e.open(e.oneOfFamily(e.filled(name))); ok {
		return fileValue(file)
	}
	return value{}
}

func (e *evaluator) connect(c *client, o options) session {
	info := connection.Product(c.product)
	switch {
	case c == flinkClient:
		info = connection.Info{Dialect: "flink"}
	case c == mysqlClient && o.last(c.port).Text == "9030": // the query port of Doris
		info = connection.Product("doris")
	}
	info.Database, info.Host = o.last(c.database).Text, o.last(c.host).Text
	if info.Database == "" && c.databaseFirst && len(o.operands) > 0 {
		// An unknown operand may as well be a string of options.
		if first := o.operands[len(o.operands)-1]; !looksLikeSQL(first.Text) && first.Known() || len(o.all(c.host)) > 0 || strings.Contains(strings.ToLower(first.Text), "db") {
			info.Database = first.Text
		}
	}
	if c == psqlClient {
		info = e.postgresAddress(info)
	}
	if port := o.last(c.port).Text; port != "" && info.Host != "" {
		info.Host += ":" + port
	}
	address := strings.Trim(e.filled(o.last(c.url).Text), `'"`)
	if _, database, ok := strings.Cut(address, "}/"); ok && strings.HasPrefix(address, "${") { // only the server is unknown
		address = "jdbc:hive2:///" + database
	}
	if url, ok := connection.ParseJDBC(address); ok {
		url.Database = cmp.Or(info.Database, url.Database)
		info = url
	}
	info.Database, info.Host = e.filled(info.Database), e.filled(info.Host)
	s := session{Connection: transfer.Connection(info), dialect: info.Dialect, catalog: e.filled(o.last(c.catalog).Text), vars: maps.Clone(e.environment())}
	for _, setting := range o.all(c.vars) {
		if name, text, ok := strings.Cut(oneDate(setting.Text), "="); ok && text != "${"+name+"}" {
			if s.vars == nil {
				s.vars = map[string]string{}
			}
			s.vars[strings.TrimSpace(name[strings.IndexByte(name, ':')+1:])] = text
		}
	}
	return s
}

// postgresAddress reads the other ways to name a database: a URL, key=value pairs and the environment.
func (e *evaluator) postgresAddress(info connection.Info) connection.Info {
	if _, rest, ok := strings.Cut(info.Database, "://"); ok {
		url, _ := connection.ParseJDBC("jdbc:postgresql://" + rest)
		return url
	}
	if pairs := strings.Fields(info.Database); slices.ContainsFunc(pairs, func(pair string) bool { return strings.Contains(pair, "=") }) {
		info.Database = ""
		for _, pair := range pairs {
			if name, ok := strings.CutPrefix(pair, "dbname="); ok {
				info.Database = name
			}
		}
	}
	if v, set := e.parameter("PGDATABASE"); set && info.Database == "" {
		info.Database = v.Text
	}
	return info
}

// filled puts in the variables that a scheduler or Kettle replaces before the shell sees them, even inside quotes.
func (e *evaluator) filled(text string) string { return eval.Fill(oneDate(text), e.given) }
