package history

import (
	"regexp"
	"sync"
)

// A role is what a keyword tells a Shaper.
type role uint32

const (
	query        role = 1 << iota // starts a query
	write                         // makes a query write
	inert                         // starts a statement that has no lineage
	setting                       // starts a setting
	define                        // starts DDL, whose options may name a dataset
	beforeTarget                  // may be followed by the table that is written
	beforeName                    // may be followed by a string that names a path, table, column or class
	constant
	container // CREATE DATABASE
	namespace // in a setting that changes what names mean
	reshape   // makes an ALTER TABLE ... PARTITION bear on lineage
	local     // changes the session
	alter
	analyze
	by
	explain
	from
	partition
	pivot // its literals become column names
	values
)

func roleOf(word []byte) role {
	switch string(word) {
	case "select", "with":
		return query
	case "from":
		return query | beforeName | from
	case "values":
		return query | values
	case "insert", "delete", "merge":
		return write
	case "update", "into":
		return write | beforeTarget
	case "create":
		return write | define
	case "alter":
		return write | define | alter
	case "overwrite", "view", "exists", "if", "not", "local":
		return beforeTarget
	case "table", "directory":
		return beforeTarget | beforeName
	case "inpath", "to", "as", "using", "outfile", "infile", "path", "query", "immediate", "max_pt", "identifier":
		return beforeName
	case "location":
		return beforeName | reshape
	case "exchange", "rename", "columns", "column":
		return reshape
	case "show", "desc", "describe", "drop", "truncate", "msck", "grant", "revoke", "add", "list", "reset", "unset",
		"cost", "count", "read", "kill", "prepare", "deallocate", "start", "commit", "rollback", "refresh", "reload":
		return inert
	case "use":
		return inert | local
	case "temporary":
		return local
	case "analyze":
		return inert | analyze
	case "set":
		return setting
	case "null", "true", "false":
		return constant
	case "database", "role":
		return container
	case "schema":
		return container | namespace
	case "by":
		return by
	case "explain":
		return explain
	case "partition", "partitions":
		return partition
	case "pivot", "unpivot":
		return pivot
	}
	return 0
}

// dated matches a date with any time after it, and a partition's folder.
var dated = sync.OnceValue(func() *regexp.Regexp {
	const day = `(19|20)\d\d[-/_]?(0[1-9]|1[0-2])[-/_]?(0[1-9]|[12]\d|3[01])`
	return regexp.MustCompile(day + `([-/_T :]?[0-5]\d){0,3}\b|(/(dt|ds|pt|date|day|month|year|hour|hr|hh))=[-\d]+`)
})

// appendUndated appends a literal that may name a dataset, without the part that changes from run to run.
func appendUndated(out []byte, literal string) []byte {
	return append(out, dated().ReplaceAllString(literal, "${5}?")...)
}
