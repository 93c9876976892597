package engine

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var holdsDialect = regexp.MustCompile(`(?i)(dialect|engine)(\.Name)?$`)

// comparesEngines reports whether one side is a record, or an engine's name while the other holds a dialect.
func comparesEngines(one, other ast.Expr) bool {
	text := types.ExprString(one)
	if record, found := strings.CutPrefix(text, "engine."); found {
		_, isRecord := Named(strings.TrimSuffix(record, ".Name"))
		return isRecord
	}
	_, isName := Named(strings.Trim(text, `"`))
	return isName && text[0] == '"' && holdsDialect.MatchString(types.ExprString(other))
}

// comparisons lists the places in a file that ask which engine is at hand.
func comparisons(file *ast.File) (found []token.Pos) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if (n.Op == token.EQL || n.Op == token.NEQ) && (comparesEngines(n.X, n.Y) || comparesEngines(n.Y, n.X)) {
				found = append(found, n.Pos())
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, value := range clause.(*ast.CaseClause).List {
					if n.Tag != nil && comparesEngines(value, n.Tag) {
						found = append(found, value.Pos())
					}
				}
			}
		}
		return true
	})
	return found
}

func TestComparisonsAreFound(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		var _ = d == engine.Hive || "mysql" != t.dialect.Name || step.Dialect == "flink" || system == "mysql" || d.Arrow == engine.ArrowReadsJSON
		func f() { switch c.dialect.Name { case "trino", "db2": } }`, 0)
	if err != nil || len(comparisons(file)) != 4 {
		t.Errorf("found %d, want 4 (%v)", len(comparisons(file)), err)
	}
}

func TestNoCodeAsksWhichEngineItIs(t *testing.T) {
	files := token.NewFileSet()
	for _, root := range []string{"backend", "cmd", "graph", "parsers"} {
		err := filepath.WalkDir("../../"+root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err == nil {
				for _, at := range comparisons(file) {
					t.Errorf("%s compares dialects: give the records a flag that is named for the behaviour", files.Position(at))
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
