package shell

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

const (
	dateText = "${date}" // every date that a command gives
	restText = "${@}"    // any number of unknown arguments
)

// A variable holds a *value, a *list, or an *eval.Either of those.
type value = eval.String

type list struct {
	items []value
	keys  []string // of an associative array
	open  bool     // unknown arguments follow the items
	taken int      // by shift
}

// A redirectedFile is what the input holds after < name.
type redirectedFile string

// Whatever else may depend on a choice is kept in the state, beside the variables.
var (
	process, writtenFiles = new(eval.Object), new(eval.Object)

	status    = eval.Key{Name: "?"}
	arguments = eval.Key{Owner: process, Name: "arguments"}
	stdin     = eval.Key{Owner: process, Name: "input"}
	stdout    = eval.Key{Owner: process, Name: "output"} // unset unless something takes the output
)

func named(variable string) eval.Key { return eval.Key{Name: variable} }

func fileKey(path string) eval.Key { return eval.Key{Owner: writtenFiles, Name: path} }

// outcome follows a variable's choices to its value.
func (e *evaluator) outcome(key eval.Key) eval.Value { return e.follow(e.State.Get(key)) }

func (e *evaluator) follow(v eval.Value) eval.Value {
	for {
		either, ok := v.(*eval.Either)
		if !ok {
			return v
		}
		yes := e.Decide(either.Choice)
		v = eval.Given(either, either.Choice, yes)
		other, ok := eval.Given(either, either.Choice, !yes).(*value)
		if v == nil && ok && (strings.ContainsAny(other.Text, " \t\n") || strings.IndexAny(other.Text, "-_") == 0) {
			return &value{} // a clause, flag or suffix that only one arm sets
		}
	}
}

// stringAt gives a variable that holds a string.
func (e *evaluator) stringAt(key eval.Key) (value, bool) {
	if v, ok := e.outcome(key).(*value); ok {
		return *v, true
	}
	return value{}, false
}

// settled gives an unknown value the text that it was found to equal. A date stands for every day.
func (e *evaluator) settled(v value) value {
	if v.Text == dateText {
		return v
	}
	return e.Settled(v)
}

func isDate(v value) bool {
	return strings.Contains(v.Text, dateText) && strings.Trim(strings.ReplaceAll(v.Text, dateText, ""), "0123456789-/_:. ") == ""
}

// holdsDate also counts a date that is written out.
func holdsDate(variable eval.Value) bool {
	v, ok := variable.(*value)
	return ok && (isDate(*v) || len(v.Text) >= 8 && len(v.Text) <= 10 && literalDate().MatchString(v.Text))
}

func texts(values []value) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = oneDate(v.Text)
	}
	return all
}

var (
	datePieces  = lazyRegexp(`\$\{date\}(?:[-_]?\$\{date\})+`)
	literalDate = lazyRegexp(`^(?:19|20)\d\d[-/]?(?:0[1-9]|1[0-2])[-/]?(?:[0-2]\d|3[01])$`)
)

// oneDate writes a date that was put together from a year, a month and a day as one.
func oneDate(text string) string {
	if strings.Count(text, dateText) < 2 {
		return text
	}
	return datePieces().ReplaceAllLiteralString(text, dateText)
}
