package oozie

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// runWorkflow reads each action that a transition can lead to, on success or on failure.
func (r run) runWorkflow() {
	nodes := map[string]*element{}
	for _, node := range r.root.children {
		nodes[node.attributes["name"]] = node
	}
	start := r.root.child("start")
	if start == nil {
		r.job.Gap(transfer.NotUnderstood(r.origin(r.root), "the workflow has no start, so none of its actions runs", r.file.Text))
		return
	}
	order, before := walk(start, nodes)
	if !r.inTask {
		if r.titles[r.title]++; r.titles[r.title] > 1 { // a bundle may run one workflow with several sets of values
			r.title += " (" + strconv.Itoa(r.titles[r.title]) + ")"
			r.id += "_" + strconv.Itoa(*r.started)
		}
	}
	for _, node := range order {
		if !isTask(node) || node.name != "action" && r.inTask {
			continue
		}
		a := action{run: r, name: node.attributes["name"]}
		if !r.inTask {
			root := append(slices.Clip(r.callers), r.file.Path)[0]
			a.job, a.inTask = r.job.Job(r.title+":"+a.name), true
			a.job.Add(resolve.Task{Workflow: root + "#" + r.title, Name: a.name, After: tasksBefore(node, before), Chooses: node.name == "decision"})
			for _, name := range r.opened {
				a.job.Open(shell.Root+"/"+name, r.file.Path)
			}
		}
		if node.name == "action" {
			a.perform(node)
		}
	}
}

// isTask is also true of decisions and forks, which say whether the actions after them can run together.
func isTask(node *element) bool {
	return node.name == "action" || node.name == "decision" || node.name == "fork"
}

// walk gives the nodes that can be reached, each after those that lead to it, and for each node those.
func walk(start *element, nodes map[string]*element) (order []*element, before map[*element][]*element) {
	before = map[*element][]*element{}
	var visit func(node *element)
	visit = func(node *element) {
		for _, name := range slices.Backward(transitions(node)) {
			if next := nodes[name]; next != nil && next != start {
				if before[next] = append(before[next], node); len(before[next]) == 1 {
					visit(next)
				}
			}
		}
		order = append(order, node)
	}
	visit(start)
	slices.Reverse(order)
	return order, before
}

func transitions(node *element) (names []string) {
	exits := slices.Concat([]*element{node}, node.all("ok"), node.all("error"), node.all("path"), node.child("switch").all("case"),
		node.child("switch").all("default"))
	for _, exit := range exits {
		if name := cmp.Or(exit.attributes["to"], exit.attributes["start"]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// tasksBefore looks back through joins.
func tasksBefore(node *element, before map[*element][]*element) (names []string) {
	seen := map[*element]bool{}
	for waiting := slices.Clone(before[node]); len(waiting) > 0; waiting = waiting[1:] {
		switch earlier := waiting[0]; {
		case seen[earlier]:
		case isTask(earlier):
			names = append(names, earlier.attributes["name"])
		default:
			waiting = append(waiting, before[earlier]...)
		}
		seen[waiting[0]] = true
	}
	slices.Sort(names)
	return names
}
