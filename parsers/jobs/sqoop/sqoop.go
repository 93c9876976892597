// Package sqoop reads the command lines of sqoop's import and export.
package sqoop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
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
		Read(job, resolve.Origin{File: file.Path, Line: max(file.Line, 1)}, optionsIn(eval.Fill(file.Text, call.Vars)))
	},
}

// IsTool reports whether a word names one of the tools that move data or run SQL.
func IsTool(word string) bool {
	return slices.Contains([]string{"import", "export", "job", "eval", "merge", "import-all-tables", "import-mainframe"}, word)
}

// Saved stands where a saved job is created, which is also where its transfer is traced.
type Saved struct{ name string }

// Trace implements resolve.Unit.
func (Saved) Trace(*resolve.Session) {}

// Provides gives the Subject of the gaps that running this job raises where its definition is not known.
func (s Saved) Provides() string { return savedJob(s.name) }

func savedJob(name string) string { return "sqoop job " + name }

type command struct {
	*transfer.Options
	job      parsers.Builder
	origin   resolve.Origin
	tool     string
	text     string
	unknown  string // a variable that may hold more options
	database connection.Info
}

// Read adds what the words after "sqoop" do to a job.
func Read(job parsers.Builder, at resolve.Origin, words []string) {
	ReadOn(job, at, words, connection.Info{})
}

// ReadOn is Read where the caller may know the database better than the words do.
func ReadOn(job parsers.Builder, at resolve.Origin, words []string, database connection.Info) {
	if len(words) == 0 || slices.Contains(quietTools, words[0]) {
		return
	}
	c := &command{job: job, origin: at, tool: words[0], text: evidence(words)}
	c.Options, c.unknown = parse(words[1:], at.Line)
	if c.tool == "job" && !c.enterSaved(words[1:]) {
		return
	}
	url := c.First("connect")
	c.database = cmp.Or(database, transfer.Database(url, transfer.ProductHinted(c.First("driver")+url))).As(c.First("username"))
	if c.run() {
		c.reportUnfollowed()
	}
}

// enterSaved reads sqoop job, and reports whether it defines a command.
func (c *command) enterSaved(words []string) bool {
	if name := c.First("exec"); name != "" {
		c.gap(graph.GapMissingFile, savedJob(name), "the saved sqoop job "+name+" is run, but no file creates it")
		c.Skip("m", "num-mappers")
		c.reportUnfollowed() // those given here override the saved ones
		return false
	}
	at := slices.IndexFunc(words, func(word string) bool { return IsTool(strings.TrimPrefix(word, "--")) })
	if at < 0 {
		return false
	}
	c.tool = strings.TrimPrefix(words[at], "--")
	c.Skip(c.tool)
	if name := c.First("create"); name != "" {
		c.job.Add(Saved{name})
	}
	return true
}

func (c *command) reportUnfollowed() {
	for _, gap := range c.Unfollowed(harmless, c.origin.File, "sqoop", c.text) {
		c.job.Gap(gap)
	}
	if c.unknown != "" {
		c.gap(graph.GapUnknownVariable, c.unknown, "${"+c.unknown+"} has no value, and may hold options of sqoop that change where the data goes")
	}
}

// run reports whether the command was understood.
func (c *command) run() bool {
	c.Skip("m", "num-mappers")
	switch c.tool {
	case "import", "import-mainframe":
		return c.importing()
	case "export":
		return c.exporting()
	case "merge":
		return c.merging()
	case "eval":
		if query := c.script(c.First("query", "e")); query.Text != "" {
			c.job.Add(query)
		}
		return true
	case "import-all-tables":
		c.gap(graph.GapUnsupported, "", "sqoop import-all-tables copies tables that only the database can list")
	default:
		if _, variable, _, found := (eval.Placeholders{}).Cut(c.tool); found {
			c.gap(graph.GapUnknownVariable, variable, "the command of sqoop is in ${"+variable+"}, whose value is not known")
		} else if c.Get("connect") != nil || c.tool == "--connect" {
			c.job.Gap(transfer.NotUnderstood(c.origin, "this sqoop command does not start with a known tool, such as import", c.text))
		}
	}
	return false
}

func (c *command) list(names ...string) []string {
	return strings.FieldsFunc(c.First(names...), func(r rune) bool { return r == ',' || r == ' ' || r == '\n' || r == '\t' })
}

func (c *command) script(text string) resolve.Script {
	return resolve.Script{Origin: c.origin, Connection: transfer.Connection(c.database), Dialect: c.database.Dialect, Text: text}
}

func (c *command) table(option string) resolve.Dataset {
	table := transfer.Quoted(transfer.Table(c.database, c.First(option)))
	table.Schema = cmp.Or(c.First("schema"), table.Schema)
	return table
}

func (c *command) hcatalogTable() resolve.Dataset {
	return resolve.Dataset{Connection: resolve.Connection{Database: c.First("hcatalog-database")}, Name: c.First("hcatalog-table")}
}

func (c *command) copyOf(from transfer.Input, to resolve.Dataset) transfer.Copy {
	return transfer.Copy{Origin: c.origin, Kind: "sqoop_" + strings.TrimSuffix(c.tool, "-mainframe"), Text: c.text, From: from, To: to}
}

func (c *command) exporting() bool {
	if procedure := c.First("call"); procedure != "" {
		c.gap(graph.GapOpaqueProgram, procedure, "sqoop exports through the procedure "+procedure+", whose writes cannot be seen")
		return false
	}
	columns := c.list("columns")
	unit := c.copyOf(folder(c.First("export-dir")), c.table("table"))
	if unit.Columns = columns; c.Get("hcatalog-table") != nil { // it pairs columns by name
		unit.From = transfer.Input{Dataset: c.hcatalogTable(), Dialect: "hive", Columns: columns}
		unit.ByName, unit.Columns = true, nil
	}
	if !c.complete(unit.From.Name+unit.From.Path, unit.To) {
		return false
	}
	if staging := c.table("staging-table"); staging.Name != "" {
		target := unit.To
		unit.To = staging
		c.job.Add(unit)
		unit = c.copyOf(transfer.Input{Dataset: staging, Dialect: c.database.Dialect, Columns: columns}, target)
		unit.ByName = true
	}
	c.job.Add(unit)
	return true
}

func folder(path string) transfer.Input { return transfer.Input{Dataset: resolve.Dataset{Path: path}} }

func (c *command) merging() bool {
	to := resolve.Dataset{Path: c.First("target-dir")}
	for _, from := range []string{c.First("new-data"), c.First("onto")} {
		if from == "" || to.Path == "" {
			return c.complete("", to)
		}
		c.job.Add(c.copyOf(folder(from), to))
	}
	return true
}

func (c *command) complete(source string, target resolve.Dataset) bool {
	if source != "" && target.Name+target.Path != "" && c.Get("connect") != nil {
		return true
	}
	c.gap(graph.GapUnsupported, "", "the connection, source or target of this sqoop command is not given")
	return false
}

func (c *command) gap(code, subject, message string) {
	c.job.Gap(graph.Gap{File: c.origin.File, Line: c.origin.Line, Severity: graph.Warning, Code: code, Subject: subject, Message: message})
}
