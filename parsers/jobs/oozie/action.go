package oozie

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
)

// An action is read as the command line that it stands for.
type action struct {
	run
	name string
	body *element
	line int // of its command
}

func (a action) perform(node *element) {
	at := slices.IndexFunc(node.children, func(e *element) bool { return e.name != "ok" && e.name != "error" && e.name != "info" })
	if at < 0 {
		return
	}
	a.body, a.line = node.children[at], node.children[at].line
	switch a.body.name {
	case "hive", "hive2":
		a.runHive()
	case "sqoop":
		a.runSqoop()
	case "shell":
		a.command(a.environment(), slices.Concat([]string{a.linked(a.text(a.body, "exec"))}, a.linkedAll(a.texts(a.body, "argument"))))
	case "ssh": // the words are joined, and the other machine's shell splits them
		a.shell(nil, strings.Join(slices.Concat(a.texts(a.body, "command"), a.texts(a.body, "args"), a.texts(a.body, "arg")), " "))
	case "spark":
		words := []string{"spark-submit"}
		if class := a.text(a.body, "class"); class != "" {
			words = append(words, "--class", class)
		}
		program, _, _ := strings.Cut(a.text(a.body, "jar"), ",")
		a.command(nil, slices.Concat(words, []string{a.linked(program)}, a.texts(a.body, "arg")))
	case "distcp":
		a.command(nil, append([]string{"hadoop", "distcp"}, a.texts(a.body, "arg")...))
	case "fs":
		for _, move := range a.body.all("move") {
			a.command(nil, []string{"hadoop", "fs", "-mv", a.expand(move.attributes["source"]), a.expand(move.attributes["target"])})
		}
	case "sub-workflow":
		a.call(workflow, a.text(a.body, "app-path"), a.body.line, a.configured(a.body, a.body.child("propagate-configuration") != nil))
	case "email", "git":
	default:
		program := cmp.Or(a.text(a.body, "main-class"), a.text(a.body, "script"), a.body.name)
		a.job.Gap(schedule.Opaque(a.origin(a.body), program, "the action "+a.name))
	}
}

func (a action) command(env map[string]string, words []string) {
	a.shell(env, schedule.Quote(words...))
}

func (a action) shell(env map[string]string, text string) {
	if env == nil {
		env = a.given
	}
	a.job.Run("shell", parsers.File{Path: a.file.Path, Line: a.line, Text: text}, parsers.Call{Vars: env})
}

func (a action) environment() map[string]string {
	env := map[string]string{}
	maps.Copy(env, a.given)
	for _, setting := range a.texts(a.body, "env-var") {
		if name, value, ok := strings.Cut(setting, "="); ok {
			env[name] = value
		}
	}
	return env
}

// linked gives the file that a name in the action's working folder stands for, as in <file>bin/load.sh#run.sh</file>.
func (a action) linked(name string) string {
	for _, file := range a.texts(a.body, "file") {
		location, link, _ := strings.Cut(file, "#")
		if cmp.Or(link, path.Base(location)) == strings.TrimPrefix(name, "./") {
			return location
		}
	}
	location, _, _ := strings.Cut(name, "#")
	if path.Ext(location) == "" {
		return name
	}
	return location
}

func (a action) linkedAll(words []string) []string {
	for i, word := range words {
		if !strings.ContainsAny(word, " \n#") {
			words[i] = a.linked(word)
		}
	}
	return words
}

func (a action) runHive() {
	words := []string{"hive"}
	if url := a.text(a.body, "jdbc-url"); url != "" {
		words = []string{"beeline", "-u", url}
	}
	if query := a.text(a.body, "query"); query != "" {
		words, a.line = append(words, "-e", query), a.body.child("query").line
	} else {
		words = append(words, "-f", a.linked(a.text(a.body, "script")))
	}
	settings := a.configured(a.root.child("global"), false)
	maps.Copy(settings, a.configured(a.body, false))
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !secret.IsKey(name) {
			words = append(words, "--hiveconf", name+"="+settings[name])
		}
	}
	for _, param := range a.texts(a.body, "param") {
		words = append(words, "--hivevar", param)
	}
	a.command(nil, append(words, a.linkedAll(a.texts(a.body, "argument"))...))
}

func (a action) runSqoop() {
	words := append(splitCommand(a.text(a.body, "command")), a.texts(a.body, "arg")...)
	if len(words) > 0 && words[0] == "sqoop" {
		words = words[1:]
	}
	a.command(nil, append([]string{"sqoop"}, a.linkedAll(words)...))
}

var commandWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`) })

// splitCommand splits at blanks, but not within quotes.
func splitCommand(command string) (words []string) {
	for _, match := range commandWord().FindAllStringSubmatch(command, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}
