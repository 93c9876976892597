package azkaban

import (
	"maps"

	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func readProperties(job parsers.Builder, file parsers.File) settings {
	all, lines := settings{}, schedule.PropertyLines(file.Text)
	for key, text := range schedule.Properties(job, file) {
		all[key] = setting{text, max(lines[key], 1)}
	}
	return all
}

// A flow is a file, or a node in it.
type flow struct {
	Name      yaml.Node            `yaml:"name"`
	Type      string               `yaml:"type"`
	Config    map[string]yaml.Node `yaml:"config"`
	DependsOn []string             `yaml:"dependsOn"`
	Nodes     []flow               `yaml:"nodes"`
}

func readFlow(job parsers.Builder, file parsers.File, call parsers.Call) {
	var root flow
	if err := yaml.Unmarshal([]byte(file.Text), &root); err != nil {
		job.Gap(schedule.Unreadable(file, err, "an Azkaban flow in YAML"))
	}
	// walk gives the names of a flow's nodes. Those that name no other wait for what the flow waits for.
	var walk func(parent flow, prefix string, inherited settings, first []string) []string
	walk = func(parent flow, prefix string, inherited settings, first []string) (names []string) {
		inherited = maps.Clone(inherited)
		maps.Copy(inherited, parent.settings())
		for _, child := range parent.Nodes {
			task := resolve.Task{Workflow: file.Path, Name: prefix + child.Name.Value}
			for _, name := range child.DependsOn {
				task.After = append(task.After, prefix+name)
			}
			if task.After == nil {
				task.After = first
			}
			own := job.Job(task.Name)
			if names = append(names, task.Name); len(child.Nodes) > 0 {
				task.After = walk(child, task.Name+":", inherited, task.After)
				own.Add(task)
				continue
			}
			own.Add(task)
			newNode(own, resolve.Origin{File: file.Path, Line: max(child.Name.Line, 1)}, inherited, child.settings(), call).run(child.Type)
		}
		return names
	}
	walk(root, "", settings{}, nil)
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
