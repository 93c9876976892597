package access

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// statement notes what a statement writes, and leaves what it reads to visit.
func (c *checker) statement(statement sql.Statement) {
	switch s := statement.(type) {
	case *sql.Query, *sql.Insert, *sql.MultiInsert, *sql.Update, *sql.Delete, *sql.Merge:
		c.visit(s)
	case *sql.Explain:
		// PREPARE counts as run, since EXECUTE names no table. ANALYZE may stand among the options.
		c.describes = s.Verb == "explain" && !s.Analyze && !c.audit.Has("analyze", "analyse")
		c.statement(s.Statement)
	case *sql.CreateTable:
		c.create(s)
	case *sql.AlterTable:
		c.alter(s)
	case *sql.Rename:
		for _, pair := range s.Pairs {
			c.rename(pair[0], pair[1])
		}
	case *sql.Drop:
		if c.audit.Has("cascade") {
			c.deny("CASCADE reaches tables that the statement does not name")
		}
		for _, name := range s.Names {
			if s.Truncate {
				c.table(Write, name, Delete)
			} else {
				c.table(Own, name, Ownership)
			}
		}
	case *sql.Use:
		c.use(s)
	case *sql.Set, *sql.Other:
		c.other(s)
	case *sql.Copy:
		c.deny("%s moves data through files or whole partitions, which grants on tables do not cover", strings.ToUpper(s.Verb))
	case *sql.Opaque:
		c.deny("what %s runs cannot be seen", strings.TrimSpace(strings.ToUpper(s.Verb)+" "+s.Subject))
	default:
		c.denyKind()
	}
}

func (c *checker) denyKind() {
	c.deny("%s is not a statement that rights on tables can allow", strings.ToUpper(strings.Join(c.audit.Lead[:min(2, len(c.audit.Lead))], " ")))
}

// rename needs the right to read too, or a table could be moved to where it can be read.
func (c *checker) rename(from, to sql.Name) {
	c.table(Read, from, Ownership)
	c.table(Own, from, Ownership)
	c.table(Write, to, Ownership)
	if len(to) < len(from) { // engines differ on where the new name lives
		c.table(Write, slices.Concat(from[:len(from)-len(to)], to), Ownership)
	}
}

// Formats and options that only say how a table's own rows are laid out. Any other may point it at another's data.
var (
	plainProviders = []string{"", "hive", "parquet", "orc", "avro", "csv", "json", "text", "delta", "iceberg", "innodb", "myisam", "olap"}
	plainOptions   = []string{
		"format", "format_version", "partitioned_by", "partitioning", "bucketed_by", "bucket_count", "bucketing_version", "sorted_by",
		"transactional", "comment", "lifecycle", "compression_codec", "transactional_properties", "orc_bloom_filter_columns",
		"orc_bloom_filter_fpp", "null_format", "textfile_field_separator", "field.delim", "replication_num",
	}
)

func (c *checker) create(s *sql.CreateTable) {
	if s.Altered || c.audit.HasPair("create", "or") || c.audit.StartsWith("replace") {
		c.table(Own, s.Name, Ownership)
	} else {
		c.table(Write, s.Name, Ownership)
	}
	for _, name := range s.Like {
		for _, right := range c.table(Read, name, Select) {
			right.columns[graph.AllColumns] = true
		}
	}
	if s.Location != "" || !slices.Contains(plainProviders, s.Provider) {
		c.deny("a table with a location or a connector of its own may expose the data of another")
	}
	for _, option := range s.Options {
		if !slices.Contains(plainOptions, option.Key) && !strings.HasPrefix(option.Key, "orc.") && !strings.HasPrefix(option.Key, "parquet.") {
			c.deny("the table option %q may expose the data of another table", option.Key)
		}
	}
	if c.audit.Has("references", "inherits") || c.audit.HasPair("partition", "of") {
		c.deny("the table is tied to another, which rights on it do not cover")
	}
	c.visit(s)
}

func (c *checker) alter(s *sql.AlterTable) {
	ofRows := len(s.Changes) == 0 && !c.audit.Has("column", "field", "constraint") && c.audit.Has("partition") && c.audit.Has("add", "drop")
	if ofRows {
		c.table(Write, s.Name, Insert, Delete)
	} else {
		c.table(Own, s.Name, Ownership)
	}
	plain := len(s.Changes) > 0 || c.audit.HasPair("alter", "column") || ofRows
	for _, change := range s.Changes {
		plain = plain && slices.Contains([]sql.ChangeKind{sql.AddColumn, sql.ChangeColumn, sql.DropColumn, sql.ClearColumns, sql.SetComment}, change.Kind)
	}
	// The tree leaves out the actions that do not change a table's shape.
	if !plain || c.audit.Several || c.audit.Has("references", "location", "exchange") {
		c.deny("of ALTER TABLE, only one change to columns, comments or partitions at a time can be checked")
	}
	c.visit(s)
}

func (c *checker) use(s *sql.Use) {
	switch name := s.Name; {
	case c.describes || !c.audit.StartsWith("use") || c.dialect.Schemas:
		c.denyKind()
	case s.Catalog && len(name) == 1:
		c.catalog, c.schema = name[0], defaultSchema
	case !s.Catalog && len(name) == 1:
		c.schema = name[0]
	case !s.Catalog && len(name) == 2:
		c.catalog, c.schema = name[0], name[1]
	default:
		c.denyKind()
	}
}

// The statements that touch no table, and those that only describe one.
var (
	harmless = []string{
		"start transaction", "commit", "rollback", "show catalogs", "show schemas", "show databases", "show tables", "show functions",
		"show session", "reset session", "deallocate prepare", "set time zone",
	}
	describing = []string{
		"describe", "desc", "show columns", "show create table", "show create view", "show create materialized view", "show stats", "show partitions",
	}
)

func (c *checker) other(statement sql.Statement) {
	other, _ := statement.(*sql.Other)
	switch {
	case c.audit.Has("select", "values", "with"):
		c.denyKind()
	case slices.ContainsFunc(harmless, c.audit.StartsWith):
	case c.dialect.SessionProperties && c.audit.StartsWith("set session") && !c.audit.StartsWith("set session authorization"):
		if c.grants != nil && c.grants.rules != nil && c.grants.rules.governsProperties() {
			c.deny("the rules for session properties are not checked")
		}
	case other != nil && len(other.Table) > 0 && slices.ContainsFunc(describing, c.audit.StartsWith) && slices.Equal(c.audit.Trailing, other.Table):
		switch {
		case c.audit.StartsWith("show create"):
			c.table(Read, other.Table, Ownership)
		case c.audit.StartsWith("show stats"): // which hold each column's least and greatest value
			for _, right := range c.table(Read, other.Table, Select) {
				right.columns[graph.AllColumns] = true
			}
		default:
			c.table(Read, other.Table)
		}
	default:
		c.denyKind()
	}
}
