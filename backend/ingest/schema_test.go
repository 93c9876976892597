package ingest

import (
	"strings"
	"testing"
)

func TestSchemaExports(t *testing.T) {
	const hive = "create table d.b as select * from shop.a"
	for name, c := range map[string]struct{ schema, dialect, sql, from, to string }{
		"a.sql":       {schema: "create table shop.a (x int) partitioned by (y int)"},
		"plain.csv":   {schema: "TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,ORDINAL_POSITION\nSHOP,A,Y,10\nshop,a,x,9\n"},
		"titled.txt":  {schema: "\ufeffColumns of shop\r\n\r\ntable_schema;table_name;column_name\r\nshop;a;x\r\n\r\nshop;a;y\r\n"},
		"tenant.tsv":  {schema: "table_catalog\ttable_schema\ttable_name\tcolumn_name\tordinal_position\tis_partition_key\nshop\t\\N\ta\ty\t0\ttrue\nshop\t\\N\ta\tx\t1\tfalse\n"},
		"project.csv": {schema: "table_catalog,table_schema,table_name,column_name,is_partition_key\nodps,shop,a,x,false\nodps,shop,a,y,false\n"},
		"mysql.csv": {
			"table_catalog,table_schema,table_name,column_name\ndef,shop,a,x\ndef,shop,a,y\n",
			"mysql", hive, "mysql:shop.a", "mysql:d.b",
		},
		"postgres.csv": {
			"table_catalog,table_schema,table_name,column_name,udt_name\napp,shop,a,x,int4\napp,shop,a,y,int4\n",
			"postgres", "create table app.d.b as select * from app.shop.a", "postgres:app.shop.a", "postgres:app.d.b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.sql == "" {
				c.sql, c.from, c.to = hive, "shop.a", "d.b"
			}
			f := newFixture(t, name, c.schema)
			var err error
			f.opts.Schema, err = LoadSchema(OnDisk(f.at(name)), f.opts)
			f.must(err)
			f.opts.Dialect = c.dialect
			f.run(SQL("b.sql", c.sql))
			f.wantColumns(c.from+".x > "+c.to+".x", c.from+".y > "+c.to+".y")
			table, err := f.store.Table(t.Context(), c.to)
			f.must(err)
			f.same("first column", table.Columns[0].Name, "x")
		})
	}
}

func TestBadSchemaOrParametersNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"table,field\na,x\n": "s.csv: no header row",
		"table_name,column_name,ordinal_position\na,x,first\n": `s.csv: line 2: ordinal_position is "first"`,
	} {
		if _, err := LoadSchema([]File{Bytes("s.csv", []byte(text))}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
	if _, err := LoadParams([]File{Bytes("p.csv", []byte("JOB_NAME,SRC\n"))}, Options{}); err == nil || !strings.Contains(err.Error(), "no rows") {
		t.Errorf("error = %v", err)
	}
}

func TestOneFileOfAParameterRowKeepsTheRest(t *testing.T) {
	f := newFixture(t, "rows.csv", "JOB_NAME,SRC,DST\nfirst,a,b\nsecond,m,n\n", "etl/other.sql", copies("y", "z"),
		"etl/stage.sql", copies("${SRC}", "${DST}_stg"))
	f.flags("params", f.at("rows.csv"))
	f.ingest("etl")
	f.write("etl/publish.sql", copies("${DST}_stg", "${DST}"))
	f.ingest("etl/publish.sql")
	f.wantEdges("d.a > d.b_stg", "d.b_stg > d.b", "d.m > d.n_stg", "d.n_stg > d.n", "d.y > d.z")
	f.wantAsIfFresh("etl")
}

func TestAParameterTableThatNothingUsesIsNoted(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("${src}", "b"), "rows.csv", "SOURCE\na\n")
	f.flags("params", f.at("rows.csv"))
	f.same("notes", f.ingest("etl").Notes, []string{"no job of etl uses a column of the parameter table; check its header"})
}
