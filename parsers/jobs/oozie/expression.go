package oozie

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// expand evaluates each ${...} of Oozie's expression language. What cannot be known stays as a variable.
func (r run) expand(text string) string {
	filled, _ := eval.Placeholders{}.Expand(text, func(expression string) (string, bool) {
		value := r.evaluate(expression)
		return value, value != "${"+expression+"}"
	})
	return filled
}

var (
	call     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([\w:]+)\s*\((.*)\)$`) })
	lastKey  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\s*['"]([^'"]+)['"]\s*\]$`) })
	notNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\d_.-]+`) })
)

// timeFunctions give another value for each run.
var timeFunctions = strings.Fields(`timestamp wf:run coord:formatTime coord:nominalTime coord:actualTime coord:dateOffset
	coord:dateTzOffset coord:epochTime coord:dataOutPartitionValue coord:dataInPartitionMin coord:dataInPartitionMax`)

func (r run) evaluate(expression string) string {
	expression = strings.TrimSpace(expression)
	if n := len(expression) - 1; n > 0 && strings.ContainsAny(expression[:1], `'"`) && strings.IndexByte(expression[1:], expression[0]) == n-1 {
		return expression[1:n]
	}
	if match := lastKey().FindStringSubmatch(expression); match != nil { // what another action printed
		return r.lookup(match[1], nil)
	}
	match := call().FindStringSubmatch(expression)
	if match == nil {
		return r.lookup(expression, r.vars)
	}
	if slices.Contains(timeFunctions, match[1]) {
		return schedule.Date
	}
	var arguments []string
	for _, argument := range splitArguments(match[2]) {
		arguments = append(arguments, r.evaluate(argument))
	}
	if value, ok := r.apply(match[1], append(arguments, "", "")); ok {
		return value
	}
	return r.lookup(expression, nil)
}

func (r run) apply(function string, arguments []string) (value string, ok bool) {
	first := arguments[0]
	switch function {
	case "wf:conf", "coord:conf", "bundle:conf":
		return r.lookup(first, r.vars), true
	case "wf:user", "coord:user":
		return r.lookup("user.name", r.vars), true
	case "wf:name", "coord:name":
		return r.title, true
	case "wf:id", "coord:actionId": // no other workflow has it, so the folders that are named by it do not meet
		return schedule.Date + "_" + r.id, true
	case "replaceAll":
		pattern, err := regexp.Compile(arguments[1])
		if err != nil || len(first)*len(arguments[2]) > maxValueBytes || strings.Contains(strings.ReplaceAll(first, schedule.Date, ""), "${") {
			return "", false
		}
		pieces := strings.Split(first, schedule.Date)
		for i, piece := range pieces {
			pieces[i] = pattern.ReplaceAllString(piece, arguments[2])
		}
		return strings.Join(pieces, schedule.Date), true
	case "wf:appPath":
		if path.Base(r.file.Path) != workflow.file {
			return shell.Root + "/" + r.file.Path, true
		}
		return shell.Root + "/" + path.Dir(r.file.Path), true
	case "concat":
		return first + arguments[1], true
	case "trim", "firstNotNull":
		return strings.TrimSpace(first), true
	case "coord:dataIn", "coord:dataOut":
		value, ok = r.events[first]
		return value, ok
	case "coord:databaseIn", "coord:databaseOut", "coord:tableIn", "coord:tableOut":
		if parts := strings.Split(r.events[first], "/"); len(parts) > 4 { // hcat://server/database/table/partitions
			if strings.HasPrefix(function, "coord:table") {
				return parts[4], true
			}
			return parts[3], true
		}
	}
	return "", false
}

// lookup never gives a password, so that none can be filled in anywhere.
func (r run) lookup(name string, vars map[string]string) string {
	value, ok := r.given[name]
	if !ok {
		value, ok = vars[name]
	}
	if ok && !secret.IsKey(name) {
		return value
	}
	name = strings.Trim(notNames().ReplaceAllString(name, "_"), "_")
	if value, ok := r.given[name]; ok && !secret.IsKey(name) {
		return value
	}
	return "${" + name + "}"
}

func splitArguments(list string) (arguments []string) {
	var quote rune
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			arguments, start = append(arguments, list[start:i]), i+1
		}
	}
	return append(arguments, list[start:])
}
