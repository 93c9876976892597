package sql

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// surveyWindow is how much of a script is looked at. An engine shows in its first statements, if at all.
const surveyWindow = 32 << 10

// A Survey is what a quick look at the start of a script finds, without knowing its dialect.
type Survey struct {
	Fits      engine.Set // the engines that have the most of its sure signs; empty if it has none
	Likely    engine.Set // of those, or of all, the ones that have the most of its usual signs and its functions
	Transform bool       // it does more than define tables and fill them with constants
	Mentions  []Mention
}

// A Mention is a name that follows FROM, INTO, USE or their like.
type Mention struct {
	Name Name
	As   MentionKind
}

// MentionKind says what a script does with a name.
type MentionKind uint8

// The kinds of mention.
const (
	Read MentionKind = iota
	Made             // created, altered or written
	UsedDatabase
	UsedSchema
	UsedCatalog
)

// Guess gives the engine that a script speaks for by itself.
func (s Survey) Guess() *engine.Engine { return cmp.Or(s.Likely, s.Fits).First() }

// Detect tells a script's dialect from its own text.
func Detect(text string) *engine.Engine { return SurveyOf(text).Guess() }

type surveyor struct {
	grammar
	found        Survey
	seen         []bool // of each sign
	sure, usual  []int  // for each engine
	calls, ctes  []string
	inDefinition bool
}

var surveyors = sync.Pool{New: func() any {
	return &surveyor{
		grammar: grammar{lexer: lexer{dialect: engine.Unknown, words: new(dictionary)}},
		seen:    make([]bool, signs().count), sure: make([]int, len(engine.All)), usual: make([]int, len(engine.All)),
	}
}}

// SurveyOf looks at a script.
func SurveyOf(text string) Survey {
	s := surveyors.Get().(*surveyor) //nolint:forcetypeassert // the pool holds nothing else
	defer surveyors.Put(s)
	clear(s.seen)
	clear(s.sure)
	clear(s.usual)
	s.text, s.found, s.broken, s.calls = text[:min(len(text), surveyWindow)], Survey{}, 0, s.calls[:0]
	for i := 0; i < len(s.text); {
		i = max(s.chunk(s.text, i), i+1)
		s.statement()
	}
	found := s.found
	if slices.Max(s.sure) > 0 {
		found.Fits = engine.Best(engine.Every(), s.sure)
	}
	if named := headerOf(text); named != 0 {
		found.Fits = named
	}
	if among := cmp.Or(found.Fits, engine.Every()); among&(among-1) != 0 {
		s.weighCalls()
		// One function is not enough to pass over the first engine: it may be the user's own.
		likely, first := engine.Best(among, s.usual), slices.Index(engine.All, among.First())
		if likely != among && (likely.Has(among.First()) || s.usual[slices.Index(engine.All, likely.First())] >= s.usual[first]+usualWeight) {
			found.Likely = likely
		}
	}
	s.text, s.found = "", Survey{}
	return found
}

func headerOf(text string) engine.Set {
	head := text[:min(len(text), 1024)]
	for _, e := range engine.All {
		if slices.ContainsFunc(e.Signs.Headers, func(header string) bool { return strings.Contains(head, header) }) {
			return engine.SetOf(e)
		}
	}
	return 0
}

// statement looks at the tokens up to a semicolon.
func (s *surveyor) statement() {
	index := signs()
	s.inDefinition, s.ctes = false, s.ctes[:0]
	for s.at = 0; !s.done(); s.at++ {
		t := s.tok()
		if t.role&(clause|opener) != 0 {
			s.keyword(t.text)
		} else if t.kind == wordToken && s.peek(1) == "(" && !s.inDefinition && s.at > 0 && !isAny(s.peek(-1), ".", "into", "table", "as", "view") {
			s.calls = append(s.calls, t.text)
		}
		if key := s.keyAt(t); key != "" && index.filter[filterPlace(key)] {
			for _, sign := range index.byToken[key] {
				if !s.seen[sign.id] && s.matches(sign) {
					s.count(sign)
				}
			}
		}
	}
}

// usualWeight is how many functions a usual sign counts for.
const usualWeight = 2

func (s *surveyor) count(sign *sign) {
	s.seen[sign.id] = true
	for i := range sign.sure.Places() {
		s.sure[i]++
	}
	for i := range sign.usual.Places() {
		s.usual[i] += usualWeight
	}
}

func (s *surveyor) keyword(word string) {
	before := ""
	if s.at > 0 {
		before = s.peek(-1)
	}
	switch word {
	case "select", "procedure", "merge", "call", "exec":
		s.found.Transform, s.inDefinition = true, false
		if word != "select" && word != "merge" && s.peek(2) == "." { // a routine's schema tells as a table's does
			s.mention(1, Made)
		}
	case "as":
		if s.peek(1) == "(" && s.at > 1 && isAny(s.peek(-2), "with", ",", "recursive") && len(s.ctes) < maxDepth {
			s.ctes = append(s.ctes, before)
		}
	case "table":
		s.inDefinition = s.inDefinition || !isAny(before, "overwrite", "into", "truncate", "drop", "from", "(", ",")
		s.mention(1, Made)
	case "into", "update":
		if !isAny(before, "key", "for", "on", "do", "then") {
			s.mention(1, Made)
		}
	case "create", "replace", "alter":
		if s.peek(1) == "view" {
			s.mention(2, Made)
		}
	case "from", "join":
		if before != "distinct" && !isTimeUnit(before) && before != "epoch" && before != "both" {
			s.mention(1, Read)
		}
	case "on":
		isOwner := func(t token) bool { return isAny(t.text, "index", "trigger", "grant", "revoke") }
		if s.at < 16 && slices.ContainsFunc(s.tokens[:s.at], isOwner) && !isAny(s.peek(1), "table", "schema", "database", "all", "function") {
			s.mention(1, Made)
		}
	case "use":
		switch next := s.peek(1); {
		case s.at > 0 && !s.startsLine(), s.ahead(1).role&(infix|reserved) != 0: // prose
		case next == "schema" && s.isName(2):
			s.mention(2, UsedSchema)
		case next == "database" && s.isName(2):
			s.mention(2, UsedDatabase)
		case next == "catalog":
			s.mention(2, UsedCatalog)
		case !isAny(next, "role", "warehouse", "index", "secondary"):
			s.mention(1, UsedDatabase)
		}
	case "set":
		if s.peek(1) == "search_path" {
			s.mention(3, UsedSchema)
		}
	}
}

// mention notes the name that starts n tokens ahead, if one does.
func (s *surveyor) mention(n int, as MentionKind) {
	first := s.at + n
	for isAny(s.tokens[first].text, "if", "not", "exists", "only") {
		first++
	}
	end := first
	for t := &s.tokens[end]; t.kind != endToken && (end == first || t.start == s.tokens[end-1].end); t = &s.tokens[end] {
		if t.text == "[" && t.partner > 0 {
			end = int(t.partner) + 1
			continue
		}
		if t.kind == quotedToken || t.text == "." || t.text == "-" || t.kind == wordToken && (t.role&reserved == 0 && t.text != "table" || end > first) ||
			t.kind == stringToken && s.text[t.start] == '"' || t.kind == numberToken && end > first {
			end++
		} else {
			break
		}
	}
	if end == first || as == Read && s.tokens[end].text == "(" {
		return
	}
	var name Name
	if text := s.text[s.tokens[first].start:s.tokens[end-1].end]; end == first+1 && s.tokens[first].kind == wordToken {
		name = Name{s.tokens[first].text}
	} else if end == first+3 && s.tokens[first].kind == wordToken && s.tokens[first+1].text == "." && s.tokens[first+2].kind == wordToken {
		name = Name{s.tokens[first].text, s.tokens[first+2].text}
	} else {
		name = ParseName(strings.ReplaceAll(text, "`", ""))
	}
	if len(name) > 1 || len(name) == 1 && name[0] != "" && name[0][0] != '#' && name[0] != "dual" && !slices.Contains(s.ctes, name[0]) {
		s.found.Mentions = append(s.found.Mentions, Mention{name, as})
	}
}

// functionOwners has the engines that each function is built into.
var functionOwners = sync.OnceValue(func() map[string]engine.Set {
	owners := make(map[string]engine.Set, 4096)
	for i, e := range engine.All {
		for name := range e.Functions.All() {
			owners[name] |= 1 << i
		}
	}
	return owners
})

// weighCalls counts each function that the script calls for the engines that have it.
func (s *surveyor) weighCalls() {
	s.calls = slices.DeleteFunc(s.calls, func(name string) bool {
		return isCommonType(name) || isAny(name, "sum", "min", "max", "avg", "cast", "coalesce", "char", "numeric", "number")
	})
	slices.Sort(s.calls)
	for _, name := range slices.Compact(s.calls) {
		for i := range functionOwners()[name].Places() {
			s.usual[i]++
		}
	}
}
