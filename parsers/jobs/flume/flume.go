// Package flume reads the settings of Flume agents, which bring most warehouses their logs.
package flume

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads an agent's properties file.
var Format = parsers.Format{Name: "flume", Claims: claims, Read: read}

var channelType = lazy.Regexp(`(?m)^\s*[\w-]+\.channels\.[\w-]+\.type\s*[=:]`)

func claims(file parsers.File) bool {
	return strings.Contains(file.Text, ".channels.") && !strings.HasSuffix(file.Path, ".template") && channelType().MatchString(file.Text)
}

type config struct {
	job        parsers.Builder
	file       parsers.File
	settings   map[string]string
	components map[string]*component
}

// A component is a source, channel or sink.
type component struct {
	*transfer.Options
	name   string // the prefix of its settings, such as a1.sinks.k1
	kind   string // its type, in lower case
	node   *hocon.Node
	origin resolve.Origin
	placed bool // what it reads or writes is known
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	c := config{job, file, schedule.Properties(job, file), map[string]*component{}}
	keys, lines := slices.Sorted(maps.Keys(c.settings)), schedule.PropertyLines(file.Text)
	for _, key := range keys {
		c.settings[key] = eval.Fill(c.settings[key], call.Vars)
		if parts := strings.SplitN(key, ".", 4); len(parts) == 4 {
			part := c.component(strings.Join(parts[:3], "."))
			part.node.Children = append(part.node.Children, &hocon.Node{Key: parts[3], Text: c.settings[key], Line: max(lines[key], 1)})
			if parts[3] == "type" {
				part.kind, part.origin.Line = strings.ToLower(part.First("type")), max(lines[key], 1)
			}
		}
	}
	for _, key := range keys {
		if agent, ok := strings.CutSuffix(key, ".channels"); ok && !strings.Contains(agent, ".") {
			for _, channel := range strings.Fields(c.settings[key]) {
				c.readChannel(agent, channel)
			}
			c.checkAttached(agent, ".sources", "channels")
			c.checkAttached(agent, ".sinks", "channel")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.components)) {
		if part := c.components[name]; part.placed {
			for _, gap := range part.Unfollowed(harmless, file.Path, name, file.Text) {
				job.Gap(gap)
			}
		}
	}
}

func (c config) component(name string) *component {
	if c.components[name] == nil {
		node := &hocon.Node{}
		c.components[name] = &component{Options: transfer.OptionsOf(node), name: name, node: node, origin: resolve.Origin{File: c.file.Path, Line: 1}}
	}
	return c.components[name]
}

// readChannel joins a channel's sources to its sinks. A Kafka channel is a topic between them, and may lack either.
func (c config) readChannel(agent, name string) {
	channel, sinks := c.component(agent+".channels."+name), c.attached(agent+".sinks", "channel", name)
	isTopic := strings.Contains(channel.kind, "kafka")
	if sinks = slices.DeleteFunc(sinks, (*component).discards); len(sinks) == 0 && !isTopic {
		return
	}
	var flows []flow
	sources := c.attached(agent+".sources", "channels", name)
	for _, source := range sources {
		flows = append(flows, slices.DeleteFunc(c.flowsOf(source), func(f flow) bool { return !f.reaches(name) })...)
	}
	if isTopic {
		flows = c.throughTopic(channel, flows)
	}
	for _, sink := range sinks {
		if len(flows) == 0 && len(sources) > 0 {
			c.targets(sink, flow{}) // for its gap, and so that its options count as read
		}
		for _, f := range flows {
			c.write(f, sink)
		}
	}
}

// throughTopic gives the flows that leave a Kafka channel. They keep their headers unless it holds bare messages.
func (c config) throughTopic(channel *component, in []flow) (out []flow) {
	topic := c.datasets(channel)[0]
	keepsHeaders := !strings.EqualFold(channel.First("parseAsFlumeEvent"), "false")
	for _, f := range in {
		c.add(f, channel, topic)
		if keepsHeaders {
			f.from, f.source = topic, channel
			out = append(out, f)
		}
	}
	if len(out) == 0 {
		out = []flow{{from: topic, source: channel}}
	}
	return out
}

func (c config) attached(list, key, channel string) (found []*component) {
	for _, name := range strings.Fields(c.settings[list]) {
		if part := c.component(list + "." + name); slices.Contains(strings.Fields(part.First(key)), channel) {
			found = append(found, part)
		}
	}
	return found
}

// checkAttached raises a gap for each source or sink that is on none of its agent's channels.
func (c config) checkAttached(agent, list, key string) {
	isChannel := func(name string) bool { return slices.Contains(strings.Fields(c.settings[agent+".channels"]), name) }
	for _, name := range strings.Fields(c.settings[agent+list]) {
		if part := c.component(agent + list + "." + name); !slices.ContainsFunc(strings.Fields(part.First(key)), isChannel) {
			c.gap(part, "is on none of the agent's channels")
		}
	}
}

func (part *component) discards() bool { return part.kind == "logger" || part.kind == "null" }

func (c config) write(f flow, sink *component) {
	for _, to := range c.targets(sink, f) {
		c.add(f, sink, to)
	}
}

func (c config) add(f flow, sink *component, to resolve.Dataset) {
	c.job.Add(transfer.Copy{
		Origin: sink.origin, Kind: "flume", Text: "-- Flume: " + f.source.name + " → " + sink.name, From: transfer.Input{Dataset: f.from}, To: to,
	})
}

func (c config) gap(part *component, message string) {
	c.job.Gap(transfer.NotUnderstood(part.origin, part.name+" "+message, c.file.Text))
}
