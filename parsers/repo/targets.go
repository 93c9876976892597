package repo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Many warehouses keep a bare SELECT in each file, and let its path say which table it fills.

// targetParts are the placeholders of a pattern, in the order of a table's name.
var targetParts = []string{"project", "catalog", "database", "dataset", "schema", "table"}

// CompileTarget compiles a pattern such as {dataset}/{table}/query.sql, which matches the end of a path.
func CompileTarget(pattern string) (*regexp.Regexp, error) {
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(pattern, "./")), `\*`, `[^/]*`)
	for _, part := range targetParts {
		expression = strings.Replace(expression, `\{`+part+`\}`, `(?P<`+part+`>[^/]+?)`, 1)
	}
	if !strings.Contains(pattern, "{table}") || strings.Contains(expression, `\{`) {
		return nil, fmt.Errorf("the target %q needs a {table}, and may have one each of {%s}", pattern, strings.Join(targetParts[:len(targetParts)-1], "}, {"))
	}
	return regexp.Compile(`(?:^|/)` + expression + `$`)
}

func compileTargets(patterns []string) (compiled []*regexp.Regexp) {
	for _, pattern := range patterns {
		if target, err := CompileTarget(pattern); err == nil { // the caller has reported the others
			compiled = append(compiled, target)
		}
	}
	return compiled
}

// targetOf gives the table that the first matching pattern finds in a path, or "".
func targetOf(patterns []*regexp.Regexp, path string) string {
	for _, pattern := range patterns {
		match := pattern.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		var parts []string
		for _, part := range targetParts {
			if i := pattern.SubexpIndex(part); i >= 0 && strings.ContainsAny(match[i], " -+@") {
				parts = append(parts, "`"+match[i]+"`")
			} else if i >= 0 {
				parts = append(parts, match[i])
			}
		}
		return strings.Join(parts, ".")
	}
	return ""
}

// filling makes the last query of a script fill a table. Lines stay where they are.
func filling(text, table string) string {
	if table == "" {
		return text
	}
	last, start, depth, isQuery := -1, -1, 0, false
	for token := range sql.Tokens(text+"\n;", engine.BigQuery) { // whose quotes and comments cover most others'
		word := strings.ToLower(token.Text)
		if start < 0 {
			start, isQuery = token.Offset, word == "select" || word == "with" || word == "("
		}
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == ";":
			if isQuery {
				last = start
			}
			start, depth = -1, 0
		case depth == 0 && slices.Contains([]string{"into", "overwrite", "update", "delete"}, word):
			isQuery = false
		}
	}
	if last < 0 {
		return text
	}
	return text[:last] + "CREATE TABLE " + table + " AS " + text[last:]
}
