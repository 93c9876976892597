package trino

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/records/scan"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const inputsKey = "inputTableColumnInfos"

// Plans reads the output of EXPLAIN (TYPE IO, FORMAT JSON), as JSON or as a client prints it.
var Plans = parsers.RecordFormat{
	Name: "trino_plan",
	Claims: func(_ string, head []byte) bool {
		return bytes.Contains(head, []byte(`"`+inputsKey+`"`)) || bytes.Contains(head, []byte(`"`+inputsKey+`\"`))
	},
	Read: readPlans,
}

func readPlans(path string, records io.Reader) ([]*resolve.Job, error) {
	log := history.New(source, path)
	unframed, output := io.Pipe()
	defer unframed.Close()
	go func() { output.CloseWithError(unframe(records, output)) }()
	for object := range scan.Objects(unframed) {
		switch {
		case object.Err == nil:
			plan := gjson.ParseBytes(object.Text)
			if cell := plan.Get("Query Plan"); cell.Exists() { // --output-format JSON
				plan = gjson.Parse(cell.Str)
			}
			addPlan(log, resolve.Origin{File: path, Line: object.Line}, plan)
		case bytes.Contains(object.Text, []byte(inputsKey)) || object.Text == nil && object.Err != scan.ErrStray: //nolint:errorlint // it comes bare
			log.Broken(object.Line, object.Err.Error())
		}
	}
	return log.Jobs(), nil
}

// unframe copies a client's output without what it puts around each line: borders, padding, continuation marks and
// the doubled quotes of CSV.
func unframe(records io.Reader, output io.Writer) error {
	quoted := false
	for line := range scan.Lines(records) {
		if line.Err != nil {
			return line.Err
		}
		text := bytes.TrimRight(bytes.TrimPrefix(line.Text, []byte("|")), " \t+|")
		opens := bytes.HasPrefix(text, []byte(`"{`))
		if quoted = quoted || opens; quoted {
			if opens {
				text = text[1:]
			}
			closes := bytes.Count(text, []byte(`"`))%2 == 1
			text, quoted = bytes.ReplaceAll(text, []byte(`""`), []byte(`"`)), !closes
		}
		if _, err := fmt.Fprintf(output, "%s\n", text); err != nil {
			return err
		}
	}
	return nil
}

func addPlan(log *history.Log, origin resolve.Origin, plan gjson.Result) {
	inputs, output := plan.Get(inputsKey), plan.Get("outputTable")
	if !inputs.Exists() {
		return
	}
	write := account.Write{Kind: "explain_io", To: plannedTable(output)}
	var names, lines []string
	for _, input := range inputs.ForEach {
		table := plannedTable(input.Get("table"))
		if table.Name == "" {
			log.Broken(origin.Line, "an input of the plan names no table")
			continue
		}
		write.Reads = append(write.Reads, table)
		var conditions []string
		for _, constraint := range constraintsOf(input) {
			column := constraint.Get("columnName").Str
			condition := conditionOf(column, constraint)
			conditions = append(conditions, condition)
			write.AddRows(account.Source{Dataset: table, Column: column, Kind: graph.Filter, Expression: condition})
			names = append(names, table.Name+column)
		}
		line := "read " + unquoted(table)
		if len(conditions) > 0 {
			line += " where " + strings.Join(conditions, " AND ")
		}
		names, lines = append(names, table.Name), append(lines, line)
	}
	slices.Sort(names)
	shape := history.Shape{Hash: xxhash.Sum64String(write.To.Name + strings.Join(names, ",")), Target: unquoted(write.To)}
	var unit resolve.Unit
	switch {
	case write.To.Name != "":
		unit = account.Account{
			Origin: origin, Text: strings.Join(append(lines, "write "+shape.Target), "\n"), Writes: []account.Write{write},
			Why: "an IO plan names tables and the columns that filter them, but not the columns that are written",
		}
	case len(write.Reads) > 0: // a query is no step, but parse reports what it reads
		var tables []string
		for _, table := range write.Reads {
			tables = append(tables, table.Name)
		}
		unit = resolve.Script{Origin: origin, Dialect: dialect, Text: "SELECT 1 FROM " + strings.Join(tables, ", ")}
	default:
		log.Broken(origin.Line, "the plan names no table, as for a DELETE or under LIMIT 0: ingest the statement itself")
		return
	}
	log.Add(history.Task{
		Job: shape.Name(), Run: strings.Join(lines, "\n"),
		Content: func() history.Content { return history.Content{Units: []resolve.Unit{unit}} },
	})
}

func plannedTable(table gjson.Result) resolve.Dataset {
	if table.Get("schemaTable.table").Str == "" {
		return resolve.Dataset{}
	}
	return Dataset(table.Get("catalog").Str, table.Get("schemaTable.schema").Str, table.Get("schemaTable.table").Str)
}

func unquoted(table resolve.Dataset) string { return strings.ReplaceAll(table.Name, `"`, "") }
