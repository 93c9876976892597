package schedule_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestTasksKeepTheirOrder(t *testing.T) {
	files := []parsers.File{
		{Path: "az/end.job", Text: "type=noop\ndependencies=a, b"},
		{Path: "ds.json", Text: `[{"processDefinition": {"name": "w"}, "taskDefinitionList": [
			{"code": 1, "name": "a", "taskType": "SWITCH"}, {"code": 2, "name": "b", "taskType": "SHELL", "flag": "NO"}],
			"processTaskRelationList": [{"preTaskCode": 0, "postTaskCode": 1}, {"preTaskCode": 1, "postTaskCode": 2}]}]`},
		{Path: "n.flow", Text: "nodes:\n- {name: a, type: noop}\n- {name: in, dependsOn: [a], nodes: [{name: x}, {name: y, dependsOn: [x]}]}"},
		{Path: "workflow.xml", Text: `<workflow-app name="o"><start to="f"/><fork name="f"><path start="a"/><path start="b"/></fork>
			<action name="a"><fs/><ok to="j"/></action><action name="b"><fs/><ok to="j"/></action><join name="j" to="c"/>
			<action name="c"><fs/></action></workflow-app>`},
	}
	var got []string
	for _, result := range repotest.Trace(files, repo.Options{}) {
		task := result.Job.Task
		got = append(got, fmt.Sprintf("%s {%s %s %v}", result.Job.Name, task.Workflow, task.Name, task.After))
	}
	want := []string{
		"az/end.job {az end [a b]}",
		"ds.json#w:a {ds.json#w a []}", "ds.json#w:b {ds.json#w b [a]}",
		"n.flow#a {n.flow a []}", "n.flow#in {n.flow in [in:x in:y]}", "n.flow#in:x {n.flow in:x [a]}", "n.flow#in:y {n.flow in:y [in:x]}",
		"workflow.xml#o:a {workflow.xml#o a [f]}", "workflow.xml#o:b {workflow.xml#o b [f]}", "workflow.xml#o:c {workflow.xml#o c [a b]}",
		"workflow.xml#o:f {workflow.xml#o f []}",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
