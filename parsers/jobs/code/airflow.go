package code

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// airflow is what a DAG file has defined. Its tasks are evaluated once the file has been, each as a job of its own.
type airflow struct {
	dag    *dag
	group  *group
	tasks  []*task
	ran    int
	task   *task            // that is being evaluated
	nested []*task          // the operators that it has made
	pushed map[string]value // XComs, by their keys
	unseen map[*call]*task  // what code that is not there made, and the DAG puts among its tasks
}

type dag struct {
	id       string
	settings options
}

// A group is a TaskGroup, or any tasks that wait and are waited for together.
type group struct {
	prefix string
	tasks  []*task
	outer  *group
}

type task struct {
	id       string
	dag      *dag
	made     *call // the operator with its arguments
	instance *program.Instance
	after    []string
	result   value
	defaults options
	twins    []*task // of the same id, which other arms of an unknown test define
	first    *task   // of its twins
}

// A decorated is a function under @task, @task_group or @dag.
type decorated struct {
	kind     string
	function value
	settings []program.Argument
}

func isAirflowOperator(c *call) bool {
	isSuffix := func(suffix string) bool { return strings.HasSuffix(c.Name, suffix) }
	return c.Called && c.Arg(-1, "task_id") != nil &&
		(strings.Contains(c.Name, "Operator") || slices.ContainsFunc([]string{"Sensor", "SensorAsync", "Transfer", "TaskMarker"}, isSuffix))
}

// scheduling follows the definition of DAGs, and what their tasks ask of Airflow.
func (r *reader) scheduling(c *call) value {
	switch on := c.On.(type) {
	case *decorated:
		return r.callDecorated(on, c)
	case *task:
		return r.taskMethod(on, c)
	case *program.Instance:
		if t := r.task; c.Name == "execute" && t != nil && t.instance == on {
			r.operate(r.operatorOf(t))
			return program.None{}
		}
		return r.taskMethod(r.taskOf(on), c)
	}
	switch {
	case c.Name == "@":
		return r.decorate(c)
	case !c.Called:
	case c.Name == "DAG" && c.Arg(0, "dag_id") != nil:
		return &dag{id: r.text(c.Arg(0, "dag_id")), settings: namedOptions(c)}
	case c.Name == "TaskGroup":
		return r.newGroup(r.text(c.Arg(0, "group_id")), c.Arg(-1, "prefix_group_id"))
	case isAirflowOperator(c):
		return r.newTask(c)
	case c.Name == "expand" && c.Parent() != nil && c.Parent().Name == "partial" && c.Parent().Parent() != nil:
		return r.newTask(&call{Name: c.Parent().Parent().Name, Named: c.Parent().Named, Later: []*call{c}, Called: true, At: c.At})
	case is(c.Name, "chain", "chain_linear", "cross_downstream") && len(r.tasks) > 0:
		for i := 1; i < len(c.Args); i++ {
			r.chain(c.Args[i-1], c.Args[i], c.Name == "chain")
		}
		return program.None{}
	case r.task == nil:
	case c.Name == "xcom_push":
		r.pushed[r.text(c.Arg(0, "key"))] = c.Arg(1, "value")
		return program.None{}
	case c.Name == "xcom_pull":
		return r.pulled(c)
	}
	return nil
}

func (r *reader) decorate(c *call) value {
	decorator := c.Parent()
	if decorator == nil || decorator.Find("airflow") == nil {
		if d, ok := c.On.(*call); !ok || d.Name != "task" {
			return nil
		}
	}
	kind := decorator.Find("task", "task_group", "dag")
	if kind == nil {
		return nil
	}
	d := &decorated{kind: kind.Name, function: c.Args[0], settings: decorator.Named}
	if strings.HasPrefix(decorator.Name, "branch") {
		d.settings = append(slices.Clip(d.settings), program.Argument{Name: "chooses", Value: true})
	}
	if decorator.Name == "bash" {
		d.kind = decorator.Name
	}
	if len(decorator.Args) > 0 {
		d.settings = append(slices.Clip(d.settings), program.Argument{Name: "dag_id", Value: decorator.Args[0]})
	}
	return d
}

func (r *reader) callDecorated(d *decorated, c *call) value {
	settings := &call{Named: d.settings}
	name := ""
	if f, ok := d.function.(*program.Function); ok {
		name = f.Name()
	}
	switch {
	case c.Name == "override":
		return &decorated{d.kind, d.function, slices.Concat(c.Named, d.settings)}
	case c.Name == "partial":
		return &decorated{d.kind, r.Method(&call{Name: "partial", On: &call{Name: "functools"}, Args: []value{d.function}, Named: c.Named, Called: true}), d.settings}
	case c.Name != "()" && c.Name != "expand":
		return nil
	case d.kind == "dag":
		own := &dag{id: cmp.Or(r.text(settings.Arg(-1, "dag_id")), name), settings: namedOptions(settings)}
		defer r.Within(own)()
		r.GuessNamed(d.function, c.Args, c.Named)
		return own
	case d.kind == "task_group":
		own := r.newGroup(cmp.Or(r.text(settings.Arg(-1, "group_id")), name), nil)
		defer r.Within(own)()
		if result := r.GuessNamed(d.function, c.Args, c.Named); result != (program.None{}) {
			return result
		}
		return own
	}
	made := &call{Name: "PythonOperator", Called: true, At: c.At, Named: slices.Concat(d.settings, []program.Argument{
		{Name: "task_id", Value: program.String(name)}, {Name: "python_callable", Value: d.function}, {Name: "op_args", Value: r.NewList(c.Args...)},
		{Name: "runs_result", Value: d.kind == "bash"},
	})}
	made.Later = []*call{c}
	return r.newTask(made)
}

func (r *reader) newGroup(id string, prefixes value) *group {
	own := &group{outer: r.group}
	if r.group != nil {
		own.prefix = r.group.prefix
	}
	if prefixes != false {
		own.prefix += id + "."
	}
	return own
}

// Within implements program.Library.
func (r *reader) Within(v value) func() {
	outerDAG, outerGroup := r.dag, r.group
	switch v := v.(type) {
	case *dag:
		r.dag, r.group = v, nil
	case *group:
		r.group = v
	}
	return func() { r.dag, r.group = outerDAG, outerGroup }
}

// Built implements program.Library.
func (r *reader) Built(instance *program.Instance, c *call) {
	made := &call{Name: instance.Base.Name, Named: slices.Concat(instance.Base.Named, c.Named), Called: true, At: c.At}
	if isAirflowOperator(made) {
		r.newTask(made).instance = instance
	}
}

func (r *reader) newTask(made *call) *task {
	t := &task{id: r.text(made.Arg(-1, "task_id")), dag: r.dag, made: made}
	if running := r.task; running != nil { // which makes an operator only to execute it
		r.Spend(1)
		t.dag, t.first = running.dag, cmp.Or(running.first, running)
		r.nested = append(r.nested, t)
		return t
	}
	if own, ok := made.Arg(-1, "dag").(*dag); ok {
		t.dag = own
	}
	if t.dag == nil {
		t.dag = &dag{id: strings.TrimSuffix(path.Base(r.file.Path), ".py")}
	}
	if r.group != nil {
		t.id = r.group.prefix + t.id
	}
	r.Spend(len(r.tasks) / 16)
	for base, n := t.id, 1; slices.ContainsFunc(r.tasks, func(other *task) bool { return other.id == t.id && other.dag.id == t.dag.id }); n++ {
		if i := slices.IndexFunc(r.tasks, func(other *task) bool { return other.id == t.id && other.dag.id == t.dag.id }); made.Arg(-1, "runs_result") == nil {
			r.tasks[i].twins = append(r.tasks[i].twins, t)
			t.first = r.tasks[i]
			return t
		}
		t.id = base + "__" + strconv.Itoa(n)
	}
	for own := r.group; own != nil; own = own.outer {
		own.tasks = append(own.tasks, t)
	}
	for _, c := range append([]*call{made}, made.Later...) {
		for _, arg := range c.Named {
			r.order(arg.Value, t)
		}
	}
	if !r.Importing() {
		r.tasks = append(r.tasks, t)
	}
	return t
}

func (r *reader) taskOf(instance *program.Instance) *task {
	if i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.instance == instance }); i >= 0 {
		return r.tasks[i]
	}
	return nil
}

// tasksIn gives the tasks that a value stands for. Of a group, it gives those at its start or at its end.
func (r *reader) tasksIn(v value, atEnd bool) (tasks []*task) {
	items := r.list(v)
	if entries := r.Entries(v); entries != nil {
		items = entries.Values
	}
	for _, item := range items {
		switch item := item.(type) {
		case *task:
			tasks = append(tasks, cmp.Or(item.first, item))
		case *call:
			if t := r.unseen[item]; t != nil {
				tasks = append(tasks, t)
			}
		case *program.Instance:
			if t := r.taskOf(item); t != nil {
				tasks = append(tasks, t)
			}
		case *group:
			for _, t := range item.tasks {
				if !slices.ContainsFunc(item.tasks, func(other *task) bool {
					return atEnd && slices.Contains(other.after, t.id) || !atEnd && slices.Contains(t.after, other.id)
				}) {
					tasks = append(tasks, t)
				}
			}
		}
	}
	return tasks
}

func (r *reader) order(first, second value) bool {
	before, later := r.tasksIn(first, true), r.tasksIn(second, false)
	for _, t := range later {
		for _, other := range before {
			if r.Spend(1); !slices.Contains(t.after, other.id) {
				t.after = append(t.after, other.id)
			}
		}
	}
	return len(before)+len(later) > 0
}

// chain joins two lists item by item if it is pairwise, and else each with all.
func (r *reader) chain(first, second value, pairwise bool) {
	before, later := r.list(first), r.list(second)
	if !pairwise || len(before) != len(later) {
		r.order(first, second)
		return
	}
	for i := range before {
		r.order(before[i], later[i])
	}
}

// standIn makes a task of a value that stands beside one in >> or <<, since only a task can. The order goes through it.
func (r *reader) standIn(v, beside value) {
	made, isCall := v.(*call)
	if !isCall || made.Name == "Label" || r.unseen[made] != nil || r.task != nil || r.tasksIn(beside, true) == nil {
		return
	}
	if r.unseen == nil {
		r.unseen = map[*call]*task{}
	}
	id := cmp.Or(r.text(made.Arg(-1, "task_id", "group_id")), made.Name)
	r.unseen[made] = r.newTask(&call{Name: made.Name, Called: true, At: made.At, Named: []program.Argument{
		{Name: "task_id", Value: program.String(id)}, {Name: "dag", Value: r.tasksIn(beside, true)[0].dag}, {Name: "runs_result", Value: false},
	}})
}

func (r *reader) orderTasks(c *call) value {
	if c.Name == ">>" || c.Name == "<<" {
		r.standIn(c.On, c.Arg(0))
		r.standIn(c.Arg(0), c.On)
	}
	if c.Name == ">>" && r.order(c.On, c.Arg(0)) || c.Name == "<<" && r.order(c.Arg(0), c.On) {
		if label, ok := c.Args[0].(*call); ok && label.Name == "Label" {
			return c.On
		}
		return c.Args[0]
	}
	return nil
}

func (r *reader) taskMethod(t *task, c *call) value {
	switch {
	case t == nil:
	case c.Name == "set_upstream":
		r.order(c.Arg(0), t)
	case c.Name == "set_downstream":
		r.order(t, c.Arg(0))
	case c.Name == "task_id":
		return program.String(t.id)
	case c.Name == "output" || c.Name == "[]":
		return t
	}
	return nil
}

func (r *reader) pulled(c *call) value {
	if v := r.pushed[r.text(c.Arg(-1, "key"))]; v != nil {
		return v
	}
	for _, t := range r.tasks {
		if t.id == r.text(c.Arg(0, "task_ids")) && t.result != nil {
			return t.result
		}
	}
	return nil
}

// runTasks evaluates those that have been defined since it was last called.
func (r *reader) runTasks() {
	r.selectUnwritten()
	file, guessing := r.out, r.guessing
	defer func() { r.out, r.task, r.guessing = file, nil, guessing }()
	for r.guessing = false; r.ran < len(r.tasks); r.ran++ {
		t := r.tasks[r.ran]
		defaults := options{}
		r.Renew()
		r.guard(func() {
			r.addOptions(defaults, t.dag.settings["default_args"])
			r.out = newOutput(r.root.Job(t.dag.id + "." + t.id))
			r.out.job.Add(resolve.Task(graph.Task{
				Workflow: t.dag.id, Name: t.id, After: sets.Sorted(t.after), Owner: cmp.Or(r.text(t.made.Arg(-1, "owner")), r.option(defaults, "owner")),
				Schedule: r.schedule(cmp.Or(t.dag.settings["schedule"], t.dag.settings["schedule_interval"])),
				Chooses:  strings.Contains(t.made.Name, "Branch") || t.made.Arg(-1, "chooses") == true,
			}))
		})
		r.nested = append([]*task{t}, t.twins...)
		for i := 0; i < len(r.nested); i++ { //nolint:intrange // running one may add more
			r.task = r.nested[i]
			r.guard(func() { r.runTask(r.task, defaults) })
		}
		r.selectUnwritten()
	}
}

func (r *reader) schedule(v value) string {
	c, isCall := v.(*call)
	if !isCall {
		if r.IsText(v) {
			return r.text(v)
		}
		return ""
	}
	var parts []string
	for _, arg := range c.Named {
		parts = append(parts, r.text(arg.Value)+" "+arg.Name)
	}
	if c.Name != "timedelta" || parts == nil {
		return ""
	}
	return "every " + strings.Join(parts, " ")
}
