package sql

// unterminatedEnd gives the index at which the next statement starts, where no semicolon need come before it. The words
// that start statements are reserved there, so what is left to tell is which of them continue the one at hand.
func (p *grammar) unterminatedEnd() int {
	s := unterminated{grammar: p}
	s.become(p.peek(0))
	if s.verb == "create" || s.verb == "alter" {
		if p.peek(1) == "view" || p.peek(1) == "or" && p.peek(3) == "view" {
			return p.last() // it is alone in its batch
		}
	}
	i := max(p.at, int(p.tok().partner)) + 1
	if isAny(s.verb, "grant", "deny", "revoke") {
		i = p.find(i, "to", "from")
	}
	for cases := 0; i < p.last(); i = max(i, int(p.tokens[i].partner)) + 1 {
		switch t := &p.tokens[i]; {
		case t.kind != wordToken:
			s.wantsRows = s.wantsRows && (t.text != "(" || p.tokens[i+1].text != "select" || s.outputs || p.tokens[i-1].text == "as")
		case p.tokens[i-1].text == ".":
		case t.text == "case":
			cases++
		case cases > 0 && (t.text == "end" || t.text == "else"):
			if t.text == "end" {
				cases--
			}
		case t.role&(opener|clause) == 0 && !isAny(t.text, "break", "continue", "goto", "save", "revert", "reconfigure"):
			if p.tokens[i+1].text == ":" && startsLine(p.text, int(t.start)) {
				return i
			}
		case s.startsAt(i):
			return i
		}
	}
	return p.last()
}

// unterminated is what is known of a statement whose end is being looked for.
type unterminated struct {
	*grammar
	verb                         string
	wantsRows, wantsSet, outputs bool
}

func (s *unterminated) become(verb string) {
	returnsRows := verb == "return" && s.routine != nil && s.routine.Kind == Function && s.blocks == 1
	s.verb, s.wantsRows, s.wantsSet = verb, verb == "insert" || returnsRows, verb == "update" && s.peek(1) != "statistics"
}

// startsAt reports whether the keyword at an index starts another statement.
func (s *unterminated) startsAt(i int) bool {
	word, before, next := s.tokens[i].text, s.tokens[i-1].text, s.tokens[i+1].text
	defines := s.verb == "create" || s.verb == "alter"
	switch word {
	case "output":
		s.outputs = true
	case "values":
		s.wantsRows = false
	case "select", "exec", "execute":
		if s.verb == "with" && word == "select" {
			s.become(word)
			return false
		}
		rows := s.wantsRows
		s.wantsRows = false
		return !rows && !isAny(before, "union", "all", "except", "intersect", "as", "for", "with")
	case "insert", "update", "delete", "merge":
		if s.verb == "with" {
			s.become(word)
			return false
		}
		return !isAny(before, "then", "for", "after", "of", ",", "bulk") && (before != "on" || !defines) && (word != "update" || next != "(") &&
			(word != "merge" || !isAny(next, "join", "union", "range"))
	case "set":
		wanted := s.wantsSet
		s.wantsSet = false
		return !wanted && before != "update" && before != "delete" && (s.verb != "alter" || s.tokens[i+1].kind == variableToken ||
			isAny(next, "nocount", "identity_insert", "xact_abort"))
	case "drop", "alter":
		return before != "or" && (s.verb != "alter" || isAny(next, "table", "view", "procedure", "proc", "function", "index", "trigger",
			"schema", "database", "synonym", "type", "sequence", "user", "role"))
	case "if":
		return next != "exists" || s.tokens[i+2].text == "("
	case "fetch":
		return before != "rows" && before != "row"
	case "rollback":
		return before != "with"
	case "with":
		as := max(i+1, int(s.tokens[i+2].partner)) + 1
		namesQuery := s.tokens[as].text == "as" && s.tokens[as+1].text == "(" && s.tokens[i+1].kind != markToken
		if before == "for" || before == "as" && namesQuery { // the query of a cursor, or of a new table
			s.become(word)
		}
		return namesQuery && !isAny(before, "as", "for") && !s.wantsRows
	case "enable", "disable":
		return next == "trigger" && s.verb != "alter"
	case "throw":
		return startsLine(s.text, int(s.tokens[i].start)) || s.tokens[i+1].kind == numberToken || s.verb == "if"
	case "begin", "end", "else", "while", "declare", "create", "truncate", "use", "open", "close", "deallocate", "print", "raiserror",
		"return", "commit", "save", "break", "continue", "goto", "waitfor", "dbcc", "backup", "restore", "bulk", "checkpoint", "kill",
		"grant", "deny", "revoke", "revert", "reconfigure":
		return true
	}
	return s.tokens[i+1].text == ":" && startsLine(s.text, int(s.tokens[i].start))
}
