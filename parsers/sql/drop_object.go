package sql

// Dropped is what a DROP of something other than a table or view removes.
type Dropped struct {
	Kind      DroppedKind
	Names     []Name
	IfExists  bool
	Temporary bool
	System    bool
}

// DroppedKind tells apart the things that tables and jobs depend on.
type DroppedKind uint8

// The kinds. A macro or a procedure counts as a function.
const (
	DroppedFunction DroppedKind = iota + 1
	DroppedSchema
	DroppedDatabase
)

var droppedKinds = map[string]DroppedKind{
	"function": DroppedFunction, "macro": DroppedFunction, "procedure": DroppedFunction, "proc": DroppedFunction,
	"schema": DroppedSchema, "namespace": DroppedSchema, "database": DroppedDatabase,
}

// dropObject: DROP [TEMPORARY [SYSTEM]] kind [IF EXISTS] name [types] {"," ...}.
func (p *grammar) dropObject() Statement {
	first := p.at
	p.at++
	dropped := &Dropped{Temporary: p.takeAny("temporary", "temp"), System: p.take("system"), Kind: droppedKinds[p.peek(0)]}
	if dropped.Kind != 0 && p.peek(1) != "link" {
		p.at++
		dropped.IfExists = p.takePair("if", "exists")
		for ok := true; ok && p.isName(0); ok = p.take(",") {
			dropped.Names = append(dropped.Names, p.name())
			p.skipBrackets()
		}
	}
	p.at = first
	statement := p.other()
	if other, ok := statement.(*Other); ok && dropped.Names != nil {
		other.Dropped = dropped
	}
	return statement
}
