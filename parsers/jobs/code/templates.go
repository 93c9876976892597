package code

import (
	"cmp"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// dateNames are what Airflow tells a template of the time that a run is for.
var dateNames = strings.Fields(`ds ds_nodash ts ts_nodash ts_nodash_with_tz execution_date logical_date data_interval_start data_interval_end
	prev_ds prev_ds_nodash next_ds next_ds_nodash yesterday_ds yesterday_ds_nodash tomorrow_ds tomorrow_ds_nodash prev_execution_date
	next_execution_date macros`)

// params gives those of the task at hand, over those of its DAG.
func (r *reader) params() value {
	var keys, values []value
	t := r.task
	for _, level := range [...]value{t.dag.settings["params"], t.defaults["params"], t.made.Arg(-1, "params")} {
		entries := r.Entries(level)
		for i := 0; entries != nil && i < len(entries.Keys); i++ {
			v := entries.Values[i]
			if param, ok := v.(*call); ok && param.Name == "Param" {
				v = cmp.Or(param.Arg(0, "default"), value(r.Unknown(r.text(entries.Keys[i]))))
			}
			keys, values = append(keys, entries.Keys[i]), append(values, v)
		}
	}
	return r.NewMap(keys, values)
}

// variants gives the texts that Airflow could make of a templated argument, which may also name a file.
func (r *reader) variants(text eval.String, at eval.Origin) []eval.String {
	if r.task == nil {
		return []eval.String{text}
	}
	if name := strings.TrimSpace(text.Text); isSQLFile(name) {
		r.follow(text)
		if text = r.templateFile(name, at); text.Text == "" {
			return nil
		}
	}
	globals := r.byKey(r.task.dag.settings["user_defined_macros"])
	globals["params"] = r.params()
	return r.render(text, globals, at)
}

func (r *reader) templateFile(name string, at eval.Origin) eval.String {
	for _, folder := range append(r.list(r.task.dag.settings["template_searchpath"]), nil) {
		if file, found := r.out.job.Open(path.Join(r.text(folder), name), r.file.Path); found {
			return textOf(file)
		}
	}
	r.gap(at, graph.GapMissingFile, name, "", "%s is run, but is not among the files", name)
	return eval.String{}
}

// rendered is variants as one script.
func (r *reader) rendered(text eval.String, at eval.Origin) eval.String {
	return asScript(r.variants(text, at))
}

func asScript(all []eval.String) eval.String {
	if len(all) == 1 {
		return all[0]
	}
	return eval.Join(all, "\n;\n")
}

func (r *reader) renderedValue(v value, at eval.Origin) value {
	if !r.IsText(v) || !jinja.HasTags(r.text(v)) {
		return v
	}
	return new(r.rendered(r.Text(v), at))
}

// templating follows a template that the program renders itself.
func (r *reader) templating(c *call) value {
	if c.Name != "render" || !c.Called || c.Parent() == nil {
		return nil
	}
	var text eval.String
	switch template := c.Parent(); template.Name {
	case "Template", "from_string":
		text = r.Text(template.Arg(0, "source"))
	case "get_template":
		name := r.text(template.Arg(0, "name"))
		file, found := r.out.job.Open(name, c.At.File)
		if !found {
			return nil
		}
		text = textOf(file)
	default:
		return nil
	}
	globals := r.byKey(c.Arg(0))
	for _, arg := range c.Named {
		globals[arg.Name] = arg.Value
	}
	return new(asScript(r.render(text, globals, c.At)))
}

func (r *reader) render(text eval.String, globals map[string]value, at eval.Origin) []eval.String {
	if !jinja.HasTags(text.Text) {
		return []eval.String{text}
	}
	r.follow(text)
	r.Spend(16 + len(text.Text)/16)
	if first, found := text.OriginAt(0); found {
		at = first
	}
	template, err := jinja.Parse(text.Text, at)
	if err != nil { // the braces are the text's own, or the SQL parser will tell
		return []eval.String{text}
	}
	renderer := jinja.NewRenderer(jinja.Environment{Open: true, Load: jinja.Loader(r.out.job), Global: func(name string) jinja.Value {
		if v := globals[name]; v != nil {
			return r.forTemplate(v, 0)
		} else if r.task != nil && is(name, dateNames...) {
			return jinja.Date
		} else if r.task != nil && is(name, "ti", "task_instance") {
			return jinja.Dict("xcom_pull", jinja.Func(r.pulledByTemplate))
		}
		return jinja.Given(r.given.Vars, name)
	}}, at)
	all := renderer.Do(func() jinja.Value { return renderer.Render(template) })
	for _, gap := range renderer.Gaps {
		r.gap(eval.Origin{File: gap.File, Line: gap.Line}, gap.Code, gap.Subject, text.Text, "%s", gap.Message)
	}
	return all
}

func (r *reader) pulledByTemplate(renderer *jinja.Renderer, a jinja.Args) jinja.Value {
	pull := &call{}
	for position, name := range [...]string{"task_ids", "dag_id", "key"} {
		if given := a.Get(position, name); !jinja.IsAbsent(given) {
			pull.Named = append(pull.Named, program.Argument{Name: name, Value: new(renderer.Text(given))})
		}
	}
	if v := r.pulled(pull); v != nil {
		return r.forTemplate(v, 0)
	}
	return new(eval.Unknown(cmp.Or(r.text(pull.Arg(-1, "key")), "xcom")))
}

// forTemplate copies a value of the program for Jinja.
func (r *reader) forTemplate(v value, depth int) jinja.Value {
	const deepest = 16
	switch v.(type) {
	case bool, int:
		return v
	case program.None:
		return jinja.None
	}
	r.Spend(1)
	if entries := r.Entries(v); entries != nil && depth < deepest {
		pairs := make([]jinja.Value, 0, 2*len(entries.Keys))
		for i, key := range entries.Keys {
			pairs = append(pairs, r.text(key), r.forTemplate(entries.Values[i], depth+1))
		}
		return jinja.Dict(pairs...)
	}
	if items, isList := r.Items(v); isList && depth < deepest {
		list := &eval.List{}
		for _, item := range items {
			list.Items = append(list.Items, r.forTemplate(item, depth+1))
		}
		return list
	}
	return new(r.Text(v))
}
