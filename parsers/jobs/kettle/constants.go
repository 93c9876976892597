package kettle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/internal/script"
)

const maxConstantRows = maxCalls

// A constantRow holds those fields of a row whose values the files state, by their names in lower case. Such rows
// list tables or settings, and reach the SQL as variables.
type constantRow map[string]string

func valuesInto(s *step) []constantRow {
	var rows []constantRow
	for _, input := range s.inputs {
		if len(input.values) == 0 || len(rows) > maxConstantRows {
			return nil
		}
		rows = append(rows, input.values...)
	}
	return rows
}

// valuesOf gives the rows that leave a step, or nil if they are not known.
func (r *run) valuesOf(s *step) []constantRow {
	switch s.kind {
	case "DataGrid":
		return gridValues(s)
	case "PropertyInput":
		return r.propertyValues(s)
	case "GetFileNames":
		return r.listedJobFiles(s)
	case "RegexEval":
		return r.capturedValues(s)
	case "RowsFromResult":
		return r.result.values
	case "RowGenerator", "Constant", "GetVariable":
		rows := valuesInto(s)
		if len(rows) == 0 {
			rows = []constantRow{{}}
		}
		return mapRows(rows, func(row constantRow) {
			for field := range s.all("fields/field") {
				row[strings.ToLower(field.get("name"))] = r.vars.expand(field.get("variable", "nullif"))
			}
		})
	case "SelectValues":
		return mapRows(valuesInto(s), func(row constantRow) {
			for _, field := range slices.AppendSeq(slices.Collect(s.all("fields/field")), s.all("fields/meta")) {
				name := strings.ToLower(cmp.Or(field.get("rename"), field.get("name")))
				value, known := row[strings.ToLower(field.get("name"))]
				if delete(row, name); known {
					row[name] = value
				}
			}
		})
	case "Dummy", "WriteToLog", "SortRows", "BlockingStep", "BlockUntilStepsFinish", "Delay", "SetVariable", "RowsToResult":
		return valuesInto(s)
	}
	return nil
}

func mapRows(rows []constantRow, change func(row constantRow)) []constantRow {
	changed := make([]constantRow, len(rows))
	for i, row := range rows {
		changed[i] = constantRow{}
		maps.Copy(changed[i], row)
		change(changed[i])
	}
	return changed
}

func gridValues(s *step) []constantRow {
	names := s.texts("fields/field/name")
	var rows []constantRow
	for line := range s.all("data/line") {
		row := constantRow{}
		for i, item := range slices.Collect(line.all("item")) {
			if i < len(names) {
				row[strings.ToLower(names[i])] = item.get("")
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *run) propertyValues(s *step) []constantRow {
	name := s.get("file/name")
	if name == "" {
		return nil
	}
	if mask := r.vars.expand(s.get("file/filemask")); mask != "" {
		name += "/" + strings.ReplaceAll(mask, `\.`, ".")
	}
	file, ok := r.open(s.element, name)
	if !ok {
		return nil
	}
	var rows []constantRow
	settings := r.properties(file)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		row := constantRow{}
		for field := range s.all("fields/field") {
			row[strings.ToLower(field.get("name"))] = settings[key]
			if strings.EqualFold(field.get("column"), "key") {
				row[strings.ToLower(field.get("name"))] = key
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// valuesIn gives the different values of a field, or nil unless each row's is known.
func valuesIn(rows []constantRow, field string) (values []string) {
	for _, row := range rows {
		value := row[strings.ToLower(field)]
		if value == "" {
			return nil
		}
		values = append(values, value)
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func onlyValue(rows []constantRow, field string) (string, bool) {
	if len(rows) != 1 {
		return "", false
	}
	value, known := rows[0][strings.ToLower(field)]
	return value, known
}

var setVariableCall = lazy.Regexp(`setVariable\s*\(\s*("[^"]*"|'[^']*'|\w+)\s*,\s*("[^"]*"|'[^']*'|\w+)?([^;\n]*)`)

// setByScript follows the calls of setVariable(name, value, scope) in JavaScript, where each is a string or a field.
func (r *run) setByScript(code string, rows []constantRow, scope string) {
	if !strings.Contains(code, "setVariable") {
		return
	}
	if len(rows) == 0 {
		rows = []constantRow{nil}
	}
	assigned := map[string]bool{}
	for _, call := range setVariableCall().FindAllStringSubmatch(script.WithoutComments(code), -1) {
		rest := strings.TrimSpace(call[3])
		alone := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")
		scope := cmp.Or(scope, strings.Trim(rest, `,"') `))
		for _, row := range rows {
			name, named := row.operand(call[1])
			value, known := row.operand(call[2])
			switch {
			case !named:
			case known && alone && !assigned[name]:
				r.assign(scope, name, value)
			default: // computed, or set in several branches
				r.assignUnknown(scope, name, call[2])
			}
			assigned[name] = true
		}
	}
}

func (row constantRow) operand(text string) (string, bool) {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		return text[1 : len(text)-1], true
	}
	value, known := row[strings.ToLower(text)]
	return value, known
}
