// Package datax reads DataX job files and DataWorks sync nodes.
package datax

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads both kinds of file.
var Format = parsers.Format{Name: "datax", Claims: claims, Read: read}

// A range of more shards than this stays one table, named as written.
const maxShards = 256

var (
	bareVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$([A-Za-z_]\w*)`) })
	shardRange   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\d{1,9})-(\d{1,9})\]`) })
)

func claims(file parsers.File) bool {
	text := strings.TrimLeft(file.Text, " \t\r\n")
	return strings.IndexAny(text, "{/") == 0 && strings.Contains(text, `"parameter"`) && strings.Contains(text, `"reader"`) &&
		strings.Contains(text, `"writer"`)
}

// A plugin is the reader or the writer of a job.
type plugin struct {
	name      string
	parameter *hocon.Node
}

type jobFile struct {
	job    parsers.Builder
	origin resolve.Origin
	vars   map[string]string
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	f := jobFile{job: job, origin: resolve.Origin{File: file.Path, Line: max(file.Line, 1)}, vars: call.Vars}
	text := transfer.Fill(bareVariable().ReplaceAllString(file.Text, "$${$1}"), call.Vars)
	root, err := hocon.Parse(text, f.origin.Line)
	if err != nil {
		job.Gap(graph.Gap{File: file.Path, Line: err.Line, Severity: graph.Error, Code: graph.GapSyntax, Message: "not a readable DataX job: " + err.Message})
		return
	}
	reader, writer := plugins(root)
	if reader.parameter == nil || writer.parameter == nil {
		f.gap("the job has no reader or no writer")
		return
	}
	f.origin.Line = writer.parameter.Line
	sources, targets := f.sources(reader), f.endpoints(writer)
	for _, target := range targets {
		if target.Nowhere {
			return
		}
		if len(target.Datasets) == 0 || sources == nil {
			f.gap(fmt.Sprintf("the dataset that %s reads or that %s writes is not named in a known way", reader.name, writer.name))
			continue
		}
		for _, dataset := range shards(target.Datasets) {
			f.statements(writer.parameter.Get("preSql"), target, dataset)
			job.Add(copyJob{
				write: resolve.Write{
					Origin: f.origin, Kind: "datax", Text: text, To: dataset,
					Columns: transfer.Unquoted(columnNames(writer.parameter)), Static: partitionKeys(writer.parameter),
				},
				sources: sources, picks: picks(reader.parameter),
			})
			f.statements(writer.parameter.Get("postSql"), target, dataset)
		}
	}
}

func (f jobFile) gap(message string) {
	f.job.Gap(graph.Gap{File: f.origin.File, Line: f.origin.Line, Severity: graph.Warning, Code: graph.GapUnsupported, Message: message})
}

func plugins(root *hocon.Node) (reader, writer plugin) {
	of := func(node *hocon.Node) plugin {
		name := strings.ToLower(node.First("stepType", "plugin", "name"))
		return plugin{strings.TrimSuffix(strings.TrimSuffix(name, "reader"), "writer"), node.Get("parameter")}
	}
	if contents := root.Get("job.content", "configuration").Items(); len(contents) > 0 { // DataX uses only the first
		return of(contents[0].Get("reader")), of(contents[0].Get("writer"))
	}
	for _, step := range root.Get("steps").Items() {
		switch step.First("category") {
		case "reader":
			reader = of(step)
		case "writer":
			writer = of(step)
		}
	}
	return reader, writer
}

// connections lists a plugin's connections. One that has no such list is its own.
func (p plugin) connections() []*hocon.Node {
	if connections := p.parameter.Get("connection").Items(); len(connections) > 0 {
		return connections
	}
	return []*hocon.Node{p.parameter}
}

func (f jobFile) endpoints(p plugin) (all []transfer.Endpoint) {
	for _, connection := range p.connections() {
		e := transfer.EndpointOf(p.name, connection, p.parameter)
		// DataWorks names only a data source. Which database that is, the user can say as with any variable.
		if source := cmp.Or(connection.First("datasource"), p.parameter.First("datasource")); source != "" && e.Database == "" &&
			e.System != "" && e.Dialect != "" {
			e.Database = transfer.Fill("${"+source+"}", f.vars)
			for i := range e.Datasets {
				e.Datasets[i].Database = e.Database
			}
		}
		all = append(all, e)
	}
	return all
}

// sources is nil if they are not known, and empty for a generator.
func (f jobFile) sources(reader plugin) (sources []transfer.Source) {
	connections := reader.connections()
	for i, e := range f.endpoints(reader) {
		if e.Nowhere {
			return []transfer.Source{}
		}
		if queries := f.scripts(cmp.Or(connections[i].Get("querySql"), reader.parameter.Get("querySql", "hiveSql")), e); len(queries) > 0 {
			for _, query := range queries {
				sources = append(sources, transfer.Source{Query: query})
			}
			continue
		}
		for _, dataset := range shards(e.Datasets) {
			source := transfer.Source{Dataset: dataset, Dialect: e.Dialect, Columns: columnNames(reader.parameter)}
			if e.Dialect != "" {
				source.Where = reader.parameter.First("where")
			}
			sources = append(sources, source)
		}
	}
	return sources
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

func (f jobFile) statements(list *hocon.Node, e transfer.Endpoint, table resolve.Dataset) {
	for _, script := range f.scripts(list, e) {
		script.Text = strings.ReplaceAll(script.Text, "@table", table.Name)
		f.job.Add(script)
	}
}

// shards writes out each name such as orders_[0-31].
func shards(datasets []resolve.Dataset) (all []resolve.Dataset) {
	for _, dataset := range datasets {
		name := dataset.Name
		at := shardRange().FindStringSubmatchIndex(name)
		if at == nil {
			all = append(all, dataset)
			continue
		}
		first, _ := strconv.Atoi(name[at[2]:at[3]])
		last, _ := strconv.Atoi(name[at[4]:at[5]])
		if last < first || len(all)+last-first >= maxShards {
			dataset.Name = "`" + name + "`"
			all = append(all, dataset)
			continue
		}
		for n := first; n <= last; n++ {
			dataset.Name = fmt.Sprintf("%s%0*d%s", name[:at[0]], at[3]-at[2], n, name[at[1]:])
			all = append(all, dataset)
		}
	}
	return all
}
