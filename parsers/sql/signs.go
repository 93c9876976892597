package sql

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

const (
	hint  = 1  // another engine may have it too
	proof = 20 // none has
)

// sign gives the dialect that the tokens at hand speak for.
func (d *detector) sign() (*engine.Engine, int) {
	t, next := d.tok(), d.peek(1)
	switch t.kind {
	case stringToken:
		if next == "=" {
			return optionSign(strings.ToLower(d.raw(t)))
		}
	case variableToken:
		if next == ":=" && d.at == 0 {
			return engine.ODPS, proof
		}
	case markToken:
		switch {
		case t.text == "::" && isAny(next, "text", "numeric", "regclass", "character", "int4", "int8", "jsonb", "interval", "date", "integer", "varchar"):
			return engine.Postgres, hint
		case t.text == "[" && d.peek(2) == "]" && d.peek(3) == "." && d.peek(4) == "[":
			return engine.SQLServer, proof
		case t.text == "(" && next == "+" && d.peek(2) == ")":
			return engine.Oracle, proof
		}
	case wordToken:
		return d.wordSign(t.text, next)
	default:
	}
	return nil, 0
}

func optionSign(key string) (*engine.Engine, int) {
	switch key = strings.Trim(key, `'"`); {
	case key == "connector" || key == "connector.type" || strings.HasPrefix(key, "execution.") || strings.HasPrefix(key, "table.exec.") ||
		strings.HasPrefix(key, "pipeline.") || strings.HasPrefix(key, "sql-client."):
		return engine.Flink, 5 * proof
	case key == "replication_num" || key == "replication_allocation" || strings.HasPrefix(key, "dynamic_partition."):
		return engine.Doris, 5 * proof
	}
	return nil, 0
}

func (d *detector) wordSign(word, next string) (*engine.Engine, int) {
	third := d.peek(2)
	only := func(when bool, dialect *engine.Engine, weight int) (*engine.Engine, int) {
		if when {
			return dialect, weight
		}
		return nil, 0
	}
	switch word {
	case "overwrite", "serde", "tblproperties", "inpath", "msck":
		return engine.Hive, proof
	case "stored", "partitioned", "lateral":
		return only(next == "as" || next == "by" || next == "view", engine.Hive, proof)
	case "string":
		return only(d.at > 0 && d.isName(-1), engine.Hive, hint)
	case "set":
		switch {
		case d.at > 0:
		case third == "." && isAny(next, "hive", "mapred", "mapreduce", "tez"):
			return engine.Hive, 5 * proof
		case third == "." && next == "odps":
			return engine.ODPS, proof
		case third == "." && next == "spark" && d.peek(3) == "sql":
			return engine.Spark, hint
		case isAny(next, "search_path", "client_encoding", "statement_timeout"):
			return engine.Postgres, proof
		case isAny(next, "names", "foreign_key_checks"):
			return engine.MySQL, proof
		case isAny(next, "nocount", "ansi_nulls", "quoted_identifier"):
			return engine.SQLServer, proof
		}
	case "lifecycle":
		return only(d.ahead(1).kind == numberToken, engine.ODPS, proof)
	case "tunnel":
		return only(d.at == 0 && (next == "upload" || next == "download"), engine.ODPS, proof)
	case "max_pt", "trans_array":
		return only(next == "(", engine.ODPS, proof)
	case "using":
		return only(isAny(next, "parquet", "orc", "delta", "iceberg", "hudi", "csv", "json", "jdbc", "hive", "paimon") && d.tokens[0].text == "create", engine.Spark, proof)
	case "cache", "uncache":
		return only(d.at == 0 && (next == "table" || next == "lazy"), engine.Spark, proof)
	case "temporary", "temp":
		return only(next == "view", engine.Spark, hint)
	case "watermark", "statement":
		return only(next == "for" || next == "set" && d.at == 1, engine.Flink, proof)
	case "proctime", "descriptor", "tumble_start":
		return only(next == "(", engine.Flink, proof)
	case "catalog":
		return only(d.at == 1 && (d.peek(-1) == "use" || third == "with"), engine.Flink, proof)
	case "engine":
		if isAny(third, "innodb", "myisam", "memory") || isAny(next, "innodb", "myisam") {
			return engine.MySQL, proof
		}
		return only(third == "olap", engine.Doris, 5*proof)
	case "auto_increment", "unsigned", "delimiter":
		return only(word == "delimiter" && d.at == 0 || word != "delimiter" && d.isColumnAttribute(), engine.MySQL, proof)
	case "create":
		return only(d.at == 0 && d.isMySQLProgram(), engine.MySQL, proof)
	case "replace", "insert":
		return only(d.at == 0 && (word == "replace" && next == "into" || word == "insert" && next == "ignore"), engine.MySQL, proof-hint)
	case "duplicate", "aggregate":
		if next == "key" && third == "update" {
			return engine.MySQL, proof
		}
		return only(next == "key" && third == "(", engine.Doris, 5*proof)
	case "distributed":
		return only(next == "by" && third == "hash" && d.after(3).text == "buckets", engine.Doris, 5*proof)
	case "unnest":
		return only(next == "(" && d.at > 0 && d.peek(-1) == "join", engine.Trino, hint)
	case "partitioned_by", "external_location", "approx_distinct", "date_parse":
		return only(next == "=" || next == "(", engine.Trino, proof)
	case "conflict", "owner", "language":
		return only(word == "conflict" && d.at > 0 && d.peek(-1) == "on" && (next == "(" || next == "do") || next == "plpgsql" ||
			word == "owner" && next == "to", engine.Postgres, proof)
	case "serial", "bigserial", "jsonb", "timestamptz", "bytea":
		return only(d.at > 1 && d.isName(-1) && isAny(d.peek(-2), "(", ",") && d.tokens[0].text == "create" && d.peek(-1) != "select", engine.Postgres, proof-hint)
	case "varchar2", "nvarchar2":
		return only(next == "(", engine.Oracle, proof)
	case "uniqueidentifier", "datetime2":
		return only(d.isColumnAttribute(), engine.SQLServer, proof)
	case "nolock":
		return only(d.at > 1 && d.peek(-2) == "with" && d.peek(-1) == "(", engine.SQLServer, proof)
	case "declare":
		return only(d.at == 0 && d.ahead(1).kind == variableToken, engine.SQLServer, proof)
	case "dbo":
		return only(d.at > 0 && (next == "." && d.peek(-1) == "." || next == "]" && third == "."), engine.SQLServer, hint)
	}
	return nil, 0
}

// isColumnAttribute reports whether the word at hand follows a column's name or type in CREATE TABLE.
func (d *detector) isColumnAttribute() bool {
	if d.at < 3 || d.tokens[0].text != "create" || d.ahead(-1).role&(reserved|infix) != 0 || d.peek(-1) == "by" {
		return false
	}
	return (d.isName(-1) || d.peek(-1) == ")") && !slices.ContainsFunc(d.tokens[max(0, d.at-maxDepth):d.at], func(t token) bool { return t.text == "select" })
}

// isMySQLProgram reports whether the CREATE at hand makes a routine, trigger, event or view as only MySQL writes them.
// Tools that export one often leave out DELIMITER.
func (d *detector) isMySQLProgram() bool {
	header := d.tokens[:min(len(d.tokens), maxDepth)]
	switch d.peek(1) {
	case "definer", "algorithm":
		return d.peek(2) == "="
	case "event":
		return slices.ContainsFunc(header, func(t token) bool { return t.text == "schedule" })
	case "procedure":
		// In other engines AS, IS or LANGUAGE comes before the body.
		open := slices.IndexFunc(header, func(t token) bool { return t.text == "(" })
		return open > 0 && !slices.ContainsFunc(header[:open], func(t token) bool { return t.kind == variableToken || t.text == "as" || t.text == "is" }) &&
			isAny(d.after(open).text, "begin", "comment", "deterministic", "modifies", "reads", "insert", "update", "delete", "replace")
	case "trigger":
		row := slices.IndexFunc(header, func(t token) bool { return t.text == "row" })
		return row > 0 && isAny(d.peek(row+1), "begin", "insert", "update", "delete", "replace", "set")
	}
	return false
}

// isQuotedName reports whether the token at hand is in double quotes, where Hive could not have a string.
func (d *detector) isQuotedName() bool {
	if t := d.tok(); t.kind != stringToken || d.text[t.start] != '"' || d.at == 0 {
		return false
	}
	before, next := d.peek(-1), d.peek(1)
	return before == "." && d.touches(0) && d.at > 1 && d.touches(-1) ||
		next == "." && d.touches(1) && d.touches(2) && d.ahead(2).kind != endToken || isAny(before, "into", "join", "view") ||
		before == "from" && next != ")" && isAny(d.tokens[0].text, "select", "with", "insert", "create")
}
