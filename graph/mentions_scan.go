package graph

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A mentionScanner finds names in a text whose language is not known. It sees through quotes, so that SQL in a
// program's literals reads as SQL.
type mentionScanner struct {
	found map[uint32]struct{}

	rest      string    // after the token at hand
	before    [3]string // the last tokens, latest first
	selects   bool      // a SELECT or DELETE has been seen, so FROM and * may be SQL's
	listing   bool      // in a select list
	atTable   bool      // the next name is a table's, or a part of one
	qualifier string    // the part before it
}

func (s *mentionScanner) add(word string) { s.found[hashWord(word)] = struct{}{} }

func (s *mentionScanner) addWords(text string) {
	for word := range strings.FieldsFuncSeq(text, partsWords) {
		s.add(strings.ToLower(word))
	}
}

func (s *mentionScanner) scan(text string) {
	*s = mentionScanner{found: s.found, rest: text}
	for s.rest != "" {
		if name := s.name(); name != "" {
			s.meetName(name)
			s.before = [3]string{name, s.before[0], s.before[1]}
		} else if s.rest != "" {
			s.sign()
		}
	}
}

// name takes a word in lower case, with a hole for each part that is filled in or joined on. It may give nothing.
func (s *mentionScanner) name() (name string) {
	for s.rest != "" && len(name) < longestHole {
		if size := wordSize(s.rest); size > 0 {
			name, s.rest = name+strings.ToLower(s.rest[:size]), s.rest[size:]
			continue
		}
		size, value, last := 0, true, false
		switch c := s.rest[0]; c {
		case '$', '{', '#', '%', '&':
			size = variableSize(s.rest)
			// A template that names its table, as dbt's ref('orders') does, leaves nothing unknown.
			if inner, twice := strings.CutPrefix(s.rest[:size], "{{"); twice && isOneOf(firstWord(inner), "ref", "source", "this") {
				size = 0
			}
		case '\'', '"', '`':
			if size, value, last = joinSize(s.rest); size == 0 && strings.HasSuffix(name, "_") {
				return name + hole // as in concat('orders_', x)
			}
		case '+', '|':
			size = joinedSize(s.rest)
		}
		if size == 0 {
			break
		}
		s.addWords(name + " " + s.rest[:size])
		if s.rest = s.rest[size:]; value {
			name += hole
		} else {
			s.addWords(s.rest[:wordSize(s.rest)])
		}
		if last {
			break
		}
	}
	return name
}

// next gives the word or sign that follows, in lower case.
func (s *mentionScanner) next() string {
	rest := strings.TrimLeft(s.rest[:min(len(s.rest), longestHole)], " \t\r\n\\]+"+quotes)
	return strings.ToLower(rest[:max(wordSize(rest), min(len(rest), 1))])
}

func (s *mentionScanner) meetName(name string) {
	built := strings.Contains(name, hole)
	if built {
		s.addWords(name)
	}
	switch {
	case s.atTable && !built && s.qualifier == "" && isOneOf(name, "if", "not", "exists", "only", "table", "identifier", "f"):
		s.add(name)
	case s.atTable:
		s.meetTablePart(name, built)
	case built:
		s.meetBuilt(name)
	default:
		s.add(name)
		// As in concat(x, '_di').
		if name[0] == '_' && s.rest != "" && strings.IndexByte(quotes, s.rest[0]) >= 0 && s.before[0] == "," {
			s.meetBuilt(hole + name)
		}
	}
	if !built {
		s.meetKeyword(name)
	}
}

func isOneOf(word string, words ...string) bool { return slices.Contains(words, word) }

func (s *mentionScanner) meetKeyword(word string) {
	switch before := s.before[0]; word {
	case "select", "delete", "returning":
		s.selects, s.listing = true, word != "delete"
	case "from", "join":
		s.listing, s.atTable = false, s.selects && before != "."
	case "into", "overwrite":
		s.atTable = isOneOf(before, "insert", "merge", "replace", "ignore", "copy")
	case "table":
		called := before == "." && s.next() == "("
		s.atTable = s.atTable || called || isOneOf(before, "alter", "drop", "truncate", "into", "overwrite")
		if call := s.rest[:min(len(s.rest), longestHole)]; called {
			s.meetTableCall(strings.TrimLeft(call, " ("))
		}
	case "rowtype", "natural", "read_sql_table", "dbtable":
		s.add(AllColumns)
	}
}

// meetTableCall looks at a call such as spark.table(...), which reads every column unless a select follows.
func (s *mentionScanner) meetTableCall(argument string) {
	if _, literal := cutQuote(argument); !literal && wordSize(argument) > 0 {
		s.add(anyTable)
	}
	if _, after, _ := strings.Cut(argument, ")"); !strings.HasPrefix(strings.TrimLeft(after, " \t\r\n\\"), ".select") {
		s.add(AllColumns)
	}
}

func (s *mentionScanner) meetTablePart(name string, built bool) {
	qualifier := s.qualifier
	if s.next() == "." {
		s.add(name)
		if s.qualifier = name; built {
			s.qualifier = ""
		}
		return
	}
	s.atTable, s.qualifier = false, ""
	switch unknown := strings.Trim(name, hole+"_") == ""; {
	case built && unknown && qualifier != "":
		s.add(qualifier + "." + anyTable)
	case built && unknown:
		s.add(anyTable)
	case built:
		s.addBuilt(name)
	case qualifier != "":
		s.add(qualifier + "." + name)
		s.found[hashWord(name)|qualifiedWord] = struct{}{}
	default:
		s.add(name)
	}
}

// meetBuilt takes a built name that stands anywhere. Most such texts are messages, so it counts only where its known
// parts are joined to the rest as a name's are: by an underscore, or as a database.
func (s *mentionScanner) meetBuilt(name string) {
	if name == hole && s.before[0] == "." && isWord(s.before[1]) {
		s.add(s.before[1] + "." + anyTable)
	}
	if name == hole && s.listing && isOneOf(s.before[0], "select", "distinct", ",") && isOneOf(s.next(), "from", ",") {
		s.add(AllColumns)
	}
	pieces := strings.Split(name, hole)
	for i, piece := range pieces {
		if i < len(pieces)-1 {
			piece = piece[:strings.LastIndexByte(piece, '_')+1]
		}
		if i > 0 {
			piece = strings.TrimLeftFunc(piece, func(r rune) bool { return r != '_' })
		}
		pieces[i] = piece
	}
	if name = strings.Join(pieces, hole); strings.ContainsFunc(name, unicode.IsLetter) {
		s.addBuilt(name)
	}
}

func (s *mentionScanner) addBuilt(name string) {
	pieces := strings.Split(name, hole)
	if head, tail := pieces[0], pieces[len(pieces)-1]; strings.Trim(head+tail, "_") != "" {
		s.found[hashEnds(head, tail)] = struct{}{}
	} else {
		s.found[hashMiddle(slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) }))] = struct{}{}
	}
}

// sign takes one character that is no part of a name.
func (s *mentionScanner) sign() {
	r, size := utf8.DecodeRuneInString(s.rest)
	sign := s.rest[:size]
	s.rest = s.rest[size:]
	switch {
	case unicode.IsSpace(r), r == '\\', r == '[', r == ']':
		return
	case strings.ContainsRune(quotes, r):
		if strings.HasPrefix(s.rest, "*"+sign) { // as in select("*"), or a list of columns in JSON
			s.add(AllColumns)
		}
		if s.atTable && isOneOf(s.next(), ",", ")", ";") { // the literal ends here, and the name is added later
			s.meetTablePart(hole, true)
		}
		return
	case r == '*' && s.starSelects():
		s.add(AllColumns)
	case r == '.' && s.before[0] == ".": // SQL Server's db..table
		s.qualifier = ""
	case r != '.' && (r != '(' || !isOneOf(s.before[0], "table", "identifier")):
		s.atTable, s.qualifier = false, ""
	}
	s.before = [3]string{sign, s.before[0], s.before[1]}
}

// starSelects tells the star that stands for columns from that of a comment, a product, a glob or count(*).
func (s *mentionScanner) starSelects() bool {
	switch before := s.before; {
	case before == [3]string{"select", "(", "exists"}:
		return false
	case isOneOf(before[0], "select", "distinct", "returning", "insert"):
		return true
	case !s.selects, before[0] == "/" && before[1] != "*", before[0] == "*", strings.HasPrefix(s.rest, "/"), strings.HasPrefix(s.rest, "*"):
		return false
	case before[0] == "(":
		return s.next() == ")" && !strings.HasPrefix(before[1], "count")
	case before[0] == ".":
		return s.listing || isOneOf(s.next(), "from", ",", ")")
	default:
		return s.listing && before[0] == "," || isOneOf(s.next(), "from", ",", "except", "exclude", "replace", "into")
	}
}
