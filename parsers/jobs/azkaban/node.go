package azkaban

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A node is one job of Azkaban's.
type node struct {
	job    parsers.Builder
	origin resolve.Origin
	own    settings
	vars   map[string]string // its own settings over those that it inherits
	given  map[string]string
}

func newNode(job parsers.Builder, at resolve.Origin, inherited, own settings, call parsers.Call) node {
	n := node{job: job, origin: at, own: own, vars: map[string]string{}, given: call.Vars}
	for _, level := range []settings{inherited, own} {
		for name, value := range level {
			n.vars[name] = value.text
		}
	}
	maps.Copy(n.vars, call.Vars)
	return n
}

func (n node) fill(text string) string {
	filled, _ := eval.Placeholders{}.Expand(text, func(name string) (string, bool) {
		if value, ok := n.vars[name]; ok {
			return value, !secret.IsKey(name)
		}
		return schedule.Date, strings.HasPrefix(name, "azkaban.flow.start.")
	})
	return filled
}

func (n node) value(name string) string { return n.fill(n.vars[name]) }

// setting places a value that is inherited at the start of the job.
func (n node) setting(name string) setting {
	return setting{n.value(name), cmp.Or(n.own[name].line, n.origin.Line)}
}

func (n node) run(kind string) {
	program := cmp.Or(n.value("execution-jar"), n.value("job.class"), n.value("java.class"), n.value("pig.script"))
	switch commands := n.numbered("command", "%s.%d"); {
	case kind == "noop" || kind == "flow":
	case kind == "command" || len(commands) > 0 && program == "" && kind != "hive":
		for _, command := range commands {
			n.runShell(command)
		}
	case n.runHive():
	case program != "":
		n.job.Gap(schedule.Opaque(n.origin, program, "the job"))
	case kind != "":
		n.job.Gap(schedule.Opaque(n.origin, kind, "the job's type"))
	}
}

// numbered gives a setting and those that follow it, such as command, command.1 and command.2.
func (n node) numbered(name, format string) (all []setting) {
	if n.vars[name] != "" {
		all = append(all, n.setting(name))
	}
	for i := 1; n.vars[fmt.Sprintf(format, name, i)] != ""; i++ {
		all = append(all, n.setting(fmt.Sprintf(format, name, i)))
	}
	return all
}

func (n node) runShell(command setting) {
	env := map[string]string{}
	maps.Copy(env, n.given)
	for name := range n.vars {
		if variable, ok := strings.CutPrefix(name, "env."); ok {
			env[variable] = n.value(name)
		}
	}
	if folder := n.value("working.dir"); folder != "" {
		command.text = "cd " + folder + "; " + command.text
	}
	n.job.Run("shell", parsers.File{Path: n.origin.File, Line: command.line, Text: command.text}, parsers.Call{Vars: env})
}

// runHive reports whether the job has SQL for Hive in any of the ways that its job types allow.
func (n node) runHive() bool {
	vars := map[string]string{}
	for name := range n.vars {
		if kind, variable, _ := strings.Cut(name, "."); kind == "hivevar" || kind == "hiveconf" {
			vars[variable] = n.value(name)
		}
	}
	queries := n.numbered("hive.query", "%s.%02d")
	name := cmp.Or(n.value("hive.script"), n.value("hive.query.file"))
	switch {
	case strings.Contains(name, "\n"): // the SQL itself
		queries = []setting{n.setting("hive.script")}
	case name != "":
		words := []string{"hive", "-f", name}
		for _, variable := range slices.Sorted(maps.Keys(vars)) {
			words = append(words, "--hivevar", variable+"="+vars[variable])
		}
		n.runShell(setting{schedule.Quote(words...), cmp.Or(n.own["hive.script"].line, n.origin.Line)})
		return true
	}
	for i, query := range queries {
		at := resolve.Origin{File: n.origin.File, Line: query.line}
		n.job.Add(resolve.Script{Origin: at, Dialect: "hive", Text: query.text, Vars: vars, Continues: i > 0})
	}
	return len(queries) > 0
}
