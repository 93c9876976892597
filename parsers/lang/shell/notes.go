package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

var (
	sqlLine = lazyRegexp(`(?i)^\s*(?:(?:create|drop|alter|truncate)\s+(?:or|external|temporary|table|view|database)\b|insert\s+(?:into|overwrite)\b|` +
		`select\b|with\s+\S+\s+as\b|use\s+\S+;|load\s+data\b|from\s+\S+|update\s+\S+\s+set\b|delete\s+from\b|set\s+\w+[.:][\w.]+\s*=)`)
	bareWrite = lazyRegexp(`(?im)^\s*(?:insert\s+(?:into|overwrite)|create\s+(?:external\s+)?(?:table|view)|load\s+data)\s`)
	shellLine = lazyRegexp(`^\s*(?:\w+=|(?:if|for|while|until|case|function|export|source|cd|echo|printf|cat|sh|bash|ssh|nohup|sudo|python\d?|` +
		`hadoop|hdfs|mysql|psql|hive|beeline|spark-sql|spark-submit|\.|\[)\s|\w+\s*\(\)|\$\{?\w+\}?[\s/]|\.{0,2}/\w\S*/\w|\S+\.(?:sh|py)\s)`)
)

// RunsClient reports whether a line of a text starts a SQL client or a transfer tool, as in a script with no shebang.
func RunsClient(text string) bool {
	for line := range strings.Lines(text) {
		word, rest, _ := strings.Cut(strings.TrimLeft(line, " \t"), " ")
		rest = " " + strings.TrimLeft(rest, " ")
		switch strings.Trim(word[strings.LastIndexByte(word, '/')+1:], "${}") {
		case "sqoop":
			for _, tool := range []string{" import", " export", " job", " --options-file", ` \`} {
				if strings.HasPrefix(rest, tool) {
					return true
				}
			}
		case "bq":
			if listed("query load cp extract", strings.Fields(rest + " -")[0]) {
				return true
			}
		case "hive", "beeline", "spark-sql", "odpscmd", "impala-shell", "mysql", "psql", "snowsql", "clickhouse-client":
			if strings.HasPrefix(rest, " -") && (strings.Contains(rest, " -e") || strings.Contains(rest, " -f ") || strings.Contains(rest, " -q ") || strings.Contains(rest, " -c ")) {
				return true
			}
		}
	}
	return false
}

// StartsAsSQL reports whether a text's first line that is not a comment is SQL.
func StartsAsSQL(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.HasPrefix(line, "--") {
			return sqlLine().MatchString(line)
		}
	}
	return false
}

// parseBesideSQL reads a script, and gives apart the SQL that stands bare between its commands, as in notes that were
// saved as .sh.
func (e *evaluator) parseBesideSQL(file parsers.File) (stmts []*syntax.Stmt, bareSQL string) {
	stmts, gap := e.parseOnce(file.Text)
	if gap != nil && gap.Code == graph.GapSyntax || slices.ContainsFunc(stmts, isBareSQL) {
		commands, rest := Separate(file.Text)
		if alone, broken := parseMending(commands); broken == nil && bareWrite().MatchString(rest) {
			return alone, rest
		}
	}
	e.reportParsing(file, gap)
	return stmts, ""
}

func isBareSQL(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 2 && listed("insert INSERT create CREATE", call.Args[0].Lit())
}

// Separate takes notes apart into their commands and the rest. Each keeps the lines of the other, empty.
func Separate(text string) (commands, rest string) {
	var shell, other strings.Builder
	inStatement, failures := false, 0
	text = prepare(text)
	for text != "" {
		length := strings.IndexByte(text, '\n') + 1
		if length == 0 {
			length = len(text)
		}
		line, into, beside := text[:length], &other, &shell
		if RunsClient(line) || failures < maxRepairs && !inStatement && shellLine().MatchString(line) {
			if whole := commandLength(text, failures); whole > 0 {
				length, into, beside, inStatement = whole, &shell, &other, false
			} else if failures++; RunsClient(line) {
				into, beside = &shell, &other // to be reported as broken
			}
		} else if inStatement = (inStatement || sqlLine().MatchString(line)) && !strings.Contains(line, ";"); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "```") {
			into, inStatement = &strings.Builder{}, inStatement && !strings.HasPrefix(line, "#!") && line[0] == '#'
			other.WriteByte('\n')
		}
		into.WriteString(text[:length])
		beside.WriteString(strings.Repeat("\n", strings.Count(text[:length], "\n")))
		text = text[length:]
	}
	return shell.String(), unmask(other.String())
}

// commandLength gives the length of the lines that a text's first command takes, or 0 if it is not one.
func commandLength(text string, failures int) (length int) {
	if failures > 2*maxRepairs {
		return 0
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(&shallowReader{Reader: strings.NewReader(text)}) {
		if err != nil {
			return 0
		}
		for node := range syntax.Preorder(stmt) { // a here-document ends after its statement
			length = max(length, min(int(node.End().Offset()), len(text)))
		}
		break
	}
	if end := strings.IndexByte(text[length:], '\n'); end >= 0 {
		return length + end + 1
	}
	return len(text)
}
