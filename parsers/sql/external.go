package sql

import (
	"path"
	"slices"
	"strings"
)

// This file reads what stands in FROM for data that it only describes: a stage, a file's name, or a function such as
// read_csv, table_changes or mysql.

// signatures names the positional arguments of such functions, and of ClickHouse's table engines of the same names.
var signatures = func() map[string][]string {
	all := make(map[string][]string)
	for parameters, functions := range map[string]string{
		"path": `read_csv read_csv_auto read_parquet parquet_scan read_json read_json_auto read_ndjson read_ndjson_auto
			read_json_objects read_ndjson_objects read_text read_blob read_xlsx read_xml read_avro st_read delta_scan iceberg_scan
			read_files cloud_files file s3 gcs oss cosn url hdfs local http files deltalake iceberg icebergs3 hudi s3queue
			openrowset read_nos`,
		"cluster path":           "s3cluster hdfscluster urlcluster filecluster deltalakecluster icebergs3cluster hudicluster",
		"account container path": "azureblobstorage azurequeue",
		"table": `table_changes query_table dictionary hudi_table_changes hudi_query paimon_incremental_query
			paimon_incremental_between_timestamp paimon_incremental_to_auto_tag`,
		"cluster database table":             "remote remotesecure cluster clusterallreplicas distributed",
		"database table":                     "buffer merge",
		"host database table":                "mysql postgresql materializedpostgresql",
		"host database collection":           "mongodb",
		"url database table":                 "jdbc",
		"connection schema table":            "postgres_scan",
		"kafka_broker_list kafka_topic_list": "kafka read_kafka",
	} {
		for function := range strings.FieldsSeq(functions) {
			all[function] = strings.Fields(parameters)
		}
	}
	return all
}()

// externalSource reads one, if it is next.
func (p *grammar) externalSource(s *Source) bool {
	switch t := p.tok(); {
	case p.dialect.Stages && (t.kind == variableToken || t.kind == stringToken && p.text[t.start+1] == '@'):
		s.Path = p.pathSide().Path
	case t.kind == stringToken && p.dialect.FileTables && !p.dialect.Stages || t.kind == stringToken && strings.Contains(p.raw(t), "/"),
		t.kind == quotedToken && p.dialect.FileTables && isFileName(unquote(p.raw(t), false)):
		if text := unquote(p.raw(p.next()), false); isFileName(text) || strings.Contains(text, "/") {
			s.Path = text
		} else {
			s.Table = p.parsedName(text)
		}
	case p.peek(1) != "(":
		return false
	case t.text == "semantic_view":
		p.at++
		end := p.open()
		s.Table, p.at = p.tableName(), end+1
	case t.text == "view" && p.startsQuery(1):
		p.at++
		s.Query = p.subquery(Subquery, p.at).Query
	case t.text == "changetable" && p.dialect.Functions.Has(t.text), isAny(t.text, "appends", "changes") && p.peek(2) == "table":
		p.at++
		end := p.open()
		p.at++
		s.Table = p.tableName()
		p.close(end)
	case signatures[t.text] != nil && (p.dialect.Functions.Has(t.text) || strings.Contains(t.text, "_") && p.isString(2)):
		return p.describedSource(s)
	default:
		return false
	}
	return true
}

func isFileName(text string) bool {
	extension := strings.ToLower(path.Ext(strings.TrimSuffix(strings.TrimSuffix(text, ".gz"), ".zst")))
	return isAny(extension, ".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".txt", ".log", ".avro", ".orc", ".arrow")
}

// describedSource reads a function of signatures. It leaves one whose arguments name no dataset, to be reported.
func (p *grammar) describedSource(s *Source) bool {
	first := p.at
	function := p.next().text
	arguments := p.constantArguments(signatures[function])
	var paths []string
	for _, argument := range arguments {
		if isAny(argument.Key, "path", "bulk", "uri", "file_path", "location", "url") && function != "jdbc" && argument.Value != "" {
			paths = append(paths, argument.Value)
		}
	}
	switch table := ownTable(function, arguments); {
	case function == "openrowset" && p.tokens[first+2].text != "bulk", function == "merge":
	case len(paths) > 0:
		s.Path, s.MorePaths = paths[0], paths[1:]
		return true
	case strings.Contains(optionValue(arguments, "table"), "/"):
		s.Path = optionValue(arguments, "table")
		return true
	case len(table) > 0:
		s.Table = table
		return true
	case !slices.Contains(signatures[function], "path"):
		s.Remote = slices.Concat(arguments, []Option{{"connector", function}})
		return true
	}
	p.at = first
	return false
}

// ownTable gives the table of the engine's own that a function or table engine stands for, if it stands for one.
func ownTable(function string, arguments []Option) Name {
	if signature := signatures[function]; len(signature) == 0 || !isAny(signature[0], "table", "cluster", "database") {
		return nil
	}
	return slices.Concat(ParseName(optionValue(arguments, "database")), ParseName(optionValue(arguments, "table")))
}

// constantArguments: "(" [name ("=" | "=>" | ":=")] value {"," ...} ")". Positional ones take the names of a signature,
// and any beyond it, such as passwords, are left out. A list gives one option for each of its values.
func (p *grammar) constantArguments(signature []string) (list []Option) {
	end := p.open()
	for place := 0; p.at < end; p.take(",") {
		key := ""
		switch {
		case isAny(p.peek(1), "=", "=>", ":=") && (p.isName(0) || p.isString(0)):
			key = p.label()
			p.at++
		case p.is("bulk"):
			key = p.identifier()
		case place < len(signature):
			key, place = signature[place], place+1
			if key == "database" && p.peek(1) == "." { // db.t, which takes the place of both
				place = len(signature)
			}
		}
		if p.is("array") && p.peek(1) == "[" {
			p.at++
		}
		if p.is("[") || key == "bulk" && p.is("(") {
			for closer := int(p.next().partner); p.at < closer; p.take(",") {
				list = append(list, Option{key, p.constantText(closer)})
			}
			p.next()
		} else if value := p.constantText(end); key != "" {
			list = append(list, Option{key, value})
		}
	}
	p.want(")")
	return list
}

// constantText reads one argument as text: a name, or strings joined by ||. What is not constant is an unknown variable.
func (p *grammar) constantText(end int) string {
	var text strings.Builder
	for ok := true; ok; ok = p.takePair("|", "|") {
		first := p.at
		if p.isString(0) || p.isString(1) && p.touches(1) && p.isName(0) {
			text.WriteString(p.stringValue())
			first = p.at
		}
		for p.at < end && !p.is(",") && !p.is("|") {
			p.skip()
		}
		switch rest := p.tokens[first:p.at]; {
		case len(rest) == 0 || rest[0].text == "currentdatabase":
		case !slices.ContainsFunc(rest, func(t token) bool { return t.text != "." && t.kind != wordToken && t.kind != quotedToken }) &&
			!p.is("|") && p.tokens[first-1].text != "|":
			text.WriteString(p.text[rest[0].start:rest[len(rest)-1].end])
		default:
			text.WriteString("${" + p.unknownName(rest) + "}")
		}
	}
	for p.at < end && !p.is(",") {
		p.skip()
	}
	return text.String()
}

// unknownName names an expression whose value is not known, after its first word. A string in it may be a password.
func (p *grammar) unknownName(tokens []token) string {
	for i := range tokens {
		if t := &tokens[i]; t.kind == wordToken || t.kind == variableToken {
			return strings.Trim(p.raw(t), "@${}")
		}
	}
	return "value"
}
