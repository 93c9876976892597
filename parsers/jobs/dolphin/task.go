package dolphin

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

type task struct {
	job    parsers.Builder
	origin resolve.Origin
	kind   string
	params *transfer.Options
	vars   map[string]string
	call   parsers.Call
}

// quietKinds only steer the workflow. A workflow that another runs is read where it is exported.
var quietKinds = strings.Fields("DEPENDENT CONDITIONS SWITCH BLOCKING SUB_PROCESS SUB_WORKFLOW DYNAMIC HTTP")

// The parameters of tasks that are not followed because they need not be, or that belong to a mode which is not chosen.
var harmless = transfer.HarmlessOptions(`resourceList localParams varPool sqlType sqlSource sendEmail displayRows showType groupId title
	receivers* udfs segmentSeparator conditionResult dependence switchResult waitStartTimeout connParams type datasource deployMode master
	driver* executor* numExecutors appName queue yarnQueue namespace sparkVersion flinkVersion slot taskManager* jobManager* mainJar mainClass
	mainArgs others programType xms xmx jobSpeed* customConfig json dsType dtType dataTarget targetTable sql preStatements postStatements
	jobType jobName customShell modelType concurrency splitBy sourceType targetType sourceParams targetParams hadoopCustomParams
	sqoopAdvancedParams startupScript engine runMode useCustom rawScript outProperty`)

var (
	timeFormula  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\[[^$\]]*(?:yyyy|MM|dd|HH)[^$\]]*\]`) })
	rawParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"]*!\{([^{}]*)\}['"]*`) })
)

func (t task) define(params *hocon.Node) {
	for _, param := range params.Items() {
		if value := param.First("value"); value != "" && param.First("direct") != "OUT" {
			t.vars[param.First("prop")] = t.fill(value)
		}
	}
}

// fill replaces parameters, and writes each time of the run as the date.
func (t task) fill(text string) string {
	filled, _ := eval.Placeholders{}.Expand(text, func(name string) (string, bool) {
		if value, ok := t.vars[name]; ok {
			return value, !secret.IsKey(name)
		}
		return schedule.Date, name == "system.biz.date" || name == "system.biz.curdate" || name == "system.datetime"
	})
	return timeFormula().ReplaceAllLiteralString(filled, schedule.Date)
}

func (t task) value(keys ...string) string { return t.fill(t.params.First(keys...)) }

// run reports whether the task is of a kind whose work is followed.
func (t task) run() bool {
	switch sqlProgram := t.params.First("programType") == "SQL"; {
	case slices.Contains(quietKinds, t.kind):
		return false
	case t.kind == "SQL" && t.params.First("sqlSource") == "FILE":
		if file, ok := t.open(t.params.First("sqlResource")); ok {
			t.params.Skip("sql")
			t.runSQL(t.dataSource(t.params, "type", "datasource"), t.params.Strings("preStatements"), []string{file.Text}, t.params.Strings("postStatements"))
		}
	case t.kind == "SQL":
		t.runSQL(t.dataSource(t.params, "type", "datasource"), t.params.Strings("preStatements"), t.params.Strings("sql"), t.params.Strings("postStatements"))
	case t.kind == "PROCEDURE":
		call := strings.Trim(t.params.First("method"), "{} ")
		if !strings.HasPrefix(strings.ToLower(call), "call ") { // older versions take only the name
			call = "CALL " + call
		}
		t.runSQL(t.dataSource(t.params, "type", "datasource"), []string{call})
	case t.kind == "SHELL" || t.kind == "REMOTESHELL":
		t.inline("shell", t.value("rawScript"))
	case t.kind == "SQOOP":
		t.runSqoop()
	case t.kind == "DATAX" && t.params.First("customConfig") == "0":
		t.runDataXForm()
	case t.kind == "DATAX":
		t.inlineOrResource("datax", t.value("json"))
	case t.kind == "SEATUNNEL" && t.params.First("useCustom") == "false":
		t.inlineOrResource("seatunnel", "")
	case t.kind == "SEATUNNEL":
		t.inlineOrResource("seatunnel", t.value("rawScript"))
	case t.kind == "HIVECLI":
		t.runClient("hive", t.value("hiveSqlScript"), t.params.First("hiveCliTaskExecutionType"), t.value("hiveCliOptions"))
	case t.kind == "SPARK" && sqlProgram:
		t.runClient("spark-sql", t.value("rawScript"), t.params.First("sqlExecutionType"), t.value("others"))
	case strings.HasPrefix(t.kind, "FLINK") && sqlProgram:
		t.runSQL(connection.Product("flink"), t.params.Strings("initScript"), t.params.Strings("rawScript"))
	default:
		gap := schedule.Opaque(t.origin, cmp.Or(t.params.First("mainJar.resourceName", "mainJar.res", "mainClass"), t.kind), "this task")
		if code := t.value("rawScript"); t.kind == "PYTHON" && code != "" && len(t.params.Get("resourceList").Items()) == 0 {
			gap.Mentions = graph.MentionsOf(code)
		}
		t.job.Gap(gap)
		return false
	}
	return true
}

func (t task) inline(format, text string) {
	t.job.Run(format, parsers.File{Path: t.origin.File, Line: t.origin.Line, Text: text}, t.call)
}

// resource opens the first file that the task takes from the resource centre.
func (t task) resource() (parsers.File, bool) {
	return t.open(append(t.params.Get("resourceList").Items(), nil)[0].First("resourceName", "res"))
}

func (t task) open(name string) (parsers.File, bool) {
	name = cmp.Or(strings.TrimPrefix(name, "file:"), "${resource}")
	file, ok := t.job.Open(name, t.origin.File)
	if !ok {
		t.job.Gap(schedule.Missing(t.origin, name, "this task"))
	}
	return file, ok
}

func (t task) inlineOrResource(format, text string) {
	if text != "" {
		t.inline(format, text)
	} else if file, ok := t.resource(); ok {
		file.Text = t.fill(file.Text)
		t.job.Run(format, file, t.call)
	}
}

// runClient runs SQL with the options that the task adds to its client's command line.
func (t task) runClient(client, text, from, options string) {
	file := parsers.File{Path: t.origin.File, Line: t.origin.Line}
	if from == "FILE" {
		resource, ok := t.resource()
		if !ok {
			return
		}
		file, text = resource, t.fill(resource.Text)
	}
	file.Text = client + " -e " + schedule.Quote(text) + " " + strings.Join(strings.Fields(strings.ReplaceAll(options, "\\\n", " ")), " ")
	t.job.Run("shell", file, t.call)
}

// dataSource reads the product and the number of a data source, which is all that an export has of it. Its database is
// a variable, so that the tables of two data sources do not merge.
func (t task) dataSource(params *transfer.Options, product, number string) connection.Info {
	info := connection.Product(params.First(product))
	if id := params.First(number); id != "" && id != "0" {
		info.Database = eval.Fill("${datasource_"+id+"}", t.call.Vars)
		if url, ok := connection.ParseJDBC(info.Database); ok {
			return url
		}
		if info.System != "" {
			info.Host = "${datasource_" + id + "}"
		}
	}
	return info
}

func (t task) script(at connection.Info, text string) resolve.Script {
	text = t.fill(rawParameter().ReplaceAllString(text, "$${$1}"))
	vars := map[string]string{}
	for setting := range strings.SplitSeq(t.value("connParams"), ";") {
		if name, value, ok := strings.Cut(setting, "="); ok {
			vars[strings.TrimSpace(name[strings.IndexByte(name, ':')+1:])] = strings.TrimSpace(value)
		}
	}
	return resolve.Script{
		Origin: t.origin, Connection: transfer.Connection(at), Dialect: at.Dialect, Text: text, Vars: vars,
		Lines: slices.Repeat([]int{t.origin.Line}, strings.Count(text, "\n")+1),
	}
}

func (t task) runSQL(at connection.Info, statements ...[]string) {
	if text := strings.Join(slices.Concat(statements...), "\n;"); text != "" {
		t.job.Add(t.script(at, text))
	}
}
