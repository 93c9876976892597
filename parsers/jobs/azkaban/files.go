package azkaban

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

func readProperties(job parsers.Builder, file parsers.File) settings {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(strings.ReplaceAll(file.Text, "\r\n", "\n")))
	if err != nil {
		unreadable(job, file, err, "a properties file")
		return nil
	}
	lines, n := map[string]int{}, 0
	for line := range strings.Lines(file.Text) {
		n++
		key, _, _ := strings.Cut(line, "=")
		lines[strings.TrimSpace(key)] = n
	}
	all := settings{}
	for key, text := range loaded.Map() {
		all[key] = setting{strings.TrimSpace(text), max(lines[key], 1)}
	}
	return all
}

var errorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)line (\d+)`) })

// unreadable takes only the line from an error, whose text may quote a password.
func unreadable(job parsers.Builder, file parsers.File, err error, what string) {
	line := 1
	if match := errorLine().FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	job.Gap(graph.Gap{File: file.Path, Line: line, Severity: graph.Error, Code: graph.GapSyntax, Message: "not readable as " + what})
}

// A flow is a file, or a node in it.
type flow struct {
	Name   yaml.Node            `yaml:"name"`
	Config map[string]yaml.Node `yaml:"config"`
	Nodes  []flow               `yaml:"nodes"`
}

func readFlow(job parsers.Builder, file parsers.File, call parsers.Call) {
	var root flow
	if err := yaml.Unmarshal([]byte(file.Text), &root); err != nil {
		unreadable(job, file, err, "an Azkaban flow in YAML")
	}
	var walk func(parent flow, prefix string, inherited settings)
	walk = func(parent flow, prefix string, inherited settings) {
		inherited = maps.Clone(inherited)
		maps.Copy(inherited, parent.settings())
		for _, child := range parent.Nodes {
			name := prefix + child.Name.Value
			if len(child.Nodes) > 0 {
				walk(child, name+":", inherited)
				continue
			}
			node{file: file.Path, line: max(child.Name.Line, 1), own: child.settings(), inherited: inherited}.run(job.Job(name), call)
		}
	}
	walk(root, "", settings{})
}

func (f flow) settings() settings {
	all := settings{}
	for key, value := range f.Config {
		line := value.Line
		if value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			line++
		}
		if value.Alias != nil {
			value = *value.Alias
		}
		all[key] = setting{value.Value, line}
	}
	return all
}
