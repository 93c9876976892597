package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// typeShelf has the types that CREATE TYPE declares, by their bare names.
const typeShelf Shelf[sql.Type] = "type"

func (t *tracer) declareType(s *sql.DeclareType) {
	declared := s.Type
	declared.Name, declared.Fields = slices.Clone(declared.Name), slices.Clone(declared.Fields)
	name := s.Name[len(s.Name)-1]
	if s.Created {
		typeShelf.Offer(t.session, name, declared)
	} else if t.session.pass == tracing {
		declared = t.typeNamed(declared)
		n := t.scope()
		if n.types == nil {
			n.types = make(map[string]*sql.Type)
		}
		n.types[name] = &sql.Type{Fields: declared.Fields, Table: declared.Table}
	}
}

// typeNamed follows a type's name to its fields. It has none if it is no record, or if they are not known.
func (c *client) typeNamed(declared sql.Type) sql.Type {
	const maxAliases = 8
	for n := 0; len(declared.Name) > 0 && n < maxAliases; n++ {
		next, found := c.findType(declared)
		if !found {
			break
		}
		declared = next
	}
	return declared
}

func (c *client) findType(declared sql.Type) (_ sql.Type, found bool) {
	name := declared.Name
	last := name[len(name)-1]
	if len(name) == 1 && isScalarType(last) {
		return declared, false
	}
	if v, fields := c.findVariable(name); v != nil && len(fields) == 0 {
		copied := sql.Type{Fields: v.shape}
		if held := v.in(c.current); v.cursor != nil && held != nil && len(held.rows) == 1 && !held.rows[0].isOpen() {
			copied.Fields = held.rows[0].insertable(nil)
		}
		return copied, true
	}
	if !declared.Row {
		scope := c.names
		if len(name) > 1 {
			if scope = nil; c.language().Packages {
				scope = c.packageNamed(name[:len(name)-1])
			}
		}
		for ; scope != nil; scope = scope.parent {
			if own := scope.types[last]; own != nil {
				return *own, true
			}
		}
		if created, ok := typeShelf.Nearest(c.session, last); ok {
			return created, true
		}
	}
	if declared.Row || c.dialect.RowValues && c.language().LoopsAssign { // there, each table is a type too
		if _, def := c.findTable(name); !def.isOpen() {
			row := sql.Type{}
			for _, column := range def.Columns {
				row.Fields = append(row.Fields, column.Name)
			}
			return row, true
		}
	}
	return declared, false
}

func isScalarType(word string) bool {
	switch word {
	case "int", "integer", "bigint", "smallint", "tinyint", "number", "numeric", "decimal", "float", "real", "double", "money", "bit",
		"boolean", "bool", "char", "character", "nchar", "varchar", "varchar2", "nvarchar", "nvarchar2", "text", "string", "clob", "blob",
		"date", "time", "datetime", "datetime2", "timestamp", "timestamptz", "interval", "pls_integer", "binary_integer", "json", "jsonb",
		"xml", "uuid", "name", "point", "line", "path", "box", "record", "refcursor", "sys_refcursor", "void", "trigger", "variant":
		return true
	}
	return false
}
