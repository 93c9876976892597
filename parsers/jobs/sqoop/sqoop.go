// Package sqoop reads the command lines of sqoop's import and export.
package sqoop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads an options file that holds a whole command and that no script names.
var Format = parsers.Format{
	Name: "sqoop",
	Claims: func(file parsers.File) bool {
		if !strings.Contains(file.Text, "\n--connect") {
			return false
		}
		words := optionsIn(file.Text)
		return len(words) > 0 && (words[0] == "import" || words[0] == "export") &&
			(slices.Contains(words, "--table") || slices.Contains(words, "--query"))
	},
	Read: func(job parsers.Builder, file parsers.File, call parsers.Call) {
		Read(job, resolve.Origin{File: file.Path, Line: max(file.Line, 1)}, optionsIn(transfer.Fill(file.Text, call.Vars)))
	},
}

// IsTool reports whether a word names one of the tools that move data or run SQL.
func IsTool(word string) bool {
	return slices.Contains([]string{"import", "export", "job", "eval", "merge", "import-all-tables"}, word)
}

// A Saved is the transfer of a saved job. It is traced where the job is created.
type Saved struct {
	transfer.Copy
	name string
}

// Provides gives the Subject of the gaps that running this job raises where its definition is not known.
func (s Saved) Provides() string { return savedJob(s.name) }

func savedJob(name string) string { return "sqoop job " + name }

type command struct {
	options
	job      parsers.Builder
	origin   resolve.Origin
	database connection.Info
}

// Read adds what the words after "sqoop" do to a job.
func Read(job parsers.Builder, at resolve.Origin, words []string) {
	if len(words) == 0 {
		return
	}
	c := command{options: parse(words), job: job, origin: at}
	c.database = transfer.Database(c.options["connect"], c.product())
	tool, saved := words[0], ""
	if tool == "job" {
		if name := c.options["exec"]; name != "" {
			c.gap(graph.GapMissingFile, savedJob(name), "the saved sqoop job "+name+" is run, but no file creates it")
			return
		}
		at := slices.IndexFunc(words[1:], func(word string) bool { return IsTool(strings.TrimPrefix(word, "--")) })
		if at < 0 {
			return
		}
		tool, saved = strings.TrimPrefix(words[at+1], "--"), c.options["create"]
	}
	unit, ok := c.transfer(tool)
	unit.Origin, unit.Kind, unit.Text = at, "sqoop_"+tool, evidence(words)
	switch {
	case ok && saved != "":
		job.Add(Saved{unit, saved})
	case ok:
		job.Add(unit)
	}
}

// product is what the driver says of a connection whose URL is not known.
func (c command) product() string {
	hints := strings.ToLower(c.options["driver"] + c.options["connect"])
	for _, product := range []string{"mysql", "oracle", "postgres", "sqlserver", "db2"} {
		if strings.Contains(hints, product) {
			return product
		}
	}
	return "jdbc"
}

func (c command) transfer(tool string) (unit transfer.Copy, ok bool) {
	switch tool {
	case "import":
		return c.importing()
	case "export":
		return c.exporting()
	case "merge":
		unit.From.Path, unit.To.Path = c.options["new-data"], c.options["target-dir"]
		return unit, unit.From.Path != "" && unit.To.Path != ""
	case "eval":
		if query := c.query(); query.Text != "" {
			c.job.Add(query)
		}
	case "import-all-tables":
		c.gap(graph.GapUnsupported, "", "sqoop import-all-tables copies tables that only the database can list")
	}
	return unit, false
}

func (c command) query() resolve.Script {
	text := cmp.Or(c.options["query"], c.options["e"])
	text = strings.NewReplacer(`\$CONDITIONS`, "1=1", "$CONDITIONS", "1=1", "${CONDITIONS}", "1=1").Replace(text)
	return resolve.Script{Origin: c.origin, Connection: transfer.Connection(c.database), Dialect: c.database.Dialect, Text: text}
}

func (c command) table() resolve.Dataset {
	table := resolve.Dataset{Connection: transfer.Connection(c.database), Name: c.options["table"]}
	table.Schema = cmp.Or(c.options["schema"], table.Schema)
	return table
}

func (c command) hcatalogTable() resolve.Dataset {
	return resolve.Dataset{Connection: resolve.Connection{Database: c.options["hcatalog-database"]}, Name: c.options["hcatalog-table"]}
}

func (c command) importing() (unit transfer.Copy, ok bool) {
	unit.From = transfer.Source{Query: c.query(), Dataset: c.table(), Dialect: c.database.Dialect, Columns: c.list("columns"), Where: c.options["where"]}
	source := unit.From.Name
	switch {
	case c.has("hcatalog-table"):
		unit.To, unit.ByName = c.hcatalogTable(), true
	case c.has("hive-import") || c.has("hive-table") && !c.has("target-dir"):
		unit.To.Database = c.options["hive-database"]
		unit.To.Name = cmp.Or(c.options["hive-table"], source[strings.LastIndexByte(source, '.')+1:])
		unit.Static = c.list("hive-partition-key")
	case c.has("hbase-table"):
		unit.To.System, unit.To.Name, unit.ByName = "hbase", c.options["hbase-table"], true
	case c.options["target-dir"] != "":
		unit.To.Path = c.options["target-dir"]
	case source != "":
		unit.To.Path = strings.TrimSuffix(cmp.Or(c.options["warehouse-dir"], "/user/${USER}"), "/") + "/" + source
	}
	return unit, c.complete(source+unit.From.Query.Text, unit.To)
}

func (c command) exporting() (unit transfer.Copy, ok bool) {
	if procedure := c.options["call"]; procedure != "" {
		c.gap(graph.GapOpaqueProgram, procedure, "sqoop exports through the procedure "+procedure+", whose writes cannot be seen")
		return unit, false
	}
	unit.To, unit.Columns, unit.From.Path = c.table(), c.list("columns"), c.options["export-dir"]
	if c.has("hcatalog-table") { // it pairs columns by name
		unit.From = transfer.Source{Dataset: c.hcatalogTable(), Dialect: "hive", Columns: unit.Columns}
		unit.ByName, unit.Columns = true, nil
	}
	return unit, c.complete(unit.From.Name+unit.From.Path, unit.To)
}

func (c command) complete(source string, target resolve.Dataset) bool {
	if source == "" || target.Name+target.Path == "" || !c.has("connect") {
		c.gap(graph.GapUnsupported, "", "the connection, source or target of this sqoop command is not given")
		return false
	}
	return true
}

func (c command) gap(code, subject, message string) {
	c.job.Gap(graph.Gap{File: c.origin.File, Line: c.origin.Line, Severity: graph.Warning, Code: code, Subject: subject, Message: message})
}
