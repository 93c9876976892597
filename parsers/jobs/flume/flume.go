// Package flume reads the settings of Flume agents, which bring most warehouses their logs.
package flume

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/magiconair/properties"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads an agent's properties file.
var Format = parsers.Format{Name: "flume", Claims: claims, Read: read}

var (
	channelType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*[\w-]+\.channels\.[\w-]+\.type\s*=`) })
	dateEscapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[A-Za-z](?:[-_]?%[A-Za-z])*`) })
	header      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\{([^}]*)\}`) })
)

func claims(file parsers.File) bool {
	return strings.Contains(file.Text, ".channels.") && !strings.HasSuffix(file.Path, ".template") && channelType().MatchString(file.Text)
}

type config struct {
	job      parsers.Builder
	file     parsers.File
	vars     map[string]string
	settings map[string]string
}

// A component is the prefix of the settings of a source, channel or sink, such as a1.sinks.k1.
type component string

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(file.Text))
	if err != nil {
		job.Gap(graph.Gap{File: file.Path, Line: 1, Severity: graph.Error, Code: graph.GapSyntax, Message: "not readable as Flume's properties"})
		return
	}
	c := config{job, file, call.Vars, loaded.Map()}
	for _, key := range slices.Sorted(maps.Keys(c.settings)) {
		if agent, ok := strings.CutSuffix(key, ".channels"); ok && !strings.Contains(agent, ".") {
			for _, channel := range strings.Fields(c.settings[key]) {
				c.readChannel(agent, channel)
			}
		}
	}
}

// readChannel joins a channel's sources to its sinks. A Kafka channel is a topic between them, and may lack either.
func (c config) readChannel(agent, name string) {
	channel, sources, sinks := component(agent+".channels."+name), c.attached(agent+".sources", "channels", name), c.attached(agent+".sinks", "channel", name)
	if !strings.Contains(c.kind(channel), "kafka") {
		c.join(sources, sinks)
		return
	}
	c.join(sources, []component{channel})
	c.join([]component{channel}, sinks)
}

func (c config) attached(list, key, channel string) (found []component) {
	for _, name := range strings.Fields(c.settings[list]) {
		if part := component(list + "." + name); slices.Contains(strings.Fields(c.get(part, key)), channel) {
			found = append(found, part)
		}
	}
	return found
}

func (c config) join(sources, sinks []component) {
	for _, sink := range sinks {
		if kind := c.kind(sink); kind == "logger" || kind == "null" {
			continue
		}
		for _, source := range sources {
			for _, to := range c.datasets(sink) {
				for _, from := range c.datasets(source) {
					if strings.Contains(c.get(sink, "hdfs.path"), "%{topic}") && from.Name != "" {
						to = folder(strings.ReplaceAll(c.get(sink, "hdfs.path"), "%{topic}", from.Name))
					}
					c.job.Add(transfer.Copy{
						Origin: c.origin(sink), Kind: "flume", Text: "-- Flume: " + string(source) + " → " + string(sink), From: transfer.Source{Dataset: from}, To: to,
					})
				}
			}
		}
	}
}

// datasets gives what a component reads or writes. If its settings do not say, that is a gap.
func (c config) datasets(part component) (found []resolve.Dataset) {
	switch kind := c.kind(part); {
	case strings.Contains(kind, "kafka"):
		for topic := range strings.FieldsFuncSeq(c.get(part, "kafka.topics", "kafka.topic", "topic"), func(r rune) bool { return r == ',' || r == ' ' }) {
			found = append(found, resolve.Dataset{Connection: resolve.Connection{System: "kafka"}, Name: topic})
		}
	case kind == "hdfs" && c.get(part, "hdfs.path") != "":
		found = append(found, folder(c.get(part, "hdfs.path")))
	case kind == "hive" && c.get(part, "hive.table") != "":
		found = append(found, resolve.Dataset{Connection: resolve.Connection{Database: c.get(part, "hive.database")}, Name: c.get(part, "hive.table")})
	case strings.Contains(kind, "taildir"):
		for _, group := range strings.Fields(c.get(part, "filegroups")) {
			found = append(found, folder("file:"+path.Dir(c.get(part, "filegroups."+group))))
		}
	case c.get(part, "spoolDir", "sink.directory") != "":
		found = append(found, folder("file:"+c.get(part, "spoolDir", "sink.directory")))
	case kind == "exec" && strings.HasPrefix(c.get(part, "command"), "tail "):
		words := strings.Fields(c.get(part, "command"))
		found = append(found, folder("file:"+words[len(words)-1]))
	}
	if len(found) == 0 {
		at := c.origin(part)
		c.job.Gap(graph.Gap{
			File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapUnsupported,
			Message: string(part) + " is of the type " + cmp.Or(c.get(part, "type"), "none") + ", and names no dataset in a known way",
		})
	}
	return found
}

// folder writes Flume's escapes for the time as the date, and those for an event's headers as variables.
func folder(name string) resolve.Dataset {
	return resolve.Dataset{Path: dateEscapes().ReplaceAllLiteralString(header().ReplaceAllString(name, "$${$1}"), "${date}")}
}

func (c config) kind(part component) string { return strings.ToLower(c.get(part, "type")) }

// get gives the first of some settings that has a value.
func (c config) get(part component, keys ...string) string {
	for _, key := range keys {
		if text := strings.TrimSpace(c.settings[string(part)+"."+key]); text != "" {
			return transfer.Fill(text, c.vars)
		}
	}
	return ""
}

func (c config) origin(part component) resolve.Origin {
	before, _, found := strings.Cut(c.file.Text, string(part)+".type")
	if !found {
		before = ""
	}
	return resolve.Origin{File: c.file.Path, Line: 1 + strings.Count(before, "\n")}
}
