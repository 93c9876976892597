// Package datax reads DataX job files and DataWorks sync nodes.
package datax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads both kinds of file.
var Format = parsers.Format{Name: "datax", Claims: claims, Read: read}

var bareVariable = lazy.Regexp(`\$([A-Za-z_]\w*)`)

func claims(file parsers.File) bool {
	text := strings.TrimLeft(file.Text, " \t\r\n")
	return strings.IndexAny(text, "{/") == 0 && strings.Contains(text, `"parameter"`) && strings.Contains(text, `"reader"`) &&
		strings.Contains(text, `"writer"`)
}

type jobFile struct {
	job    parsers.Builder
	origin resolve.Origin
	text   string
	vars   map[string]string
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	f := jobFile{job: job, origin: resolve.Origin{File: file.Path, Line: max(file.Line, 1)}, vars: call.Vars}
	f.text = eval.Fill(bareVariable().ReplaceAllStringFunc(file.Text, braced), call.Vars)
	root, err := hocon.Parse(f.text, f.origin.Line)
	if err != nil {
		job.Gap(transfer.Unreadable(file.Path, err, "DataX job", f.text))
		return
	}
	c := contentOf(root)
	if c.reader.parameter == nil || c.writer.parameter == nil {
		f.gap("the job has no reader or no writer")
		return
	}
	f.origin.Line = c.writer.parameter.Line
	for _, handler := range []string{"job.preHandler", "job.postHandler"} {
		if name := root.Get(handler).First("pluginName"); name != "" {
			f.gap("the plugin " + name + " runs as " + handler + ", which is not followed")
		}
	}
	if f.copy(c) {
		for _, p := range []plugin{c.reader, c.writer} {
			for _, gap := range p.unfollowed(f) {
				job.Gap(gap)
			}
		}
	}
}

// braced writes $name as ${name}. DataX leaves a name that has no value, so MongoDB's operators pass.
func braced(variable string) string {
	if slices.Contains(mongoOperators, variable[1:]) {
		return variable
	}
	return "${" + variable[1:] + "}"
}

var mongoOperators = strings.Fields("and or nor not eq ne gt gte lt lte in nin exists regex")

// copy adds a unit for each target, and reports whether all that the job reads and writes is known.
func (f jobFile) copy(c content) (understood bool) {
	inputs, understood := f.inputs(c.reader)
	unit := copyJob{
		write:  resolve.Write{Origin: f.origin, Kind: "datax", Text: f.text, Static: transfer.PartitionKeys(c.writer.First("partition"))},
		inputs: inputs, picks: positionsOf(c.reader.Get("column")), transformers: f.transformers(c.transformers),
	}
	if mode := c.reader.First("mode"); strings.HasPrefix(mode, "multiVersion") {
		f.gap("the reader's mode " + mode + " gives a record for each cell, so its columns are not traced")
		unit.transformers = []transformer{transfer.WithoutColumns}
	}
	unit.write.Columns, unit.places = placesOf(c.writer)
	for _, target := range f.endpoints(c.writer) {
		if target.Nowhere {
			f.job.Add(unit) // for what it reads
			return false
		}
		if len(target.Datasets) == 0 || !understood {
			f.gap(fmt.Sprintf("the dataset that %s reads or that %s writes is not named in a known way", c.reader.name, c.writer.name))
			return false
		}
		for _, unit.write.To = range shards(target.Datasets) {
			f.statements(c.writer.Get("preSql"), target, unit.write.To.Name)
			f.job.Add(unit)
			f.statements(c.writer.Get("postSql"), target, unit.write.To.Name)
		}
	}
	return true
}

func (f jobFile) gap(message string) { f.job.Gap(transfer.NotUnderstood(f.origin, message, f.text)) }

func (f jobFile) endpoints(p plugin) (all []transfer.Endpoint) {
	for _, options := range p.connections {
		e := transfer.EndpointOf(p.name, options)
		// DataWorks names only a data source. Which database that is, the user can say as with any variable.
		if source := options.First("datasource"); source != "" && e.Database == "" && e.System != "" && e.Dialect != "" {
			e.Database = eval.Fill("${"+source+"}", f.vars)
		}
		f.followSession(p.Strings("session"), &e.Info)
		for i := range e.Datasets {
			if e.Datasets[i].Path == "" {
				e.Datasets[i].Connection = transfer.Connection(e.Info)
			}
		}
		all = append(all, e)
	}
	return all
}

// followSession reads the statements that a plugin runs on each new connection.
func (f jobFile) followSession(statements []string, at *connection.Info) {
	for _, statement := range statements {
		var isSetting bool
		if *at, isSetting = transfer.AfterSetting(*at, statement); !isSetting {
			f.job.Add(resolve.Script{Origin: f.origin, Connection: transfer.Connection(*at), Dialect: at.Dialect, Text: statement})
		}
	}
}

// inputs is empty for a generator.
func (f jobFile) inputs(reader plugin) (inputs []transfer.Input, known bool) {
	for i, e := range f.endpoints(reader) {
		if e.Nowhere {
			return nil, true
		}
		options := reader.connections[i]
		f.statements(options.Get("preSql"), e, "")
		f.statements(options.Get("postSql"), e, "")
		if queries := f.scripts(options.Get("querySql", "hiveSql"), e); len(queries) > 0 {
			options.Skip("column", "where", "splitPk")
			for _, query := range queries {
				inputs = append(inputs, transfer.Input{Query: query})
			}
			continue
		}
		input := transfer.Input{
			Dialect: e.Dialect, NamesOnly: e.Dialect == "" && e.System != "jdbc", Columns: columnNames(options.Get("column")),
			Where: options.First("where"), Filters: slices.Concat(options.Strings("splitPk"), transfer.PartitionKeys(options.First("partition"))),
		}
		if e.System == "mongodb" {
			input.Filters = transfer.QueriedFields(options.First("query"))
		}
		for _, input.Dataset = range shards(e.Datasets) {
			inputs = append(inputs, input)
		}
	}
	return inputs, len(inputs) > 0
}

func (f jobFile) scripts(list *hocon.Node, e transfer.Endpoint) (scripts []resolve.Script) {
	for _, item := range list.Items() {
		if strings.TrimSpace(item.Text) != "" {
			scripts = append(scripts, resolve.Script{
				Origin: resolve.Origin{File: f.origin.File, Line: item.Line}, Connection: transfer.Connection(e.Info), Dialect: e.Dialect, Text: item.Text,
			})
		}
	}
	return scripts
}

func (f jobFile) statements(list *hocon.Node, e transfer.Endpoint, table string) {
	for _, script := range f.scripts(list, e) {
		script.Text = strings.ReplaceAll(script.Text, "@table", table)
		f.job.Add(script)
	}
}
