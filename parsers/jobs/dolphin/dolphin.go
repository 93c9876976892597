// Package dolphin reads the workflows that DolphinScheduler exports as JSON.
package dolphin

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format makes a job of each task.
var Format = parsers.Format{Name: "dolphinscheduler", Claims: claims, Read: read}

func claims(file parsers.File) bool {
	return strings.IndexAny(strings.TrimLeft(file.Text, " \t\r\n"), "[{") == 0 &&
		(strings.Contains(file.Text, `"taskDefinitionList"`) || strings.Contains(file.Text, `"processDefinitionJson"`))
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	root, err := hocon.Parse(file.Text, 1)
	if err != nil {
		job.Gap(graph.Gap{File: file.Path, Line: err.Line, Severity: graph.Error, Code: graph.GapSyntax, Message: "not a readable DolphinScheduler export: " + err.Message})
		return
	}
	for _, workflow := range root.Items() {
		definition := cmp.Or(workflow.Get("processDefinition", "workflowDefinition"), embedded(workflow.Get("processDefinitionJson")))
		name := cmp.Or(definition.First("name"), workflow.First("processDefinitionName", "name"))
		for _, node := range cmp.Or(workflow.Get("taskDefinitionList"), definition.Get("tasks")).Items() {
			params := embedded(node.Get("taskParams", "params"))
			if params == nil || node.First("flag") == "NO" || node.First("runFlag") == "FORBIDDEN" {
				continue
			}
			t := task{job: job.Job(name + ":" + node.First("name")), params: params, vars: map[string]string{}}
			t.origin = resolve.Origin{File: file.Path, Line: cmp.Or(workflow.Get("processDefinitionJson"), node).Line}
			t.define(embedded(definition.Get("globalParams")))
			t.define(params.Get("localParams"))
			maps.Copy(t.vars, call.Vars)
			t.run(strings.ToUpper(node.First("taskType", "type")), call)
		}
	}
}

// embedded reads JSON that may stand inside a string.
func embedded(node *hocon.Node) *hocon.Node {
	if node == nil || node.Text == "" {
		return node
	}
	inner, _ := hocon.Parse(node.Text, node.Line)
	return inner
}

type task struct {
	job    parsers.Builder
	origin resolve.Origin
	params *hocon.Node
	vars   map[string]string
}

func (t task) define(params *hocon.Node) {
	for _, param := range params.Items() {
		value := param.First("value")
		if strings.HasPrefix(value, "$[") || strings.HasPrefix(value, "${system.") {
			value = "${date}"
		}
		if value != "" {
			t.vars[param.First("prop")] = transfer.Fill(value, t.vars)
		}
	}
}

func (t task) run(kind string, call parsers.Call) {
	inline := func(format, text string) {
		t.job.Run(format, parsers.File{Path: t.origin.File, Line: t.origin.Line, Text: transfer.Fill(text, t.vars)}, call)
	}
	script := t.params.First("rawScript", "customShell")
	switch {
	case kind == "SQL":
		t.sql(connection.Product(t.params.First("type")), slices.Concat(t.params.Strings("preStatements"), t.params.Strings("sql"), t.params.Strings("postStatements")))
	case script != "" && (kind == "SHELL" || kind == "SQOOP"):
		inline("shell", script)
	case script != "" && kind == "SEATUNNEL":
		inline("seatunnel", script)
	case kind == "DATAX" && t.params.First("json") != "":
		inline("datax", t.params.First("json"))
	case script != "" && t.params.First("programType") == "SQL":
		dialect, _, _ := strings.Cut(strings.ToLower(kind), "_")
		t.sql(connection.Info{Dialect: dialect}, append(t.params.Strings("initScript"), script))
	case kind == "HIVECLI" && t.params.First("hiveSqlScript") != "":
		t.sql(connection.Product("hive"), t.params.Strings("hiveSqlScript"))
	case !slices.Contains([]string{"DEPENDENT", "CONDITIONS", "SWITCH", "SUB_PROCESS", "SUB_WORKFLOW", "HTTP", "SHELL"}, kind):
		subject := path.Base(cmp.Or(t.params.First("mainJar.resourceName", "mainClass"), kind))
		t.job.Gap(graph.Gap{
			File: t.origin.File, Line: t.origin.Line, Severity: graph.Warning, Code: graph.GapOpaqueProgram, Subject: subject,
			Message: "the reads and writes of this " + kind + " task cannot be seen",
		})
	}
}

// sql runs statements on a data source, of which the export gives only the product.
func (t task) sql(info connection.Info, statements []string) {
	text := strings.Join(statements, "\n;")
	t.job.Add(resolve.Script{
		Origin: t.origin, Connection: transfer.Connection(info), Dialect: info.Dialect, Text: text, Vars: t.vars,
		Lines: slices.Repeat([]int{t.origin.Line}, strings.Count(text, "\n")+1),
	})
}
