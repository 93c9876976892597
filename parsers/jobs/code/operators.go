package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An operator is one of Airflow's own, with its arguments.
type operator struct {
	name string
	options
	at eval.Origin
}

func (r *reader) runTask(t *task, defaults options) {
	t.defaults = defaults
	if t.instance != nil {
		if execute := r.Member(t.instance, "execute"); execute != nil {
			t.result = r.Guess(execute, nil, r.context())
			return
		}
	}
	op := r.operatorOf(t)
	for _, mapped := range r.expansions(t.made) {
		own := operator{op.name, maps.Clone(op.options), op.at}
		if op.options["runs_result"] != nil && mapped != nil {
			own.options["op_kwargs"] = r.NewMap(keysOf(mapped), valuesOf(mapped))
		} else {
			maps.Copy(own.options, namedOptions(&call{Named: mapped}))
		}
		t.result = r.operate(own)
	}
}

func keysOf(args []program.Argument) (keys []value) {
	for _, arg := range args {
		keys = append(keys, program.String(arg.Name))
	}
	return keys
}

func valuesOf(args []program.Argument) (values []value) {
	for _, arg := range args {
		values = append(values, arg.Value)
	}
	return values
}

// expansions gives the further arguments of each run of a task: one set, unless it is mapped over lists.
func (r *reader) expansions(made *call) [][]program.Argument {
	runs := [][]program.Argument{nil}
	for _, later := range made.Later {
		for _, arg := range later.Named {
			items := []value{r.resultOf(arg.Value)}
			if later.Name == "expand" {
				items = r.list(items...)
			}
			var more [][]program.Argument
			for _, run := range runs {
				for _, item := range items {
					r.Spend(1)
					more = append(more, append(slices.Clip(run), program.Argument{Name: arg.Name, Value: item}))
				}
			}
			runs = more
		}
	}
	return runs
}

// resultOf gives what a task has returned, for one that is passed to another.
func (r *reader) resultOf(v value) value {
	if t, ok := v.(*task); ok {
		return cmp.Or(t.result, value(r.Unknown(t.id)))
	}
	return v
}

func (r *reader) operatorOf(t *task) operator {
	op := operator{t.made.Name, maps.Clone(t.defaults), t.made.At}
	for _, arg := range slices.Backward(t.made.Named) {
		name, v := strings.ToLower(arg.Name), arg.Value
		if t.instance != nil {
			v = cmp.Or(r.Member(t.instance, arg.Name), v)
		}
		op.options[name] = r.resultOf(v)
	}
	return op
}

func (r *reader) context() value {
	keys, values := []value{program.String("params")}, []value{r.params()}
	for _, name := range [...]string{"ds", "ds_nodash", "execution_date", "logical_date", "ti", "task_instance"} {
		keys, values = append(keys, program.String(name)), append(values, &call{Name: name})
	}
	return r.NewMap(keys, values)
}

// movesNoData matches the operators that only wait, tell, branch, or make and remove infrastructure.
var movesNoData = lazy.Regexp(`Dummy|Empty|Sensor|TaskMarker|Branch|Email|Slack|Telegram|Dingding|Discord|TriggerDagRun|LatestOnly|Http|ShortCircuit|SubDag|^Base|` +
	`Delete|Terminate|(?:Create|Start|Stop|Pause|Resume)(?:Empty)?(?:Dataset|Bucket|Cluster|Table|Instance)|List|Get(?:Dataset|Bucket)|Crawler`)

func (r *reader) operate(op operator) (result value) {
	r.followed[op.at] = true
	o, emitted := op.options, r.emitted
	from, to, transfers := splitTransfer(op.name)
	switch {
	case o["python_callable"] != nil:
		result = r.callPython(op)
	case o["bash_command"] != nil || o["command"] != nil && strings.Contains(op.name, "SSH"):
		r.runCommand(cmp.Or(o["bash_command"], o["command"]), o["env"], op.at)
	case o["application"] != nil:
		words := []value{program.String("spark-submit"), program.String("--class"), cmp.Or(o["java_class"], value(program.String("main"))), o["application"]}
		for _, arg := range r.list(o["application_args"]) {
			words = append(words, r.renderedValue(r.resultOf(arg), op.at))
		}
		r.runCommand(r.NewList(words...), nil, op.at)
	case o["configuration"] != nil && strings.Contains(op.name, "BigQuery"):
		r.bigQueryJob(op)
	case transfers:
		r.transfer(op, from, to)
	case cmp.Or(o["sql"], o["hql"], o["bql"], o["query"]) != nil:
		result = r.runStatements(op, r.operatorClient(op, op.name), "sql", "hql", "bql", "query")
	case strings.Contains(op.name, "CreateExternalTable") && o["source_objects"] != nil:
		r.transfer(op, "GCS", "BigQuery")
	case !movesNoData().MatchString(op.name) && (o["inlets"] == nil || o["outlets"] == nil):
		r.gap(op.at, graph.GapOpaqueProgram, op.name, "", "what %s reads and writes is not known", op.name)
	}
	if r.emitted == emitted {
		r.declaredFlow(op)
	}
	return result
}

func (r *reader) callPython(op operator) value {
	function, isOwn := op.options["python_callable"].(*program.Function)
	if !isOwn {
		name := r.text(op.options["python_callable"])
		r.gap(op.at, graph.GapMissingFile, name, "", "the task's function %s is not among the files", name)
		return nil
	}
	var args []value
	for _, arg := range r.list(op.options["op_args"]) {
		args = append(args, r.renderedValue(r.resultOf(arg), op.at))
	}
	var named []program.Argument
	for _, entries := range []*eval.Map{r.Entries(op.options["op_kwargs"]), r.Entries(r.context())} {
		for i := 0; entries != nil && i < len(entries.Keys); i++ {
			name := r.text(entries.Keys[i])
			if !slices.ContainsFunc(named, func(arg program.Argument) bool { return arg.Name == name }) {
				named = append(named, program.Argument{Name: name, Value: r.renderedValue(r.resultOf(entries.Values[i]), op.at)})
			}
		}
	}
	if templates := op.options["templates_dict"]; templates != nil {
		named = append(named, program.Argument{Name: "templates_dict", Value: templates})
	}
	result := r.GuessNamed(function, args, named)
	if op.options["runs_result"] == true {
		r.runCommand(result, nil, op.at)
	}
	return result
}

// operatorClient gives the database that some words of an operator's name, or else its connection's name, stand for.
func (r *reader) operatorClient(op operator, words string) client {
	o, product := maps.Clone(op.options), productIn(words)
	if o["conn_id"] == nil {
		o["conn_id"] = connectionID(o)
		for name, v := range op.options {
			if strings.HasSuffix(name, "conn_id") && product != "" && productIn(name) == product {
				o["conn_id"] = v
			}
		}
	}
	return r.connectedTo(cmp.Or(product, productIn(r.option(o, "conn_id"))), o)
}

func (r *reader) runStatements(op operator, to client, names ...string) (last value) {
	defer func(outer map[string]string) { r.given.Vars = outer }(r.given.Vars)
	r.given.Vars = r.variables(cmp.Or(op.options["hiveconfs"], op.options["hive_conf"]))
	for _, name := range names {
		for _, item := range r.list(op.options[name]) {
			for _, text := range r.variants(r.Text(item), op.at) {
				if destination := op.options["destination_dataset_table"]; r.text(destination) != "" && !text.Whole {
					r.save(r.query(to, text, op.at), r.bigQueryTable(r.renderedValue(destination, op.at)), byName, op.at)
				} else {
					last = r.execute(to, text, &call{Name: "run", At: op.at})
				}
			}
		}
	}
	return last
}

func (r *reader) bigQueryJob(op operator) {
	kinds := options{}
	r.addOptions(kinds, op.options["configuration"])
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		own := operator{op.name, options{"project_id": op.options["project_id"]}, op.at}
		r.addOptions(own.options, kinds[kind])
		destination := cmp.Or(own.options["destinationtable"], own.options["destination_table"])
		switch kind {
		case "query":
			own.options["destination_dataset_table"] = destination
			r.runStatements(own, r.connectedTo("bigquery", own.options), "query")
		case "load":
			r.save(r.rowsOf(r.endpointOf("", options{"path": own.options["sourceuris"]}), kind, op.at), r.bigQueryTable(destination), byName, op.at)
		case "copy":
			r.save(r.dataset(r.bigQueryTable(own.options["sourcetable"]), op.at), r.bigQueryTable(destination), byName, op.at)
		case "extract":
			r.writeTo(r.dataset(r.bigQueryTable(own.options["sourcetable"]), op.at), r.endpointOf("", options{"path": own.options["destinationuris"]}), op.at)
		}
	}
}

var transferName = lazy.Regexp(`^(\w+?)To([A-Z]\w*?)(?:Operator|Transfer|TransferOperator)$`)

func splitTransfer(name string) (from, to string, is bool) {
	if name == "GenericTransfer" {
		return "source", "destination", true
	} else if strings.HasPrefix(name, "CopyFromExternalStageTo") {
		return "Stage", "Snowflake", true
	}
	if parts := transferName().FindStringSubmatch(name); parts != nil {
		return parts[1], parts[2], true
	}
	return "", "", false
}

// A side lists the arguments by which operators name what they read, or what they write.
type side struct{ tables, buckets, objects []string }

var (
	readSide = side{
		tables:  []string{"source_project_dataset_table", "source_project_dataset_tables", "dataset_table", "source_table"},
		buckets: []string{"source_bucket", "bucket", "s3_bucket", "bucket_name"},
		objects: []string{"source_objects", "source_object", "s3_key", "s3_keys", "s3_source_key", "prefix", "src", "filename", "object_name", "files", "sftp_path"},
	}
	writtenSide = side{
		tables: []string{
			"destination_project_dataset_table", "destination_table", "target_table_name", "hive_table", "mysql_table", "postgres_table", "oracle_destination_table",
			"table", "table_name",
		},
		buckets: []string{"destination_bucket", "bucket", "s3_bucket", "dest_bucket", "bucket_name"},
		objects: []string{"destination_cloud_storage_uris", "destination_object", "dest_key", "dest_s3_key", "dest_gcs", "dst", "s3_key", "filename", "destination_filepath"},
	}
)

var storageSchemes = []struct{ word, scheme string }{
	{"GCS", "gs://"}, {"GoogleCloudStorage", "gs://"}, {"S3", "s3://"}, {"Stage", "s3://"}, {"Local", "file:"}, {"File", "file:"}, {"FTP", "sftp://"}, {"Wasb", "wasb://"},
}

// transfer follows an XToYOperator.
func (r *reader) transfer(op operator, from, to string) {
	r.runStatements(op, r.operatorClient(op, to), "preoperator", "mysql_preoperator", "postgres_preoperator")
	var rows *frame
	if query := cmp.Or(op.options["sql"], op.options["query"], op.options["select_query"], op.options["source_sql"], op.options["hql"]); query != nil {
		source := op
		if from == "source" {
			source.options = options{"conn_id": op.options["source_conn_id"]}
		}
		rows, _ = r.execute(r.operatorClient(source, from), r.rendered(r.Text(query), op.at), &call{Name: "run", At: op.at}).(*frame)
	} else if sources := r.ends(op, from, readSide, writtenSide.tables[len(writtenSide.tables)-2:]); len(sources) > 0 {
		rows = r.withFields(r.rowsOf(endpoint{datasets: sources}, from, op.at), op.options["schema_fields"])
	}
	if to == "destination" {
		op.options["conn_id"] = op.options["destination_conn_id"]
	}
	targets := r.ends(op, to, writtenSide, nil)
	if rows == nil || len(targets) == 0 {
		r.gap(op.at, graph.GapOpaqueProgram, op.name, "", "what %s reads and writes is not known", op.name)
		return
	}
	for _, target := range targets {
		r.save(rows, target, map[bool]mode{true: byPosition, false: byName}[rows.binding != nil && rows.binding.Query != nil && target.Path == "" && target.System != ""], op.at)
	}
}

// withFields names the columns of a file by BigQuery's list of fields.
func (r *reader) withFields(rows *frame, fields value) *frame {
	var names []string
	for _, field := range r.list(fields) {
		o := options{}
		if r.addOptions(o, field); o["name"] == nil {
			return rows
		}
		names = append(names, quote(r.text(o["name"])))
	}
	if names == nil {
		return rows
	}
	return (&step{reader: r, of: rows, at: rows.at}).project(strings.Join(names, ", "))
}

func (r *reader) ends(op operator, product string, s side, moreTables []string) (found []resolve.Dataset) {
	first := func(names []string) (texts []string) {
		for _, name := range names {
			for _, item := range r.list(op.options[name]) {
				texts = append(texts, r.text(r.renderedValue(item, op.at)))
			}
			if texts != nil {
				break
			}
		}
		return texts
	}
	for _, storage := range storageSchemes {
		if !strings.Contains(product, storage.word) {
			continue
		}
		bucket := strings.Join(first(s.buckets), "")
		for _, object := range first(s.objects) {
			if !strings.Contains(object, "://") && storage.scheme == "file:" {
				object = storage.scheme + object
			} else if !strings.Contains(object, "://") {
				object = storage.scheme + cmp.Or(bucket, "${bucket}") + "/" + strings.TrimPrefix(object, "/")
			}
			found = append(found, resolve.Dataset{Path: strings.ReplaceAll(object, "{}", "*")})
		}
		return found
	}
	to := r.operatorClient(op, product)
	for _, name := range first(slices.Concat(s.tables, moreTables)) {
		if to.System == "bigquery" {
			found = append(found, r.bigQueryTable(program.String(name)))
		} else {
			found = append(found, to.table(name))
		}
	}
	return found
}

// declaredFlow takes a task's inlets and outlets for its lineage, where nothing else has told any.
func (r *reader) declaredFlow(op operator) {
	var sources []program.Data
	for _, inlet := range r.list(op.options["inlets"]) {
		if d, ok := r.assetOf(inlet); ok {
			sources = append(sources, r.dataset(d, op.at))
		}
	}
	for _, outlet := range r.list(op.options["outlets"]) {
		if d, ok := r.assetOf(outlet); ok && len(sources) > 0 {
			r.save(r.untraced(sources, op.at), d, byName, op.at)
		}
	}
}

func (r *reader) assetOf(v value) (resolve.Dataset, bool) {
	c, isCall := v.(*call)
	if !isCall {
		return resolve.Dataset{}, false
	}
	if c.Name == "Table" {
		return r.connectedTo(productIn(r.text(c.Arg(-1, "cluster"))), nil).table(r.qualified(c.Arg(-1, "database"), c.Arg(-1, "name"))), true
	}
	uri := r.text(c.Arg(0, "uri", "url"))
	scheme, rest, hasScheme := strings.Cut(uri, "://")
	if product := productIn(scheme); hasScheme && product != "" {
		if _, name, found := strings.Cut(rest, "/"); found && product != "bigquery" {
			rest = name
		}
		return r.connectedTo(product, nil).table(strings.ReplaceAll(rest, "/", ".")), true
	}
	return resolve.Dataset{Path: uri}, strings.Contains(uri, "/")
}
