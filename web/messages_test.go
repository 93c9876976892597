package web

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	translations = "src/i18n/messages.zh.txt"
	notMessages  = "testdata/not_messages.txt"
)

// The page translates the server's messages by their English wording, so it must know every sentence in the source.
func TestEveryMessageHasChinese(t *testing.T) {
	known, unread := linesOf(t, translations), []string{}
	for line := range linesOf(t, notMessages) {
		if path, isPath := strings.CutPrefix(line, "in "); isPath && !strings.Contains(path, " ") {
			unread = append(unread, path)
		}
		known[line] = true
	}
	var missing strings.Builder
	for _, file := range sourceFiles(t, unread) {
		for _, m := range messagesIn(t, file) {
			if !known[m.wording] {
				known[m.wording] = true
				fmt.Fprintf(&missing, "# %s\n%s\n", m.place, m.wording)
			}
		}
	}
	if missing.Len() > 0 {
		fmt.Print(missing.String()) // not indented, so that it can be pasted
		t.Errorf("add these to web/%s, each with its Chinese on the next line; or, if the page never shows one, to web/%s", translations, notMessages)
	}
}

func TestEveryGapCodeHasItsWords(t *testing.T) {
	english, chinese := textOf(t, "src/i18n/en.ts"), textOf(t, "src/i18n/zh.ts")
	declared := regexp.MustCompile(`\bGap[A-Z]\w* += "(\w+)"`)
	for _, file := range sourceFiles(t, []string{"backend", "internal", "parsers"}) {
		for _, match := range declared.FindAllStringSubmatch(textOf(t, filepath.Join("..", file)), -1) {
			if key := "\n      " + match[1] + ":"; !strings.Contains(english, key) || strings.Count(chinese, key) < 2 {
				t.Errorf("%s needs a title under gaps.codes in en.ts and zh.ts, and its advice in zh.ts", match[1])
			}
		}
	}
}

func textOf(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func linesOf(t *testing.T, file string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(textOf(t, file)) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}

func sourceFiles(t *testing.T, unread []string) (files []string) {
	repository := os.DirFS("..")
	for _, root := range []string{"backend", "graph", "internal", "parsers"} {
		err := fs.WalkDir(repository, root, func(path string, _ fs.DirEntry, err error) error {
			isUnread := slices.ContainsFunc(unread, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
			if strings.HasSuffix(path, ".go") && !isUnread && !forTests.MatchString(path) {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

var (
	forTests = regexp.MustCompile(`_test\.go$|test/|testdata/`)
	verb     = regexp.MustCompile(`%[-+#.\d\[\]]*[a-zA-Z%]`)
	// Words in lower case with a space between them, or beside a hole.
	prose = regexp.MustCompile(`(^|[ (])[A-Za-z][a-z']*[,:;]? [a-z%]|%[sdq][,:;]? \(?[a-z]{2}`)
	query = regexp.MustCompile(`\n|^(SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|ALTER|WITH|UNWIND|MATCH|MERGE|PRAGMA|SET|SHOW) .*[(?$*=]|^SELECT .* FROM `)
	// Functions whose arguments nobody reads on the page.
	silent = regexp.MustCompile(`^(MustCompile|Fields|FieldsSeq|Split|Has(Pre|Suf)fix|Contains\w*|Index|Cut\w*|Trim\w*|EqualFold|Info|Warn|Debug|` +
		`reads|writes|computes|open|eventBody|words|set|[oO]f|\w*[wW]ordSet|\w*[sS]etOf)$`)
)

type message struct{ place, wording string }

// messagesIn finds the strings that read as English, with %s for whatever is joined to them.
func messagesIn(t *testing.T, file string) (found []message) {
	places := token.NewFileSet()
	tree, err := parser.ParseFile(places, filepath.Join("..", file), nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.CallExpr:
			if silent.MatchString(calleeOf(node)) {
				return false
			}
		case *ast.BinaryExpr:
			if node.Op != token.ADD {
				return node.Op != token.EQL && node.Op != token.NEQ
			}
		}
		expression, isExpression := node.(ast.Expr)
		if !isExpression {
			return true
		}
		wording, holes := wordingOf(expression)
		if wording == "%s" && len(holes) == 1 {
			return true
		}
		if wording = strings.TrimSpace(wording); prose.MatchString(wording) && !query.MatchString(wording) {
			found = append(found, message{fmt.Sprintf("%s:%d", file, places.Position(node.Pos()).Line), wording})
		}
		for _, hole := range holes {
			ast.Inspect(hole, visit)
		}
		return false
	}
	ast.Inspect(tree, visit)
	return found
}

func calleeOf(call *ast.CallExpr) string {
	switch callee := call.Fun.(type) {
	case *ast.Ident:
		return callee.Name
	case *ast.SelectorExpr:
		return callee.Sel.Name
	}
	return ""
}

func wordingOf(expression ast.Expr) (wording string, holes []ast.Expr) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			return verb.ReplaceAllStringFunc(text, plainVerb), nil
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			left, leftHoles := wordingOf(e.X)
			right, rightHoles := wordingOf(e.Y)
			return left + right, append(leftHoles, rightHoles...)
		}
	}
	return "%s", []ast.Expr{expression}
}

func plainVerb(verb string) string {
	switch letter := verb[len(verb)-1:]; letter {
	case "%":
		return letter
	case "d", "q":
		return "%" + letter
	}
	return "%s"
}
