package code

import (
	"cmp"
	"maps"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// streaming follows Flink's DataStreams and Spark's DStreams from source to sink. What lies between is code, so only
// their tables are known.
func (r *reader) streaming(c *call) value {
	switch {
	case !c.Called || len(c.Args) == 0:
	case is(c.Name, "addSource", "fromSource", "add_source", "from_source"):
		made, isLibrarys := c.Args[0].(*call)
		if !isLibrarys { // the program's own, which may query a database
			frames := len(r.frames)
			r.RunCallbacks(c)
			var rows []program.Data
			for _, f := range r.frames[frames:] {
				rows = append(rows, f)
			}
			return r.carrying(r.untraced(rows, c.At))
		}
		return r.carrying(r.rowsOf(r.connectorOf(made), className(made), c.At))
	case is(c.Name, "createDirectStream", "createStream"):
		topics := c.Args[len(c.Args)-1]
		if strategy, ok := topics.(*call); ok && strategy.Name == "Subscribe" {
			topics = strategy.Arg(0)
		}
		return r.carrying(r.rowsOf(r.endpointOf("kafka", options{"subscribe": topics}), "kafka", c.At))
	case is(c.Name, "addSink", "sinkTo", "add_sink", "sink_to"):
		r.sink(c.Args[0], r.Carried(c.On), c.At)
		return program.None{}
	case c.Name == "send" && len(c.Carries) > 0:
		if record, ok := c.Args[0].(*call); ok && record.Name == "ProducerRecord" {
			r.writeTo(r.untraced(c.Carries, c.At), r.endpointOf("kafka", options{"topic": record.Arg(0)}), c.At)
		}
	}
	return nil
}

// className gives the class that a chain of calls starts from.
func className(c *call) string {
	name := c.Name
	for ; c != nil; c = c.Parent() {
		if c.Name != strings.ToLower(c.Name) {
			name = c.Name
		}
	}
	return name
}

// carrying hides a frame behind an unknown value, since a stream's methods are not a DataFrame's.
func (r *reader) carrying(f *frame) value { return r.Unknown("stream", f) }

func (r *reader) sink(made value, rows []program.Data, at eval.Origin) {
	r.followed[at] = true
	c, isLibrarys := made.(*call)
	sends := r.sends
	switch {
	case !isLibrarys:
		r.RunCallbacks(&call{Args: []value{made}, Carries: rows, Called: true})
		if r.sends == sends && r.guessing {
			r.leaveToCallers(at)
		} else if r.sends == sends {
			r.gap(at, graph.GapUnsupported, "", r.file.Text, "where this sink writes its rows is not known")
		}
	case c.Find("JdbcSink") != nil && len(c.Args) > 0:
		if len(rows) == 0 && r.guessing {
			r.leaveToCallers(at)
		}
		to, _ := r.connectionOf(c.Args[len(c.Args)-1])
		r.execute(to, r.Text(c.Args[0]), &call{Name: "execute", Args: []value{c.Args[0], &call{Carries: rows}}, At: at})
	case len(rows) > 0 || !r.guessing:
		r.writeTo(r.untraced(rows, at), r.connectorOf(c), at)
	default:
		r.leaveToCallers(at)
	}
}

// connectorOf reads the constructor or builder of one of Flink's sources or sinks.
func (r *reader) connectorOf(c *call) endpoint {
	o, names := r.builderOptions(c), ""
	for at := c; at != nil; at = at.Parent() {
		names += strings.ToLower(at.Name) + " "
	}
	for _, name := range [...]string{"setrecordserializer", "setdorisoptions"} {
		if inner, ok := o[name].(*call); ok {
			maps.Copy(o, r.builderOptions(inner))
		}
	}
	switch {
	case o["settableidentifier"] != nil:
		return r.endpointOf("doris", options{"doris.table.identifier": o["settableidentifier"]})
	case strings.Contains(names, "kafka"):
		topic := cmp.Or(o["settopics"], o["settopic"], o["set_topics"], o["set_topic"], o["topics"], o["topic"], c.Arg(0))
		if len(c.Args) >= 3 && r.IsText(c.Args[0]) && r.IsText(c.Args[1]) { // the brokers come first
			topic = c.Args[1]
		}
		return r.endpointOf("kafka", options{"topic": topic})
	case o["tablelist"] != nil:
		to, e := r.connectedTo(cmp.Or(productIn(strings.ReplaceAll(names, "flink", "")), "mysql"), options{"host": o["hostname"]}), endpoint{}
		for _, list := range r.list(o["tablelist"]) {
			for name := range strings.SplitSeq(r.text(list), ",") {
				e.datasets = append(e.datasets, to.table(strings.TrimSpace(name)))
			}
		}
		return e
	case strings.Contains(names, "filesink") || strings.Contains(names, "filesource"):
		if start := c.Find("forRowFormat", "forBulkFormat", "forRecordStreamFormat"); start != nil {
			return endpoint{datasets: []resolve.Dataset{{Path: r.pathIn(start.Arg(map[bool]int{true: 1}[start.Name == "forRecordStreamFormat"]))}}}
		}
	case strings.Contains(names, "print") || strings.Contains(names, "discard") || strings.Contains(names, "datagen"):
		return endpoint{nowhere: true}
	}
	return endpoint{}
}
