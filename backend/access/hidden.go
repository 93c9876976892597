package access

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// checkHidden makes sure that the tree has each name that stands where a table would. The parser passes over clauses
// that do not bear on lineage, and a subquery or a call could hide in one.
func (c *checker) checkHidden() {
	for _, hazard := range c.audit.Hazards {
		c.deny("%s", hazard)
	}
	for _, call := range c.audit.Calls {
		if c.checkEscape(call.Name[len(call.Name)-1]); call.IsValue {
			c.function(call.Name)
		}
	}
	inTree := map[int32]bool{}
	for _, span := range c.read {
		inTree[span.Start] = true
	}
	for _, place := range c.audit.Tables {
		switch name := strings.Join(place.Name, "."); {
		case slices.ContainsFunc(place.Starts, func(start int32) bool { return inTree[start] }):
		case place.Called && (slices.Contains(tableFunctions, name) || len(c.reasons) > 0): // any other has been denied by name
		default:
			c.deny("%s stands where a table would, in a clause that is not checked", name)
		}
	}
}

// checkBetween takes the text before, between or after statements.
func (c *checker) checkBetween(text string) {
	if !sql.IsPlainBlank(text, c.dialect) {
		c.deny("the script has text outside its statements, or a comment that engines read in different ways")
	}
}
