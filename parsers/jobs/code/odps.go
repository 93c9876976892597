package code

import (
	"cmp"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// odps follows PyODPS's tables. Its DataFrames are not Spark's, so only their tables are known.
func (r *reader) odps(c *call) value {
	if !c.Called {
		return nil
	}
	switch c.Name {
	case "to_df", "open_reader", "read_table", "to_pandas", "head":
		if table, found := r.odpsTable(c.Find("get_table", "read_table")); found && len(c.Carries) == 0 {
			return r.carrying(r.dataset(table, c.At))
		}
	case "DataFrame":
		given, _ := c.Arg(0).(*call)
		if table, found := r.odpsTable(given.Find("get_table")); found {
			return r.carrying(r.dataset(table, c.At))
		}
	case "write":
		if table, found := r.odpsTable(c.Find("open_writer").Find("get_table", "create_table")); found {
			r.save(r.asFrame(c.Arg(len(c.Args)-1), c.At), table, byName, c.At)
			return program.None{}
		}
	case "persist": // Spark's takes a storage level
		if name := c.Arg(0, "name"); r.IsText(name) {
			to, _ := r.connectionOf(c.Arg(-1, "odps"))
			if to.dialect == "" {
				to = cmp.Or(r.lastODPS, r.connectedTo("odps", nil))
			}
			r.save(r.asFrame(c.On, c.At), to.table(r.text(name)), byName, c.At)
			return c.On
		}
	}
	return nil
}

func (r *reader) odpsTable(named *call) (resolve.Dataset, bool) {
	if named == nil {
		return resolve.Dataset{}, false
	}
	to, _ := r.connectionOf(named.On)
	own, known := engine.Named(to.dialect)
	hasProjects := known && own.ProjectSchemas
	if hasProjects {
		r.lastODPS = to
	}
	return to.table(r.qualified(named.Arg(-1, "project"), named.Arg(0, "name"))), hasProjects
}
