// Package access says which rights a script needs, and whether a user has them. It fails closed: what it does not
// wholly understand is denied.
//
// Lineage gives one name to a table however it is reached, and passes over what moves no data. A permission check
// may do neither, so this package reads the syntax tree itself, and checks the tree against the parser's audit.
package access

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// The defaults of a request. The dialect is never guessed from the text, since its author could steer the guess.
const (
	DefaultDialect = "trino"
	DefaultCatalog = "hive"
	defaultSchema  = "default"
)

// The limits of a script, past which it is denied.
const (
	MaxBytes   = 4 << 20
	maxNames   = 1000 // CTEs in scope, or targets of one statement
	maxReasons = 100
)

// An Action is what a right allows.
type Action string

// The actions. Own includes Write, and neither includes Read.
const (
	Read    Action = "read"
	Write   Action = "write"   // change a table's rows, or make a new one
	Own     Action = "own"     // drop, alter, rename or replace it
	Execute Action = "execute" // of a function that is not built in
)

// A Privilege is an action as finely as Trino's rules tell them apart.
type Privilege string

// The privileges.
const (
	Select      Privilege = "SELECT"
	Insert      Privilege = "INSERT"
	Update      Privilege = "UPDATE"
	Delete      Privilege = "DELETE"
	Ownership   Privilege = "OWNERSHIP"
	grantSelect Privilege = "GRANT_SELECT"
)

const informationSchema = "information_schema"

// A Request is a script that a user wants to run.
type Request struct {
	SQL     string
	User    string
	Catalog string // of the session; its schema is the Database of the options
	// For Trino's rules. Nil means that they are not known, and empty that there are none.
	Groups, Roles []string
}

// A Right is one action on one table or function.
type Right struct {
	Action     Action      `json:"action" enum:"read,write,own,execute"`
	Object     string      `json:"object" doc:"schema.table in the catalog hive, else catalog.schema.table; or a function"`
	Line       int         `json:"line" doc:"Where the first statement that needs it starts"`
	Privileges []Privilege `json:"privileges,omitempty" doc:"What it takes under Trino's rules"`
	Columns    []string    `json:"columns,omitempty" doc:"Of a missing right: the denied columns that the script may read"`
	parts      []string
	columns    map[string]bool // that it may read
}

// A Reason says what is denied whatever the grants.
type Reason struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// The verdicts of a Decision.
const (
	Allow     = "allow"
	Deny      = "deny"
	Unchecked = "unchecked" // the script is understood, and there were no grants to check it against
)

// A Decision answers a Request.
type Decision struct {
	Allowed bool     `json:"allowed" doc:"True only if grants were checked and nothing is missing or not understood"`
	Verdict string   `json:"decision" enum:"allow,deny,unchecked"`
	User    string   `json:"user,omitempty"`
	Dialect string   `json:"dialect"`
	Reads   []string `json:"reads"`
	Writes  []string `json:"writes"`
	Needed  []Right  `json:"needed"`
	Missing []Right  `json:"missing"`
	Reasons []Reason `json:"reasons"`
}

// Check decides a request. With nil grants it only lists the rights needed. Of the options it takes the dialect,
// the database and the variables.
func Check(request Request, opts resolve.Options, grants *Grants) *Decision {
	c := checker{
		catalog: strings.ToLower(cmp.Or(request.Catalog, DefaultCatalog)),
		schema:  strings.ToLower(cmp.Or(opts.Database, defaultSchema)),
		needed:  map[[4]string]*Right{}, grants: grants,
	}
	decision := &Decision{User: request.User, Dialect: cmp.Or(opts.Dialect, DefaultDialect), Reads: []string{}, Writes: []string{}, Missing: []Right{}}
	if dialect, ok := engine.Named(decision.Dialect); ok {
		c.dialect, decision.Dialect = dialect, dialect.Name
		c.script(request.SQL, opts.Vars)
	} else {
		c.deny("the dialect %q is not known", decision.Dialect)
	}
	if c.line = 0; grants != nil && request.User == "" {
		c.deny("no user is named")
	} else if grants != nil && !grants.knows(request.User) {
		c.deny("the grants do not name the user %q", request.User)
	} else if grants != nil && grants.rules != nil && !grants.rules.mayQuery(request) {
		c.deny("the rules do not let %q run queries", request.User)
	}

	decision.Needed = []Right{}
	for _, right := range slices.SortedFunc(maps.Values(c.needed), func(a, b *Right) int { return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Object, b.Object)) }) {
		decision.Needed = append(decision.Needed, *right)
		switch right.Action {
		case Read:
			decision.Reads = append(decision.Reads, right.Object)
		case Write, Own:
			decision.Writes = append(decision.Writes, right.Object)
		}
		if grants != nil && !c.isAllowed(request, right) {
			decision.Missing = append(decision.Missing, *right)
		}
	}
	decision.Writes = append([]string{}, sets.Sorted(decision.Writes)...)
	switch decision.Reasons = append([]Reason{}, c.reasons...); {
	case len(decision.Reasons) > 0 || len(decision.Missing) > 0:
		decision.Verdict = Deny
	case grants == nil:
		decision.Verdict = Unchecked
	default:
		decision.Verdict, decision.Allowed = Allow, true
	}
	return decision
}

func (c *checker) isAllowed(who Request, right *Right) bool {
	if c.grants.rules == nil {
		return c.grants.allow(who.User, right) || right.Action == Read && right.parts[1] == informationSchema && c.dialect.OpenInformationSchema
	}
	allowed, unsure := c.grants.rules.allow(who, right)
	if !allowed && unsure {
		c.deny("a rule for a group or a role bears on this: say which the user has, or that there are none")
	}
	return allowed
}

type checker struct {
	dialect         *engine.Engine
	catalog, schema string
	grants          *Grants
	needed          map[[4]string]*Right
	reasons         []Reason

	// Of the current statement:
	line         int
	audit        *sql.Audit
	ctes         []string      // those in scope
	read         []sql.Span    // the names that the tree has as tables
	blind        []*sql.Source // written without a look at their rows
	describes    bool          // it is only explained, so it writes nothing
	readings     []reading
	whole        map[*sql.Source]bool // all its columns are read
	outerStars   []sql.Name
	otherAliases map[string]bool // of sources that are not tables
}

var parserPool = sync.Pool{New: func() any { return &sql.Parser{Audit: true} }}

func (c *checker) script(text string, vars map[string]string) {
	if len(text) > MaxBytes {
		c.deny("the script is larger than %d MB", MaxBytes>>20)
		return
	}
	text = c.fillIn(text, vars)
	parser := parserPool.Get().(*sql.Parser)
	defer parserPool.Put(parser)
	parser.Reset(text, c.dialect)
	end, count := 0, 0
	for parsed := parser.Next(); parsed != nil; parsed = parser.Next() {
		if count++; parsed.Err != nil {
			c.line = parsed.Err.Line
			c.deny("the statement is not understood: %s", parsed.Err.Message)
			continue
		}
		c.line, c.ctes, c.read, c.blind, c.describes = parsed.Line, nil, nil, nil, false
		c.audit, c.readings, c.whole, c.outerStars, c.otherAliases = parsed.Audit, nil, map[*sql.Source]bool{}, nil, map[string]bool{}
		if c.audit == nil {
			c.deny("routines, blocks and commands of a client cannot be checked")
			continue
		}
		if len(c.reasons) == 0 {
			c.checkBetween(text[min(end, parsed.Offset):parsed.Offset])
		}
		end = parsed.Offset + len(parsed.Text)
		c.statement(parsed.Statement)
		c.checkHidden()
		c.noteColumns()
	}
	if c.line = 0; count == 0 {
		c.deny("there is no statement")
	}
	if len(c.reasons) == 0 {
		c.checkBetween(text[end:])
	}
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}\n]*\}?|\{\{ *[\pL_][^}\n]*\}\}`) })

// fillIn replaces variables as a client does, before the text is cut into tokens. An unknown one is denied even in a
// string or a comment, which its value could end.
func (c *checker) fillIn(text string, vars map[string]string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	text = variable().ReplaceAllStringFunc(text, func(use string) string {
		name := strings.Trim(use, "${} ")
		if value, ok := vars[strings.TrimPrefix(strings.TrimPrefix(name, "hivevar:"), "hiveconf:")]; ok {
			return value
		}
		return use
	})
	for _, use := range variable().FindAllString(text, maxReasons) {
		c.deny("the variable %.60s has no value", use)
	}
	return text
}

func (c *checker) deny(format string, args ...any) {
	reason := Reason{Line: c.line, Message: secret.Mask(fmt.Sprintf(format, args...))}
	if len(c.reasons) < maxReasons && !slices.Contains(c.reasons, reason) {
		c.reasons = append(c.reasons, reason)
	}
}

// table notes that an action on a table is needed. It gives the rights that this comes to.
func (c *checker) table(action Action, name sql.Name, privileges ...Privilege) (rights []*Right) {
	if action != Read && c.describes {
		return nil
	}
	if len(name) == 0 || len(name) > 3 || slices.ContainsFunc(name, func(part string) bool { return part == "" || strings.ContainsAny(part, ".@/") }) {
		c.deny("%q is not a plain table name", strings.Join(name, "."))
		return nil
	}
	// What a connector tells of a table, as in "orders$partitions", is as private as the table, and may tell of any column.
	if base, _, ok := strings.Cut(name[len(name)-1], "$"); ok && base != "" && c.dialect.MetadataTables {
		for _, right := range c.table(action, append(slices.Clone(name[:len(name)-1]), base), privileges...) {
			right.columns[graph.AllColumns] = true
		}
	}
	parts := slices.Concat([]string{c.catalog, c.schema}[:3-len(name)], name)
	right := c.need(action, strings.TrimPrefix(strings.Join(parts, "."), DefaultCatalog+"."), parts)
	right.Privileges = slices.Compact(slices.Sorted(slices.Values(append(right.Privileges, privileges...))))
	return []*Right{right}
}

func (c *checker) need(action Action, object string, parts []string) *Right {
	key := [4]string{string(action)}
	if copy(key[1:], parts); c.needed[key] == nil {
		c.needed[key] = &Right{Action: action, Object: object, Line: c.line, parts: parts, columns: map[string]bool{}}
	}
	return c.needed[key]
}
