// Package azkaban reads the commands in Azkaban's .job and .flow files. The order of jobs is not lineage.
package azkaban

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// Format reads both kinds of file.
var Format = parsers.Format{Name: "azkaban", Claims: claims, Read: read}

var typeLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*(?:type|command)\s*[=:]`) })

func claims(file parsers.File) bool {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".job":
		return typeLine().MatchString(file.Text)
	case ".flow":
		return strings.Contains(file.Text, "nodes:")
	}
	return false
}

// A setting is a value and the line that it starts on.
type setting struct {
	text string
	line int
}

type settings map[string]setting

// A node is one job of Azkaban's.
type node struct {
	file      string
	line      int
	own       settings
	inherited settings
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	file.Text = strings.NewReplacer("\u00a0", " ", "\u3000", " ").Replace(file.Text)
	if strings.EqualFold(path.Ext(file.Path), ".flow") {
		readFlow(job, file, call)
		return
	}
	own := readProperties(job, file)
	node{file: file.Path, line: 1, own: own, inherited: sharedProperties(job, file.Path)}.run(job, call)
}

// sharedProperties reads the .properties files that hold for the jobs of their folder and of those below it.
func sharedProperties(job parsers.Builder, from string) settings {
	shared := settings{}
	browser, ok := job.(shell.Browser)
	if !ok {
		return shared
	}
	folder := shell.Root
	for segment := range strings.SplitSeq("./"+path.Dir(from), "/") {
		folder = path.Join(folder, segment)
		for _, name := range browser.Glob(folder+"/*.properties", from) {
			if file, ok := job.Open(folder+"/"+name, from); ok {
				maps.Copy(shared, readProperties(job, file))
			}
		}
	}
	return shared
}

func (n node) run(job parsers.Builder, call parsers.Call) {
	vars := map[string]string{}
	for _, level := range []settings{n.inherited, n.own} {
		for name, value := range level {
			vars[name] = value.text
		}
	}
	maps.Copy(vars, call.Vars)
	fill := func(text string) string {
		for range 4 { // a property may be made of others
			text = transfer.Fill(text, vars)
		}
		return text
	}
	env := maps.Clone(call.Vars)
	for name, text := range vars {
		if name, ok := strings.CutPrefix(name, "env."); ok {
			env = with(env, name, fill(text))
		}
	}
	for _, command := range n.commands() {
		if folder := vars["working.dir"]; folder != "" {
			command.text = "cd " + folder + "; " + command.text
		}
		job.Run("shell", parsers.File{Path: n.file, Line: command.line, Text: fill(command.text)}, parsers.Call{Vars: env})
	}
	if program := cmp.Or(vars["execution-jar"], vars["job.class"], vars["java.class"], vars["pig.script"]); program != "" {
		job.Gap(graph.Gap{
			File: n.file, Line: n.line, Severity: graph.Warning, Code: graph.GapOpaqueProgram, Subject: path.Base(program),
			Message: "the job runs " + path.Base(program) + ", whose reads and writes cannot be seen",
		})
	}
}

func with(vars map[string]string, name, value string) map[string]string {
	if vars == nil {
		vars = map[string]string{}
	}
	vars[name] = value
	return vars
}

// commands gives command, command.1, command.2 and so on, or the one that a job of type hive stands for.
func (n node) commands() (commands []setting) {
	if script, ok := n.own["hive.script"]; ok {
		if strings.Contains(script.text, "\n") { // the SQL itself
			return []setting{{"hive <<'END OF SQL'\n" + script.text + "\nEND OF SQL", max(script.line-1, 1)}}
		}
		script.text = "hive -f " + script.text
		for _, name := range slices.Sorted(maps.Keys(n.own)) {
			if kind, variable, _ := strings.Cut(name, "."); kind == "hivevar" || kind == "hiveconf" {
				script.text += " --hivevar " + variable + "='" + n.own[name].text + "'"
			}
		}
		return []setting{script}
	}
	if command, ok := n.own["command"]; ok {
		commands = append(commands, command)
	}
	for i := 1; ; i++ {
		command, ok := n.own["command."+strconv.Itoa(i)]
		if !ok {
			return commands
		}
		commands = append(commands, command)
	}
}
