package program

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// maxOutcomes bounds the values that a variable may have, since each statement that reads it runs once for each.
const maxOutcomes = 32

// join finds one value for both arms of a test wherever that loses no lineage, so that later statements need not fork.
func (r *Run) join(c eval.Choice, splits []eval.Split) {
	for i := range splits {
		s := &splits[i]
		if owner, ok := s.Owner.Initial.(*scope); ok && s.Name != "return" {
			if first := owner.first[s.Name]; s.Yes == nil {
				s.Yes = first
			} else if s.No == nil {
				s.No = first
			}
		}
		if s.Joined = r.joined(c, s); s.Joined == nil && eval.Outcomes(s.Yes)+eval.Outcomes(s.No) > maxOutcomes {
			s.Joined = r.Unknown(cmp.Or(s.Name, "value"), s.Yes, s.No)
		}
	}
}

func (r *Run) joined(c eval.Choice, s *eval.Split) Value {
	if eval.Same(s.Yes, s.No) {
		return s.Yes
	}
	if own := r.Library.Join(s.Yes, s.No); own != nil {
		return own
	}
	for _, pair := range [...][2]Value{{s.Yes, s.No}, {s.No, s.Yes}} {
		if covers(pair[0], pair[1]) {
			return pair[0]
		}
	}
	if r.isVague(s.Yes) && r.isVague(s.No) {
		both := r.Unknown(cmp.Or(s.Name, "value"), s.Yes, s.No, int(c.Subject))
		if r.isDate(s.Yes) || r.isDate(s.No) {
			both.Name = "today"
		}
		return both
	}
	return nil
}

// covers reports whether one value has all the lineage of another: it is the other with more items, or more clauses.
func covers(long, short Value) bool {
	switch long := long.(type) {
	case *eval.List:
		start, ok := short.(*eval.List)
		return ok && long.Extends(start)
	case *eval.Map:
		start, ok := short.(*eval.Map)
		return ok && len(start.Keys) <= len(long.Keys) && (&eval.List{Items: long.Values}).Extends(&eval.List{Items: start.Values})
	case *eval.String:
		start, ok := short.(*eval.String)
		return ok && strings.Contains(start.Text, " ") && strings.HasPrefix(long.Text, start.Text)
	case *Call:
		other, ok := short.(*Call)
		return short == nil || short == (None{}) || ok && long.Parent() == other // a builder with one more option
	}
	return false
}

// isVague reports whether a value names nothing that lineage could need.
func (r *Run) isVague(v Value) bool {
	switch v := v.(type) {
	case bool, int, float64:
		return true
	case *eval.String:
		return v.Whole || strings.EqualFold(v.Text, "null") || !v.Known() && !strings.ContainsFunc(withoutUnknowns(v.Text), unicode.IsLetter)
	case *Call:
		return !v.Called || isDate(v) || len(v.Args)+len(v.Named) == 0 && v.On == nil || v.Name == "[]" || WordEnd(v.Name, 0, "") == 0
	}
	return false
}

func (r *Run) isDate(v Value) bool {
	s, isText := v.(*eval.String)
	c, isCall := v.(*Call)
	return isText && strings.Contains(s.Text, "${date}") || isCall && isDate(c)
}

func withoutUnknowns(text string) string {
	known, _ := eval.Placeholders{}.Expand(text, func(string) (string, bool) { return "", true })
	return known
}
