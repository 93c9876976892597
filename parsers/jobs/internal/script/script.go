// Package script finds which variables feed which in the JavaScript, Java and Groovy that job files hold.
package script

import (
	"maps"
	"slices"
	"strings"
)

// scriptWords are the words of JavaScript, Java and Kettle's script step that name no field.
var scriptWords = strings.Fields(`var let const function return if else for while do switch case default break continue new in
	of typeof instanceof delete void this try catch finally throw true false null undefined NaN Infinity arguments int long
	double float boolean char row _step_ java javax org com Packages Math String Number Date Integer Long Double Boolean
	Object Array JSON RegExp XML BigDecimal trans_Status SKIP_TRANSFORMATION CONTINUE_TRANSFORMATION
	ERROR_TRANSFORMATION ABORT_TRANSFORMATION _transform_ SKIP_PIPELINE CONTINUE_PIPELINE ERROR_PIPELINE ABORT_PIPELINE`)

// A Script says which names each name of a piece of code depends on, wherever in the code it is assigned. The
// parameters and variables of a function are named function.name.
type Script struct {
	code     string
	tokens   []token
	at       int
	function string // the one being read
	uses     map[string][]Use
	texts    map[string]string // the last value that each name is given
	own      map[string]bool   // the names that the code defines or calls before it reads them, which are no fields
	read     map[string]bool
}

// A Use is a name that a value is made from, or that a condition around it reads.
type Use struct {
	Name      string
	Condition bool
}

const maxScriptDepth = 200

// Parse reads code of any quality, and passes over what it does not know.
func Parse(code string) *Script {
	s := &Script{code: code, tokens: tokenize(code), uses: map[string][]Use{}, texts: map[string]string{}, own: map[string]bool{}, read: map[string]bool{}}
	for s.at < len(s.tokens) {
		s.statement(nil, 0)
	}
	return s
}

func (s *Script) peek(ahead int) token {
	if i := s.at + ahead; i >= 0 && i < len(s.tokens) {
		return s.tokens[i]
	}
	return token{}
}

func (s *Script) take(text string) bool {
	found := s.peek(0).text == text
	if found {
		s.at++
	}
	return found
}

// statement reads one statement that runs under the conditions.
func (s *Script) statement(conditions []Use, depth int) {
	word := s.peek(0).text
	switch {
	case depth > maxScriptDepth:
		s.simpleStatement(conditions)
	case s.take("{"):
		for s.at < len(s.tokens) && !s.take("}") {
			s.statement(conditions, depth+1)
		}
	case slices.Contains([]string{"if", "while", "for", "switch", "catch"}, word) && s.peek(1).text == "(":
		s.at++
		for _, u := range s.group() {
			conditions = union(conditions, []Use{{u.Name, true}})
		}
		s.statement(conditions, depth+1)
		if word == "if" && s.take("else") {
			s.statement(conditions, depth) // a chain of else-ifs is not nesting
		}
	case word == "function" && s.peek(1).isName:
		outer := s.function
		s.function, s.at = s.peek(1).text, s.at+2
		for ; s.at < len(s.tokens) && !s.take(")"); s.at++ {
			s.own[s.function+"."+s.peek(0).text] = true
		}
		s.statement(nil, depth+1)
		s.function = outer
	case s.take("case"), s.take("default"):
		for s.at < len(s.tokens) && !s.take(":") {
			s.at++
		}
	case s.take("try"), s.take("finally"), s.take("do"), s.take("else"):
	default:
		s.simpleStatement(conditions)
	}
}

// group reads from an opening bracket to its closing one, and gives the names inside.
func (s *Script) group() []Use {
	var names []Use
	for depth := 0; s.at < len(s.tokens); {
		depth += nesting(s.peek(0).text)
		names = s.noteName(names)
		if s.at++; depth <= 0 {
			break
		}
	}
	return names
}

func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// resolve gives the name under which a variable is known.
func (s *Script) resolve(name string) string {
	if local := s.function + "." + name; s.own[local] {
		return local
	}
	return name
}

// declare notes a variable after var, let or const.
func (s *Script) declare(name string) {
	if s.function != "" {
		s.own[s.function+"."+name] = true
	}
}

func isDeclarer(word string) bool { return word == "var" || word == "let" || word == "const" }

// noteName adds the current token to names if it is a variable or a function.
func (s *Script) noteName(names []Use) []Use {
	t, previous := s.peek(0), s.peek(-1).text
	if !t.isName || previous == "." || slices.Contains(scriptWords, t.text) {
		return names
	}
	if isDeclarer(previous) {
		s.declare(t.text)
	}
	name := s.resolve(t.text)
	if s.peek(1).text == "(" || isDeclarer(previous) {
		s.own[name] = s.own[name] || !s.read[name]
	}
	s.read[name] = true
	return union(names, []Use{{Name: name}})
}

// simpleStatement reads an assignment, a call that changes its object such as list.push(x), or a return.
func (s *Script) simpleStatement(conditions []Use) {
	begin := s.at
	returns, declares := s.take("return"), isDeclarer(s.peek(0).text)
	if !returns && !declares && s.startsWithType() {
		declares = true
	}
	if declares {
		s.at++
		s.declare(s.peek(0).text)
	}
	first := s.peek(0)
	target, replaces := s.resolve(first.text), first.isName && s.peek(1).text == "="
	changes := replaces || s.peek(1).text == "." && isMutator(s.peek(2).text)
	if replaces {
		s.at += 2
	} else if declares && first.isName {
		s.at++
	}
	start := s.at
	var names []Use
	for depth := 0; s.at < len(s.tokens); s.at++ {
		t := s.peek(0)
		if depth == 0 && (t.text == ";" || t.text == "," || t.text == "}" || s.at > begin && t.first && t.isName && s.endsValue(s.peek(-1))) {
			break
		}
		changes = changes || depth == 0 && isAssignment(t.text)
		depth = max(0, depth+nesting(t.text))
		names = s.noteName(names)
	}
	if returns {
		target = s.function
	}
	if returns || changes && first.isName {
		s.uses[target] = union(s.uses[target], slices.Concat(names, conditions))
		if last := s.peek(-1); start < s.at {
			s.texts[target] = s.code[s.tokens[start].offset : last.offset+len(last.text)]
		}
	}
	if (declares || replaces && len(conditions) == 0) && !s.read[target] {
		s.own[target] = true
	}
	if !s.take(";") && !s.take(",") && s.at == begin {
		s.at++
	}
}

func (s *Script) endsValue(t token) bool {
	return t.text != "new" && (wordLength(t.text) > 0 || strings.ContainsAny(t.text[:1], `)]}"'`))
}

func isAssignment(text string) bool {
	return text == "=" || len(text) == 2 && text[1] == '=' && strings.ContainsAny(text[:1], "+-*/%")
}

func isMutator(method string) bool {
	return slices.ContainsFunc([]string{"set", "push", "put", "add", "append", "unshift", "insert", "update"},
		func(prefix string) bool { return strings.HasPrefix(method, prefix) })
}

// InputsOf gives every name that a name depends on, itself included.
func (s *Script) InputsOf(name string) []Use {
	found := []Use{{Name: name}}
	seen := map[Use]bool{found[0]: true}
	for i := 0; i < len(found); i++ {
		for _, u := range s.uses[found[i].Name] {
			if u.Condition = u.Condition || found[i].Condition; !seen[u] {
				seen[u], found = true, append(found, u)
			}
		}
	}
	return found
}

// startsWithType reports whether a declaration such as String name = comes next.
func (s *Script) startsWithType() bool {
	return s.peek(0).isName && s.peek(1).isName && !s.peek(1).first && s.peek(2).text == "="
}

// NamesIn gives the names that an expression reads, but for the functions that it calls.
func NamesIn(expression string) (names []string) {
	s := Parse("(" + expression + ")")
	s.at = 0
	for _, u := range s.group() {
		if !s.own[u.Name] {
			names = append(names, u.Name)
		}
	}
	return names
}

// Defines reports whether the code declares or calls a name before it reads it.
func (s *Script) Defines(name string) bool { return s.own[name] }

// IsComputed reports whether the code makes a name from others.
func (s *Script) IsComputed(name string) bool { return len(s.uses[name]) > 0 }

// Value gives the text of the last value that a name is given.
func (s *Script) Value(name string) string { return s.texts[name] }

// Assigned lists the names that are given a value.
func (s *Script) Assigned() []string { return slices.Sorted(maps.Keys(s.texts)) }

func union(a, b []Use) []Use {
	a = slices.Clip(a)
	for _, u := range b {
		if !slices.Contains(a, u) {
			a = append(a, u)
		}
	}
	return a
}
