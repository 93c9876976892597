// Package records lists the readers of engines' own records, and adds up what they give.
package records

import (
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records/hivelog"
	"github.com/riverhead-lineage/riverhead/parsers/records/maxcompute"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
	"github.com/riverhead-lineage/riverhead/parsers/records/trino"
)

// Formats are tried in order.
var Formats = []parsers.RecordFormat{
	outsideCode(openlineage.Format),
	outsideCode(trino.Events),
	outsideCode(hivelog.Format),
	outsideCode(trino.Plans),
	outsideCode(maxcompute.Format),
}

// code is the extensions of programs and documents, which may quote a record without being one.
var code = []string{
	".sql", ".hql", ".ql", ".q", ".ddl", ".sh", ".bash", ".py", ".java", ".scala", ".kt", ".go", ".js", ".ts", ".md", ".rst", ".html",
	".xml", ".ktr", ".kjb", ".yaml", ".yml", ".ipynb", ".properties",
}

func outsideCode(format parsers.RecordFormat) parsers.RecordFormat {
	claims := format.Claims
	format.Claims = func(name string, head []byte) bool {
		return !slices.Contains(code, strings.ToLower(path.Ext(name))) && claims(name, head)
	}
	return format
}
