package shell

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// bqValued lists the flags of bq whose value may be the next word.
const bqValued = "--project_id --dataset_id --location --format --job_id --destination_table --parameter -n --max_rows --label " +
	"--source_format --schema --skip_leading_rows -F --field_delimiter --quote --null_marker --max_bad_records -E --encoding " +
	"--destination_format --compression --view --materialized_view --description --expiration --time_partitioning_field " +
	"--time_partitioning_type --time_partitioning_expiration --clustering_fields --range_partitioning --schema_update_option " +
	"--maximum_bytes_billed --schedule --display_name --target_dataset --data_source --params -p --external_table_definition " +
	"--hive_partitioning_mode --hive_partitioning_source_uri_prefix --destination_kms_key --flagfile"

// A bqCommand is one run of BigQuery's client.
type bqCommand struct {
	*evaluator
	options
	session
	words []string // the whole command line, after bq
}

func (e *evaluator) runBigQuery(args []value) {
	o := parseOptions(args, bqValued, "")
	if len(o.operands) == 0 {
		return
	}
	info := connection.Product("bigquery")
	c := bqCommand{evaluator: e, options: o, words: e.filledAll(args)}
	info.Database, info.Schema = e.filled(o.last("--project_id").Text), e.filled(o.last("--dataset_id").Text)
	if project, dataset, ok := strings.Cut(info.Schema, ":"); ok {
		info.Database, info.Schema = project, dataset
	}
	c.session = session{Connection: transfer.Connection(info), dialect: info.Dialect, vars: e.environment()}
	switch command, rest := o.operands[0].Text, e.filledAll(o.operands[1:]); {
	case c.has("--dry_run"):
	case command == "query":
		c.query(o.operands[1:])
	case command == "load" && len(rest) >= 2:
		c.load(rest[0], rest[1], strings.Join(rest[2:], "")+o.last("--schema").Text)
	case command == "cp" && len(rest) == 2:
		for from := range strings.SplitSeq(rest[0], ",") {
			c.copy(transfer.Input{Dataset: c.table(from)}, c.table(rest[1]), nil)
		}
	case command == "extract" && len(rest) == 2:
		for to := range strings.SplitSeq(rest[1], ",") {
			c.copy(transfer.Input{Dataset: c.table(rest[0])}, resolve.Dataset{Path: to}, nil)
		}
	case command == "mk" || command == "update":
		c.define(rest)
	}
}

func (c bqCommand) has(flag string) bool {
	return slices.Contains(c.words, flag) || slices.Contains(c.words, flag+"=true")
}

// table reads project:dataset.table, less the partition or snapshot that follows a $ or an @.
func (c bqCommand) table(name string) resolve.Dataset {
	name = bqDecorator().ReplaceAllLiteralString(strings.Trim(name, "`'\""), "")
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 {
		name = name[:colon] + "." + name[colon+1:]
	}
	return resolve.Dataset{Connection: c.Connection, Dialect: c.dialect, Name: "`" + name + "`"}
}

var bqDecorator = lazyRegexp(`(?:\$(?:\d+|\$\{[^}]*\}\d*|__\w+__)|@-?\d+)$`)

func (c bqCommand) query(words []value) {
	sql := eval.Join(words, " ")
	if file := c.last("--flagfile").Text; file != "" {
		sql = c.scriptFile(file)
	} else if len(words) == 0 {
		sql = eval.Concat(c.scriptOnInput()...)
	}
	destination := c.filled(c.last("--destination_table").Text)
	if dataset := c.filled(c.last("--target_dataset").Text); dataset != "" && destination != "" && !strings.Contains(destination, ".") {
		destination = dataset + "." + destination
	}
	switch {
	case destination == "":
		c.send(c.session, sql)
	case c.has("--append_table"):
		if script, ok := c.scriptOf(c.session, sql); ok {
			c.copy(transfer.Input{Query: script}, c.table(destination), nil)
		}
	default:
		c.create("TABLE", destination, sql)
	}
}

func (c bqCommand) create(kind, name string, query value) {
	if _, known := c.scriptOf(c.session, query); known {
		start := eval.Literal("CREATE OR REPLACE " + kind + " " + c.table(name).Name + " AS ")
		if origin, ok := query.OriginAt(0); ok {
			start = eval.Written(start.Text, origin)
		}
		c.send(c.session, eval.Concat(start, query))
	}
}

// load takes a schema that is written as name:type,name:type, and leaves one in a file to the table's DDL.
func (c bqCommand) load(table, sources, schema string) {
	var columns []string
	if !strings.HasSuffix(schema, ".json") && !strings.Contains(schema, "${") {
		for field := range strings.FieldsFuncSeq(schema, func(r rune) bool { return r == ',' }) {
			name, _, _ := strings.Cut(field, ":")
			columns = append(columns, strings.TrimSpace(name))
		}
	}
	for from := range strings.SplitSeq(sources, ",") {
		if !strings.Contains(from, "://") && !strings.HasPrefix(from, "${") {
			from, _ = c.rowFile(from)
		}
		c.copy(fileSource(from), c.table(table), columns)
	}
}

func (c bqCommand) copy(from transfer.Input, to resolve.Dataset, columns []string) {
	if !c.isNew("bq", from, to) {
		return
	}
	copied := transfer.Copy{Origin: c.origin(), Kind: "copy", Text: "bq " + strings.Join(c.words, " "), From: from, To: to, Columns: columns}
	if copied.ByName = from.Path == "" && to.Path == ""; from.Query.Text != "" {
		copied.Origin, copied.Text = from.Query.Origin, from.Query.Text
	}
	c.job.Add(copied)
}

// define follows bq mk and bq update, of which only views, external tables and transfers have lineage.
func (c bqCommand) define(names []string) {
	switch external := c.filled(c.last("--external_table_definition").Text); {
	case c.has("--transfer_config"):
		gap := c.gapHere(graph.GapUnsupported, "", "bq sets up a transfer or a scheduled query, which is not followed")
		gap.Mentions = graph.MentionsOf(strings.Join(c.words, " "))
		c.job.Gap(gap)
	case len(names) == 0:
	case c.last("--view").Text != "":
		c.create("VIEW", names[0], c.last("--view"))
	case c.last("--materialized_view").Text != "":
		c.create("MATERIALIZED VIEW", names[0], c.last("--materialized_view"))
	case strings.Contains(external, "://"): // schema@FORMAT=uri
		c.load(names[0], external[strings.LastIndexByte(external, '=')+1:], "")
	case external != "":
		c.gap(graph.GapUnsupported, "", "the files of the external table %s are named in %s, which is not read", names[0], external)
	}
}
