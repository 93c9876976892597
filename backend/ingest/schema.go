package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sheet"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Schema is the shapes of tables that the input itself may not declare.
type Schema struct {
	ddl    []*resolve.Job
	tables []graph.Table
	digest uint64

	undecoded bool
}

// The columns of information_schema.columns, with the names that engines give them.
const (
	tableName  = "table_name|tbl_name"
	columnName = "column_name|col_name"
)

// Tables gives all that the schema declares.
func (s Schema) Tables(opts resolve.Options) []graph.Table {
	tables := slices.Clone(s.tables)
	for _, result := range resolve.Analyze(opts, s.ddl...) {
		tables = append(tables, result.Job.Tables...)
	}
	return tables
}

// LoadSchema reads DDL and exports of information_schema.columns.
func LoadSchema(files []File, opts Options) (Schema, error) {
	r, err := newReader(opts.Encoding, &intake{limit: opts.MaxBytes})
	if err != nil {
		return Schema{}, err
	}
	var schema Schema
	digest := xxhash.New()
	for _, file := range files {
		if err := schema.add(r, file, &opts, digest); err != nil {
			return Schema{}, fmt.Errorf("schema %s: %w", file.Path, withoutPath(err))
		}
	}
	schema.digest = digest.Sum64()
	return schema, nil
}

func (s *Schema) add(r *reader, file File, opts *Options, digest io.Writer) error {
	o, err := r.open(file)
	if err != nil {
		return err
	}
	defer o.close()
	head, _ := r.decode(o.head)
	isSheet := !isScriptName(o.name) && sheet.HasHeader(head, tableName, columnName) || isSheetName(o.name)
	if isSheet {
		tables, err := readColumns(r.rows(o), opts)
		s.tables, s.undecoded = append(s.tables, tables...), s.undecoded || o.undecoded
		fmt.Fprint(digest, tables)
		return err
	}
	text, badLine, err := r.text(o)
	job := SQL(file.Path, text).jobs[0]
	if object, ok := catalog.Parse(text); ok {
		job.Units = []resolve.Unit{object.Script(file.Path)}
	}
	s.ddl, s.undecoded = append(s.ddl, job), s.undecoded || badLine > 0
	fmt.Fprint(digest, xxhash.Sum64String(text))
	return err
}

func isSheetName(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls"}, strings.ToLower(path.Ext(name)))
}

// readColumns reads an export of information_schema.columns.
func readColumns(from io.Reader, opts *Options) ([]graph.Table, error) {
	rows, err := sheet.Open(from, tableName, columnName)
	if err != nil {
		return nil, err
	}
	var (
		nameOf    = tableNamer(rows, opts)
		name      = rows.Column(columnName)
		position  = rows.Column("ordinal_position", "column_id", "integer_idx", "position")
		kind      = rows.Column("column_type", "data_type", "type_name")
		comment   = rows.Column("column_comment", "comment")
		partition = rows.Column("is_partition_key", "is_partitioning_column", "extra_info")
	)
	type placed struct {
		graph.Column
		rank, position float64
	}
	var tables []graph.Table
	columns := map[string][]placed{}
	for {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if row.Get(name) == "" { // a total under the table, or a rule
			continue
		}
		column := placed{Column: graph.Column{Name: strings.ToLower(row.Get(name)), Type: row.Get(kind), Comment: cell(row, comment)}}
		if position >= 0 {
			if column.position, err = strconv.ParseFloat(strings.Replace(row.Get(position), ",", ".", 1), 64); err != nil {
				return nil, fmt.Errorf("line %d: %s is %q, not a number", row.Line, rows.Header[position], row.Get(position))
			}
		}
		if slices.Contains([]string{"true", "yes", "y", "1", "partition key"}, strings.ToLower(row.Get(partition))) {
			column.Partition, column.rank = true, 1
		}
		table := nameOf(row)
		if columns[table] == nil {
			tables = append(tables, graph.Table{Name: table, Kind: graph.PlainTable})
		}
		columns[table] = append(columns[table], column)
	}
	for i := range tables {
		own, seen := columns[tables[i].Name], map[string]bool{}
		slices.SortStableFunc(own, func(a, b placed) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.position, b.position)) })
		for _, column := range own {
			if !seen[column.Name] {
				seen[column.Name] = true
				tables[i].Columns = append(tables[i].Columns, column.Column)
			}
		}
	}
	return tables, nil
}

// tableNamer gives the function that names a row's table as the graph does. The export tells its system by its
// catalog or by columns that only one engine has; failing that, the dialect does.
func tableNamer(rows *sheet.Reader, opts *Options) func(sheet.Row) string {
	var (
		catalogAt    = rows.Column("table_catalog")
		schemaAt     = rows.Column("table_schema", "schema_name", "database_name", "db_name", "owner")
		tableAt      = rows.Column(tableName)
		isMaxCompute = rows.Column("is_partition_key") >= 0
		exporter     = systemOf(opts.Dialect)
	)
	if rows.Column("udt_name") >= 0 {
		exporter = "postgres"
	}
	return func(row sheet.Row) string {
		catalog, schema := strings.ToLower(cell(row, catalogAt)), cell(row, schemaAt)
		system, mapped := opts.Catalogs[catalog]
		switch {
		case mapped:
		case catalog == "def":
			system = cmp.Or(exporter, "mysql")
		default:
			system = cmp.Or(exporter, systemOf(catalog))
		}
		// MaxCompute's tenant-level view has the project for a catalog.
		if system == "" && catalog != "odps" && catalog != "" && (schema == "" || isMaxCompute && schema == "default") {
			schema = catalog
		}
		name := row.Get(tableAt)
		if schema != "" || !strings.Contains(name, ".") {
			name = cmp.Or(schema, opts.Database, "default") + "." + name
		}
		if database := cmp.Or(catalog, opts.Database); database != "" && (system == "postgres" || system == "sqlserver") {
			name = database + "." + name
		}
		if system != "" {
			name = system + ":" + name
		}
		return strings.ToLower(name)
	}
}

// systemOf gives the system of a database product that a dialect or catalog is named after, or else "".
func systemOf(name string) string {
	if product := connection.Product(name); product.Dialect != "" {
		return product.System
	}
	return ""
}

// cell is Row.Get with the spellings of NULL made empty.
func cell(row sheet.Row, column int) string {
	if value := row.Get(column); value != `\N` && !strings.EqualFold(value, "null") {
		return value
	}
	return ""
}
