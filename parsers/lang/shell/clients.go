package shell

import (
	"regexp"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
)

// A client is a program that runs SQL. Its strings list the options that give each thing.
type client struct {
	product           string // as connection.Product knows it
	sql, file, init   string
	database, catalog string
	schema            string
	host, port, url   string
	vars, output      string
	others            string // that take a value
	touching          string
	varPrefix         string // starts the options that are each a variable: --param_day=1

	databaseOperand bool // the last operand may be the database
	sqlOperand      bool // the second operand is SQL
	atOperand       bool // an operand @FILE is a script, and those after it are the variables 1, 2...
	varOperands     bool // one option may be followed by several variables
	fileLists       bool // one option may list files, with commas
	copiesToOutput  bool // COPY ... TO STDOUT is a query

	// variable matches its own spelling of a variable: the text before it, then its name in any later group.
	variable func() *regexp.Regexp
	// address completes a connection from what the options above do not tell.
	address func(e *evaluator, info connection.Info, o options) connection.Info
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
		others: "-u --user -S --socket --default-character-set", touching: "-e -D -h -P -u -p", databaseOperand: true, address: mysqlAddress,
	}
	psqlClient = &client{
		product: "postgres", sql: "-c --command -tc -Atc -tAc", file: "-f --file", database: "-d --dbname", host: "-h --host", port: "-p --port",
		vars: "-v --set --variable", output: "-o --output", others: "-U --username -F -P -L", touching: "-c -f -d -h -p -U",
		databaseOperand: true, copiesToOutput: true, variable: lazyRegexp(`(^|[^:\w]):([A-Za-z_]\w*)`), address: postgresAddress,
	}
	flinkClient      = &client{product: "flink", sql: "-u --update", file: "-f --file", init: "-i --init"}
	clickhouseClient = &client{
		product: "clickhouse", sql: "-q --query -nq -mq -nmq -mnq", file: "--queries-file", database: "-d --database", host: "-h --host", port: "--port",
		others: "-u --user --password -f --format -c --config-file", varPrefix: "--param_", variable: lazyRegexp(`()\{(\w+):\s*Identifier\}`),
	}
	snowflakeVariable = lazyRegexp(`()(?:&\{(\w+)\}|&(\w+)|<%\s*(\w+)\s*%>)`)
	snowClient        = &client{
		product: "snowflake", sql: "-q --query", file: "-f --filename", database: "--database --dbname", schema: "--schema --schemaname",
		host: "--account --accountname", vars: "-D --variable", others: "-c --connection --user --password --role --warehouse --format", variable: snowflakeVariable,
	}
	sqlplusClient = &client{product: "oracle", atOperand: true, variable: lazyRegexp(`()&&?(\w+)\.?`), address: oracleAddress}
	sqlcmdClient  = &client{
		product: "sqlserver", sql: "-Q -q", file: "-i", database: "-d", host: "-S", vars: "-v", output: "-o", others: "-U -P -s -h -w -t -l",
		touching: "-Q -i -d -S -v -o -U -P", varOperands: true, fileLists: true, variable: lazyRegexp(`()\$\((\w+)\)`), address: sqlServerAddress,
	}

	clients = map[string]*client{
		"hive": hiveClient, "beeline": hiveClient, "kyuubi-beeline": hiveClient,
		"spark-sql": sparkClient, "spark2-sql": sparkClient, "spark3-sql": sparkClient, "spark-beeline": hiveClient,
		"trino": trinoClient, "trino-cli": trinoClient, "presto": trinoClient, "presto-cli": trinoClient,
		"mysql": mysqlClient, "mariadb": mysqlClient, "psql": psqlClient, "gsql": psqlClient,
		"sql-client.sh": flinkClient, "sql-client": flinkClient,
		"clickhouse-client": clickhouseClient, "clickhouse client": clickhouseClient, "snow sql": snowClient,
		"sqlplus": sqlplusClient, "sqlplus64": sqlplusClient, "sqlcmd": sqlcmdClient, "osql": sqlcmdClient,
		"odpscmd": {product: "odps", sql: "-e", file: "-f -s", database: "--project", touching: "-e"},
		"impala-shell": {
			product: "impala", sql: "-q --query", file: "-f --query_file", database: "-d --database", vars: "--var", output: "-o --output_file",
			host: "-i --impalad", others: "-u --user", touching: "-q",
		},
		"snowsql": {
			product: "snowflake", sql: "-q --query", file: "-f --filename", database: "-d --dbname", schema: "-s --schemaname",
			host: "-a --accountname", vars: "-D --variable", others: "-c --connection -u --username -r --rolename -w --warehouse -o --option --config",
			variable: snowflakeVariable, address: snowSQLAddress,
		},
		"rsql": {
			product: "redshift", sql: psqlClient.sql, file: psqlClient.file, database: psqlClient.database, host: psqlClient.host, port: psqlClient.port,
			vars: psqlClient.vars, others: "-U -D", variable: psqlClient.variable,
		},
		"bteq":     {product: "teradata", others: "-c -e"},
		"dbsqlcli": {product: "databricks", sql: "-e --execute"},
		"duckdb": {
			product: "duckdb", sql: "-c -s -cmd", file: "-f", init: "-init", others: "-separator -nullvalue -newline",
			sqlOperand: true, copiesToOutput: true, address: duckDBAddress,
		},
	}

	// ownClients has, by dialect, the client that a SQL file with no known caller is written for.
	ownClients = map[string]*client{"postgres": psqlClient, "redshift": psqlClient, "sqlserver": sqlcmdClient, "oracle": sqlplusClient}
)
