package code

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// pandas follows the functions that read and write its frames, and those of the clients that take them.
func (r *reader) pandas(c *call) value {
	if !c.Called {
		return nil
	}
	var f *frame
	switch name := c.Name; {
	case is(name, "read_csv", "read_parquet", "read_json", "read_excel", "read_orc", "read_table", "read_feather") && c.Find("pandas", "pd", "wr", "polars") != nil:
		source := c.Arg(0, "filepath_or_buffer", "path", "io")
		if len(r.Carried(source)) > 0 {
			return nil
		}
		f = r.dataset(localPath(r.text(source)), c.At)
	case name == "read_sql_table", name == "read_sql" && r.IsText(c.Arg(0)) && !strings.ContainsAny(r.text(c.Arg(0)), " \n$") && r.text(c.Arg(0)) != "":
		to, _ := r.connectionOf(c.Arg(1, "con"))
		f = r.dataset(to.table(r.qualified(c.Arg(-1, "schema"), c.Arg(0, "table_name", "sql"))), c.At)
	case is(name, "read_sql", "read_sql_query", "read_gbq", "get_pandas_df", "get_df"):
		f, _ = r.querying(c).(*frame)
	case is(name, "reader", "DictReader") && c.Find("csv") != nil && r.pathIn(c.Arg(0)) != "":
		return r.carrying(r.dataset(localPath(r.pathIn(c.Arg(0))), c.At))
	case name == "concat" && c.Find("pandas", "pd") != nil:
		return r.concatenated(c)
	default:
		return r.pandasWriter(c)
	}
	if f == nil {
		return nil
	}
	f.isPandas = true
	return f
}

func localPath(name string) resolve.Dataset {
	if strings.Contains(name, "://") || strings.HasPrefix(name, "dbfs:") {
		return resolve.Dataset{Path: name}
	}
	return resolve.Dataset{Path: "file:" + path.Clean(name)}
}

func (r *reader) qualified(schema, table value) string {
	return strings.TrimPrefix(r.text(schema)+"."+r.text(table), ".")
}

func (r *reader) concatenated(c *call) value {
	var all value
	for _, item := range r.list(c.Arg(0, "objs")) {
		if _, isFrame := item.(*frame); !isFrame {
			return nil
		}
		all = cmp.Or(r.Join(all, item), item)
	}
	return all
}

func (r *reader) pandasWriter(c *call) value {
	var to resolve.Dataset
	rows := c.On
	connected := func(v value) client { own, _ := r.connectionOf(v); return own }
	switch c.Name {
	case "to_sql":
		if c.Find("wr", "awswrangler") != nil {
			rows, to = c.Arg(0, "df"), connected(c.On).table(r.qualified(c.Arg(-1, "schema"), c.Arg(-1, "table")))
		} else {
			to = connected(c.Arg(1, "con")).table(r.qualified(c.Arg(-1, "schema"), c.Arg(0, "name")))
		}
	case "to_gbq":
		if len(c.Args) > 0 && len(r.Carried(c.Args[0])) > 0 {
			rows, c.Args = c.Args[0], c.Args[1:]
		}
		to = r.bigQueryTable(c.Arg(0, "destination_table"))
	case "load_table_from_dataframe", "load_table_from_json":
		rows, to = c.Arg(0, "dataframe"), r.bigQueryTable(c.Arg(1, "destination"))
	case "insert_rows_json", "insert_rows_from_dataframe":
		rows, to = c.Arg(1, "json_rows", "dataframe"), r.bigQueryTable(c.Arg(0, "table"))
	case "load_table_from_file":
		rows, to = r.dataset(localPath(cmp.Or(r.pathIn(c.Arg(0, "file_obj")), "${file}")), c.At), r.bigQueryTable(c.Arg(1, "destination"))
	case "load_table_from_uri":
		rows, to = r.rowsOf(r.endpointOf("", options{"path": c.Arg(0, "source_uris")}), "", c.At), r.bigQueryTable(c.Arg(1, "destination"))
	case "copy_table":
		rows, to = r.dataset(r.bigQueryTable(c.Arg(0, "sources")), c.At), r.bigQueryTable(c.Arg(1, "destination"))
	case "extract_table":
		rows, to = r.dataset(r.bigQueryTable(c.Arg(0, "source")), c.At), resolve.Dataset{Path: r.text(c.Arg(1, "destination_uris"))}
	case "write_pandas":
		rows, to = c.Arg(1, "df"), r.connectedTo("snowflake", namedOptions(c)).table(r.text(c.Arg(2, "table_name")))
	case "insert_rows", "bulk_load", "write_table", "copy_from", "load_file", "load_df":
		own, known := r.connectionOf(c.On)
		if !known {
			return nil
		}
		table := c.Arg(map[bool]int{true: 1}[is(c.Name, "copy_from", "load_file", "load_df")], "table")
		rows, to = r.rowsGiven(c), own.table(r.text(table))
	case "to_csv", "to_parquet", "to_json", "to_excel":
		if c.Find("wr", "awswrangler") != nil {
			rows, c.Args = c.Arg(0, "df"), c.Args[min(1, len(c.Args)):]
		}
		if to = localPath(r.text(c.Arg(0, "path", "path_or_buf"))); c.Arg(-1, "table") != nil {
			to = spark.table(r.qualified(c.Arg(-1, "database"), c.Arg(-1, "table")))
		} else if len(c.Carries) == 0 || !r.IsText(c.Arg(0, "path", "path_or_buf")) {
			return nil
		}
	default:
		return nil
	}
	r.save(r.asFrame(rows, c.At), to, byName, c.At)
	return program.None{}
}

// rowsGiven gives the rows among a call's arguments. Where there are none, the task's own queries are what it has to load.
func (r *reader) rowsGiven(c *call) *frame {
	if len(c.Carries) > 0 {
		return r.untraced(c.Carries, c.At)
	}
	var fetched []program.Data
	for _, f := range r.frames[r.framesDone:] {
		if f.binding != nil && f.binding.Query != nil && r.task != nil {
			fetched = append(fetched, f)
		}
	}
	return r.untraced(fetched, c.At)
}

// pandasMethod follows what keeps a frame's columns apart. Any other method makes an unknown value of its rows.
func (r *reader) pandasMethod(f *frame, c *call) value {
	s := &step{reader: r, of: f, at: c.At}
	changed := s.pandasStep(c)
	if own, ok := changed.(*frame); ok && c.Arg(-1, "inplace") == true {
		// It cannot be seen which variables hold the frame, so it keeps its name and takes the new query.
		before := *f
		r.frames = append(r.frames, &before)
		before.serial = len(r.frames)
		before.named("df_" + strconv.Itoa(before.serial)).isRead = true
		next, _ := (&step{reader: r, of: &before, at: c.At}).pandasStep(c).(*frame)
		own.isSpare, next.isSpare = true, true
		f.query, f.needs, f.binding, f.untraced = next.query, next.needs, nil, next.untraced
		if next == &before {
			*f = before
		}
		f.named(f.name)
	} else if changed == nil && c.Arg(-1, "inplace") == true {
		f.untraced = true
	}
	return changed
}

func (s *step) pandasStep(c *call) value {
	switch c.Name {
	case "copy", "reset_index", "drop_duplicates", "dropna", "fillna", "astype", "sort_values", "head", "round", "replace", "convert_dtypes", "sample":
		if c.Called {
			return s.project("*")
		}
	case "rename":
		if entries := s.Entries(c.Arg(-1, "columns")); entries != nil {
			return s.renaming(entries.Keys, entries.Values)
		}
	case "drop":
		if names := c.Arg(0, "columns"); c.Arg(-1, "columns") != nil || c.Arg(1, "axis") == 1 {
			return s.dropping(s.columns(names))
		}
	case "[]":
		if _, isList := s.Items(c.Arg(0)); isList {
			return s.project(itemList(s.columns(c.Arg(0))))
		} else if s.isColumn(c.Arg(0)) {
			return s.project("*", "QUALIFY "+s.series(c.Arg(0)))
		}
	case "[]=":
		if name := s.Text(c.Arg(0)); s.IsText(c.Arg(0)) && name.Known() && name.Text != "columns" {
			return s.project("* REPLACE (" + s.series(c.Arg(1)) + " AS " + quote(name.Text) + ")")
		}
		return s.reader.untraced(c.Carries, c.At)
	case "merge":
		other, isFrame := c.Arg(0, "right").(*frame)
		left, right, kind := s.list(c.Arg(-1, "left_on")), s.list(c.Arg(-1, "right_on")), s.text(c.Arg(1, "how"))
		if isFrame && c.Arg(2, "on") != nil {
			return s.join(other, c.Arg(2, "on"), kind)
		} else if isFrame && len(left) > 0 && len(left) == len(right) {
			return s.joinOn(other, left, right, kind)
		}
	}
	return nil
}

// series writes a pandas expression as the columns that it is made of, since its methods are too many to know.
func (s *step) series(v value) string {
	var parts []string
	var visit func(v value, depth int)
	visit = func(v value, depth int) {
		c, isCall := v.(*call)
		if s.Spend(1); !isCall || depth > program.MaxDepth/4 {
			if _, isFrame := v.(*frame); isFrame || isCall {
				s.untraced = true
			} else if items, _ := s.Items(v); depth < 4 {
				for _, item := range items {
					visit(item, depth+1)
				}
			}
			return
		}
		if _, ofFrame := c.On.(*frame); ofFrame && s.isColumn(c) && !is(c.Name, "loc", "iloc", "values", "index") {
			parts = append(parts, s.computed(c).text)
			return
		}
		visit(c.On, depth+1)
		for _, arg := range c.Args {
			visit(arg, depth+1)
		}
	}
	if visit(v, 0); len(parts) == 1 && s.isCopy(v) {
		return parts[0]
	}
	return "coalesce(" + strings.Join(append(parts, "NULL"), ", ") + ")"
}

func (s *step) isCopy(v value) bool {
	c, _ := v.(*call)
	_, ofFrame := c.On.(*frame)
	return ofFrame
}
