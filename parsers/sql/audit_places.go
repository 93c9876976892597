package sql

import "strings"

// findPlaces notes each name that stands where a table or a call would.
func (a *auditor) findPlaces() {
	// A level is what is known of the text between a pair of parentheses.
	type level struct{ isQuery, inFrom bool }
	levels := []level{{}}
	for i := range a.list {
		depth := len(levels) - 1
		at := &levels[depth]
		if a.nameAt(i) && a.isAt(i+1, "(") && !a.isAt(i, "table") {
			a.noteCall(i)
		}
		a.Several = a.Several || depth == 0 && a.isAt(i, ",")
		switch {
		case a.isAt(i, "(", "["):
			levels = append(levels, level{isQuery: a.isAt(i+1, "from") && !a.isAt(i-1, "trim")})
		case a.isAt(i, ")", "]") && depth > 0:
			levels = levels[:depth]
		case a.isAt(i-1, ".") && a.nameAt(i-2):
		case a.isAt(i, "lateral") && !a.isAt(i+1, "(") && a.dialect.OnlyLateralQueries:
			a.hazard("LATERAL is a name here, so it must be quoted")
		case a.isAt(i, "function") && a.isAt(i-1, "with", ",") && a.nameAt(i+1) && a.isAt(i+2, "("):
			a.hazard("what an inline function does cannot be seen")
		case a.isAt(i, "select"):
			*at = level{isQuery: true}
		case a.isAt(i, "where", "group", "having", "order", "union", "intersect", "except"):
			at.inFrom = false
		case a.isAt(i, "from") && at.isQuery && (!a.isAt(i-1, "distinct") || !a.isAt(i-2, "is", "not")):
			at.inFrom = true
			a.noteTable(i + 1)
		case a.isAt(i, "join"), a.isAt(i, "table") && (depth > 0 || a.isAt(i-1, "as", ")", "union", "intersect", "except", "all", "distinct")),
			// Elsewhere a comma may also part the aliases of a lateral view. Here it can part only windows.
			a.isAt(i, ",") && at.inFrom && a.dialect.OnlyLateralQueries && (!a.isAt(i+2, "as") || !a.isAt(i+3, "(")):
			a.noteTable(i + 1)
		}
	}
}

func (a *auditor) noteTable(i int) {
	var place TablePlace
	for ; i < len(a.list); i++ {
		if place.Starts = append(place.Starts, a.list[i].start-a.base); !a.isAt(i, "(") && (!a.isAt(i, "only") || !a.dialect.Inheritance) {
			break
		}
	}
	if !a.nameAt(i) || a.isAt(i, "select", "with", "values", "table", "from", "lateral") {
		return
	}
	for a.isAt(i+1, ".") && a.nameAt(i+2) {
		i += 2
	}
	place.Name, _ = a.nameEndingAt(i)
	place.Called = a.isAt(i+1, "(")
	a.Tables = append(a.Tables, place)
}

var (
	// beforeValue are the words that an expression follows. Others may precede an alias with columns, or a type.
	beforeValue = []string{
		"select", "where", "having", "by", "and", "or", "not", "case", "when", "then", "else", "between", "like", "escape", "zone",
		"rows", "range", "groups", "of", "limit", "offset", "default", "passing", "interval",
	}
	// notCalled are the keywords and types that a parenthesis may follow.
	notCalled = strings.Fields(`select distinct all any some exists not and or in is between like case when then else from where as
		by on using join with values value lateral over filter except replace exclude interval rollup cube sets partition
		subpartition key index unique check descriptor columns permute of row array map struct decimal dec numeric number float
		double int integer tinyint smallint bigint char character varchar varchar2 nchar nvarchar binary varbinary bit time
		timestamp timestamp_ltz datetime qdigest geometry geography insert range hash list`)
)

// noteCall notes the name that ends at i.
func (a *auditor) noteCall(i int) {
	if a.isAt(i, notCalled...) && !a.isAt(i-1, ".") {
		return
	}
	name, first := a.nameEndingAt(i)
	afterSymbol := first > 0 && a.list[first-1].kind >= variableToken && !a.isAt(first-1, ")", "]", ".", ":", "::")
	a.Calls = append(a.Calls, CallPlace{name, (afterSymbol || a.isAt(first-1, beforeValue...)) && !a.opensColumnsOfCTE(i+1)})
}

func (a *auditor) opensColumnsOfCTE(i int) bool {
	for a.isAt(i, "(", ",") && a.nameAt(i+1) {
		i += 2
	}
	return a.isAt(i, ")") && a.isAt(i+1, "as") && a.isAt(i+2, "(", "materialized", "not") &&
		a.isAt(i+3, "(", "select", "with", "values", "table", "materialized")
}
