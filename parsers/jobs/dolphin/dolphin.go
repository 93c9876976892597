// Package dolphin reads the workflows that DolphinScheduler exports as JSON.
package dolphin

import (
	"cmp"
	"maps"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format makes a job of each task.
var Format = parsers.Format{Name: "dolphinscheduler", Claims: claims, Read: read}

func claims(file parsers.File) bool {
	return strings.IndexAny(strings.TrimLeft(file.Text, " \t\r\n"), "[{/") == 0 &&
		(strings.Contains(file.Text, `"taskDefinitionList"`) || strings.Contains(file.Text, `"processDefinitionJson"`))
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	root, err := hocon.Parse(file.Text, 1)
	if err != nil {
		job.Gap(transfer.Unreadable(file.Path, err, "DolphinScheduler export", file.Text))
		return
	}
	for _, workflow := range root.Items() {
		readWorkflow(job, file, workflow, call)
	}
}

func readWorkflow(job parsers.Builder, file parsers.File, workflow *hocon.Node, call parsers.Call) {
	whole := workflow.Get("processDefinitionJson")
	definition := cmp.Or(workflow.Get("processDefinition", "workflowDefinition"), embedded(whole))
	if definition == nil && whole != nil {
		job.Gap(transfer.NotUnderstood(resolve.Origin{File: file.Path, Line: whole.Line}, "the JSON of this workflow could not be read", whole.Text))
	}
	name := cmp.Or(definition.First("name"), workflow.First("processDefinitionName", "name"))
	nodes := cmp.Or(workflow.Get("taskDefinitionList"), definition.Get("tasks")).Items()
	waits, handedOn := waitsOf(workflow, nodes), outputsOf(nodes)
	for _, node := range nodes {
		t := task{
			job: job.Job(name + ":" + node.First("name")), origin: resolve.Origin{File: file.Path, Line: cmp.Or(whole, node).Line},
			kind: strings.ToUpper(node.First("taskType", "type")), params: transfer.OptionsOf(embedded(node.Get("taskParams", "params"))),
			vars: map[string]string{}, call: call,
		}
		t.job.Add(resolve.Task{
			Workflow: file.Path + "#" + name, Name: node.First("name"), After: append(node.Strings("preTasks"), waits[node.First("code")]...),
			Chooses: t.kind == "SWITCH" || t.kind == "CONDITIONS", WorkflowCode: definition.First("code"),
			Starts: embedded(node.Get("taskParams", "params")).First("processDefinitionCode", "workflowDefinitionCode"),
		})
		if node.First("flag") == "NO" || node.First("runFlag") == "FORBIDDEN" {
			continue
		}
		t.define(embedded(definition.Get("globalParams", "globalParamList")))
		maps.DeleteFunc(t.vars, func(name, _ string) bool { return handedOn[name] })
		t.define(t.params.Get("localParams"))
		maps.Copy(t.vars, call.Vars)
		if t.run() {
			for _, gap := range t.params.Unfollowed(harmless, file.Path, "this "+t.kind+" task", file.Text) {
				gap.Line = t.origin.Line
				t.job.Gap(gap)
			}
		}
	}
}

// waitsOf gives, by a task's code, the names of the tasks before it.
func waitsOf(workflow *hocon.Node, tasks []*hocon.Node) map[string][]string {
	names, waits := map[string]string{}, map[string][]string{}
	for _, node := range tasks {
		names[node.First("code")] = node.First("name")
	}
	for _, relation := range workflow.Get("processTaskRelationList", "workflowTaskRelationList").Items() {
		if before, ok := names[relation.First("preTaskCode")]; ok {
			after := relation.First("postTaskCode")
			waits[after] = append(waits[after], before)
		}
	}
	return waits
}

// outputsOf gives the parameters that tasks set as they run, whatever the workflow's value for them.
func outputsOf(tasks []*hocon.Node) map[string]bool {
	names := map[string]bool{}
	for _, node := range tasks {
		for _, param := range embedded(node.Get("taskParams", "params")).Get("localParams").Items() {
			if param.First("direct") == "OUT" {
				names[param.First("prop")] = true
			}
		}
	}
	return names
}

// embedded reads JSON that may stand inside a string.
func embedded(node *hocon.Node) *hocon.Node {
	if node == nil || node.Text == "" {
		return node
	}
	inner, _ := hocon.Parse(node.Text, node.Line)
	return inner
}
