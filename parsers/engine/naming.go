package engine

import "strings"

// Naming states the shape and letter case of an engine's names.
type Naming struct {
	Schemas       bool   // a table is in a schema, which is in a database
	DefaultSchema string // of a bare name
	OwnSchema     OwnSchema
	QuotedCase    QuotedCase

	ProjectSchemas bool // project.schema.table may stand for database.table, and has no catalog
	Branches       bool // db.t.branch_x and db.t$branch_x are versions of db.t
	HostMatters    bool // two of its servers are likely to be two warehouses, and not two ways into one
}

// OwnSchema says how the schema of a view or routine bears on the bare names in its body.
type OwnSchema uint8

// The ways.
const (
	OwnSchemaIgnored OwnSchema = iota
	OwnSchemaFirst             // it is tried before the default one
	OwnSchemaOnly
)

// QuotedCase says what becomes of the letter case of a name in double quotes.
type QuotedCase uint8

// The rules. A name without quotes is always in lower case in the graph.
const (
	CaseIgnored   QuotedCase = iota
	CaseKept                 // names without quotes fold to lower case
	MixedCaseKept            // they fold to upper case, so "ORDERS" is orders
)

// Of gives a quoted name as the graph spells it.
func (rule QuotedCase) Of(name string) string {
	if rule == CaseKept || rule == MixedCaseKept && name != strings.ToUpper(name) {
		return name
	}
	return strings.ToLower(name)
}

// NamingOf gives the naming of a system, whichever engine reaches it.
func NamingOf(system string) *Naming {
	if system != "" {
		for _, e := range All {
			if e.System == system {
				return &e.Naming
			}
		}
	}
	if system == "db2" { // whose SQL is read as another engine's
		return &Naming{Schemas: true}
	}
	return &twoParts
}

var twoParts Naming
