package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var fileFormats = strings.Fields("csv json parquet orc text textFile avro xml")

// reading follows the ways in which Spark, Snowpark and Flink's tables start a frame.
func (r *reader) reading(c *call) value {
	owner := c.Parent()
	switch {
	case c.Name == "@" && owner != nil && owner.Find("udf", "pandas_udf") != nil:
		return &call{Name: userFunction, Args: c.Args, Called: true}
	case c.Name == "*" || owner == nil && c.On == nil || !c.Called && !r.Language().BareCalls:
		return nil
	case owner != nil && owner.Name == "na" && is(c.Name, "fill", "replace", "drop"):
		return owner.On
	case is(plainName(c.Name), "createdataframe", "todf", "tods", "fromdatastream", "fromchangelogstream") && (len(c.Carries) > 0 || c.Name != "toDF"):
		return r.madeFrame(c)
	case c.Name == "broadcast" && len(c.Args) == 1:
		if f, ok := c.Args[0].(*frame); ok {
			return f
		}
	case owner == nil:
	case owner.Name == "DeltaTable" && c.Name == "forName":
		return r.mergeTarget(spark.table(r.text(c.Arg(1, "tableOrViewName"))), c.At)
	case owner.Name == "DeltaTable" && c.Name == "forPath":
		return r.mergeTarget(resolve.Dataset{Path: r.text(c.Arg(len(c.Args)-1, "path"))}, c.At)
	case is(c.Name, "createTemporaryView", "registerTable", "create_temporary_view", "registerDataFrameAsTable") && len(c.Args) >= 2:
		name, rows := c.Args[0], c.Args[1]
		if !r.IsText(name) {
			name, rows = rows, name
		}
		if f := r.asFrame(rows, c.At); f != nil {
			r.createView(r.inClient(f, cmp.Or(r.sessionOf(owner), flink)), r.text(name), c.At)
		}
		return program.None{}
	case c.Name == "setCurrentDatabase", c.Name == "useDatabase", c.Name == "useCatalog":
		to, text := cmp.Or(r.sessionOf(owner), flink), map[bool]string{true: "USE CATALOG ", false: "USE "}[c.Name == "useCatalog"]
		return r.execute(to, eval.Written(text+quote(r.text(c.Arg(0))), c.At), c)
	case owner.Find("read", "readStream") != nil && (is(c.Name, "load", "table", "jdbc") || slices.Contains(fileFormats, c.Name)):
		return r.load(c)
	case is(c.Name, "table", "from", "from_path") && len(c.Args) == 1 && r.sessionOf(owner) != client{}:
		return r.table(r.sessionOf(owner), r.text(c.Arg(0)), c.At)
	case is(c.Name, "textFile", "wholeTextFiles", "sequenceFile", "readTextFile", "objectFile") && len(c.Args) > 0:
		return r.dataset(resolve.Dataset{Path: r.text(c.Arg(0))}, c.At)
	}
	return nil
}

// sessionOf gives the engine of a session that has DataFrames, or nothing.
func (r *reader) sessionOf(c *call) client {
	if to, known := r.connectionOf(c); known && to.meaning().DataFrames {
		return to
	}
	return client{}
}

func (r *reader) inClient(f *frame, to client) *frame {
	if f.client == to {
		return f
	}
	own := r.newFrame(to, f.at, eval.Written("SELECT * FROM "+f.name, f.at), f)
	own.client = to
	return own
}

// madeFrame gives a frame of rows that the program holds.
func (r *reader) madeFrame(c *call) value {
	if f, ok := c.Arg(0, "data").(*frame); ok && len(c.Args) == 1 && len(c.Named) == 0 && c.Name == "createDataFrame" {
		own := (&step{reader: r, of: f, at: c.At}).project("*")
		own.isPandas = false
		return own
	}
	return r.untraced(r.Carried(append([]value{c.Arg(0, "data")}, ifHoldsRows(c)...)...), c.At)
}

func ifHoldsRows(c *call) []value {
	if strings.HasPrefix(c.Name, "to") {
		return []value{c.On}
	}
	return nil
}

// An endpoint is a dataset, or a query of a database.
type endpoint struct {
	datasets []resolve.Dataset
	client   client
	query    value
	nowhere  bool
}

func (r *reader) rowsOf(e endpoint, format string, at eval.Origin) *frame {
	if e.query != nil {
		text := r.Text(e.query)
		if text.Whole {
			r.unknown(at, "the query", text)
			return r.untraced(nil, at)
		} else if !startsAsQuery().MatchString(strings.TrimLeft(text.Text, "( \t\r\n")) || strings.HasPrefix(strings.TrimSpace(text.Text), "(") {
			text = eval.Concat(eval.Written("SELECT * FROM ", at), text)
		}
		return r.query(e.client, text, at)
	}
	if len(e.datasets) == 0 && !e.nowhere && !r.guessing {
		r.gap(at, graph.GapUnsupported, format, r.file.Text, "what the %s source reads is not known", format)
	}
	var all *frame
	for _, d := range e.datasets {
		f := r.dataset(d, at)
		if all != nil {
			f, _ = r.Join(all, f).(*frame)
		}
		all = f
	}
	if all == nil {
		return r.untraced(nil, at)
	}
	return all
}

func (r *reader) load(c *call) value {
	o := r.builderOptions(c.Parent())
	maps.Copy(o, namedOptions(c))
	format, session := strings.ToLower(cmp.Or(r.option(o, "format"), c.Name)), cmp.Or(r.sessionOf(c.Find("read", "readStream")), spark)
	switch {
	case c.Name == "table" && r.option(o, "url") == "" && productIn(format) != "bigquery":
		return r.table(session, r.text(c.Arg(0, "tableName")), c.At)
	case c.Name == "jdbc":
		format, o["url"], o["dbtable"] = c.Name, c.Arg(0, "url"), c.Arg(1, "table")
		r.addOptions(o, c.Arg(len(c.Args)-1, "properties"))
	case len(c.Args) > 0 && (c.Name == "load" || c.Name == "parquet"):
		o["path"] = r.NewList(r.list(c.Args...)...)
	case len(c.Args) > 0:
		o["path"] = c.Args[0]
	}
	return r.rowsOf(r.endpointOf(format, o), format, c.At)
}

// connectors lists, for a word in a format's name, its system and the options that name a database and a table there.
var connectors = []struct {
	word, system     string
	databases, names []string
}{
	{"kafka", "kafka", nil, []string{"subscribe", "topic", "subscribepattern"}},
	{"kudu", "kudu", nil, []string{"kudu.table"}},
	{"mongo", "mongodb", []string{"database", "spark.mongodb.database"}, []string{"collection", "spark.mongodb.collection"}},
	{"elasticsearch", "elasticsearch", nil, []string{"es.resource", "path"}},
	{"cassandra", "cassandra", []string{"keyspace"}, []string{"table"}},
	{"bigquery", "bigquery", []string{"project"}, []string{"table", "path"}},
	{"snowflake", "snowflake", []string{"sfdatabase"}, []string{"dbtable"}},
	{"doris", "doris", nil, []string{"doris.table.identifier"}},
	{"starrocks", "starrocks", nil, []string{"starrocks.table.identifier"}},
	{"hbase", "hbase", nil, []string{"hbase.table"}},
	{"phoenix", "phoenix", nil, []string{"table"}},
	{"redis.", "redis", nil, []string{"table"}},
	{"dynamodb", "dynamodb", nil, []string{"dynamodb.input.tablename", "dynamodb.output.tablename"}},
	{"hudi", "hive", []string{"hoodie.datasource.hive_sync.database"}, []string{"hoodie.datasource.hive_sync.table"}},
}

func (r *reader) endpointOf(format string, o options) (e endpoint) {
	if is(format, "console", "memory", "noop", "rate", "socket") {
		return endpoint{nowhere: true}
	} else if format == "es" {
		format = "elasticsearch"
	}
	name := r.option(o, "dbtable", "table")
	for _, c := range connectors {
		if strings.Contains(format, c.word) && (r.option(o, c.names...) != "" || o["query"] != nil) {
			e.client = clientOf(connection.Product(c.system))
			e.client.Database, e.client.Schema = r.option(o, c.databases...), r.option(o, "sfschema")
			for _, own := range r.list(cmp.Or(o[c.names[0]], value(program.String(r.option(o, c.names...))))) {
				for each := range strings.SplitSeq(r.text(own), ",") {
					e.datasets = append(e.datasets, e.client.table(strings.TrimSpace(strings.TrimPrefix(each, "impala::"))))
				}
			}
			e.query = o["query"]
			return e
		}
	}
	if url := r.option(o, "url"); url != "" && (name != "" || o["query"] != nil) {
		e.client = clientOf(transfer.Database(url, transfer.ProductHinted(r.option(o, "driver")+" "+format+" "+url)))
		if e.query = o["query"]; strings.HasPrefix(strings.TrimSpace(name), "(") {
			e.query = cmp.Or(o["dbtable"], o["table"])
		}
		e.datasets = []resolve.Dataset{e.client.table(name)}
		return e
	}
	for _, own := range r.list(cmp.Or(o["path"], o["paths"])) {
		if text := r.text(own); is(format, "iceberg", "paimon", "hive") && !strings.Contains(text, "/") {
			e.datasets = append(e.datasets, spark.table(text))
		} else {
			e.datasets = append(e.datasets, resolve.Dataset{Path: text})
		}
	}
	return e
}

func (r *reader) writeTo(f *frame, e endpoint, at eval.Origin) {
	switch r.followed[at] = true; {
	case len(e.datasets) > 0 || e.nowhere:
	case r.guessing:
		r.leaveToCallers(at)
	default:
		r.save(f, resolve.Dataset{}, byName, at)
	}
	for _, d := range e.datasets {
		r.save(f, d, byName, at)
	}
}

// savedByConnector follows the methods that connectors add to frames and RDDs. Java passes the rows first.
func (r *reader) savedByConnector(c *call) bool {
	rows, args := c.On, c.Args
	if len(args) > 1 && !r.IsText(args[0]) {
		rows, args = args[0], args[1:]
	}
	given := &call{Args: args}
	var e endpoint
	switch c.Name {
	case "saveToEs", "saveJsonToEs", "saveToEsWithMeta":
		e = r.endpointOf("es", options{"es.resource": given.Arg(0)})
	case "saveToCassandra":
		e = r.endpointOf("cassandra", options{"keyspace": given.Arg(0), "table": given.Arg(1)})
	case "saveToPhoenix":
		e = r.endpointOf("phoenix", options{"table": given.Arg(0)})
	case "saveAsNewAPIHadoopDataset", "saveAsHadoopDataset":
	default:
		return false
	}
	r.writeTo(r.asFrame(rows, c.At), e, c.At)
	return true
}

// writing follows a DataFrame's writers.
func (r *reader) writing(c *call) value {
	if c.Name == "execute" && c.Find("merge") != nil {
		return r.merge(c)
	}
	if is(c.Name, "saveAsTextFile", "saveAsObjectFile", "saveAsSequenceFile", "writeAsText", "writeAsCsv") && len(c.Args) > 0 {
		r.save(r.asFrame(c.On, c.At), resolve.Dataset{Path: r.text(c.Arg(0))}, byName, c.At)
		return program.None{}
	}
	if strings.HasPrefix(c.Name, "save") && c.Called && r.savedByConnector(c) {
		return program.None{}
	}
	name := plainName(c.Name)
	if !is(name, "saveastable", "insertinto", "save", "jdbc", "start", "totable", "table", "append", "create", "createorreplace", "replace", "overwrite",
		"overwritepartitions") && !slices.Contains(fileFormats, c.Name) {
		return nil
	}
	writer := c.Parent().Find("write", "writeStream", "writeTo")
	if writer == nil || writer.Name != "writeTo" && is(name, "append", "create", "replace", "overwrite") {
		return nil
	}
	for at := c; at != writer.Parent(); at = at.Parent() {
		r.followed[at.At] = true
	}
	o, f := r.builderOptions(c.Parent()), r.asFrame(writer.On, c.At)
	maps.Copy(o, namedOptions(c))
	format, appends := strings.ToLower(cmp.Or(r.option(o, "format"), name)), strings.Contains(strings.ToLower(r.option(o, "mode")), "append")
	switch {
	case f == nil:
		r.leaveToCallers(c.At)
	case o["foreachbatch"] != nil:
		r.Guess(o["foreachbatch"], nil, f)
	case o["foreach"] != nil:
		r.sink(o["foreach"], []program.Data{f}, c.At)
	case writer.Name == "writeTo":
		r.save(f, f.client.table(r.text(writer.Arg(0))), map[bool]mode{true: asNewTable, false: byName}[strings.Contains(name, "create") || name == "replace"], c.At)
	case name == "insertinto":
		r.save(f, f.client.table(r.text(c.Arg(0, "tableName"))), byPosition, c.At)
	case is(name, "saveastable", "totable", "table"):
		table := strings.Join(strings.Fields(r.Text(r.Method(&call{Name: "join", On: program.String("."), Args: []value{r.NewList(r.list(c.Arg(0, "name", "tableName", "table_name"))...)}, Called: true})).Text), "")
		r.save(f, f.client.table(table), map[bool]mode{true: byName, false: asNewTable}[appends || name != "saveastable"], c.At)
	case name == "jdbc":
		o["url"], o["dbtable"] = c.Arg(0, "url"), c.Arg(1, "table")
		r.addOptions(o, c.Arg(len(c.Args)-1, "properties"))
		r.writeTo(f, r.endpointOf(name, o), c.At)
	default:
		o["path"] = cmp.Or(c.Arg(0), o["path"])
		r.writeTo(f, r.endpointOf(format, o), c.At)
	}
	return r.Unknown("query")
}
