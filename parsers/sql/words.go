package sql

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// A role says what a word does besides being a name.
type role uint8

const (
	clause    role = 1 << iota // after an expression or table it starts something else, and is no alias
	reserved                   // it cannot start an expression
	infix                      // it continues an expression
	special                    // it starts an expression of its own form
	opener                     // it can start a statement
	variables                  // it holds a ${variable}
)

var roles = func() map[string]role {
	all := make(map[string]role, 256)
	for r, words := range map[role]string{
		clause | reserved: "select from where having union join on when then else and or as into",
		clause: "group order limit intersect except minus inner left right full cross natural using lateral window qualify " +
			"cluster distribute sort zorder insert set end values with for offset fetch returning pivot unpivot tablesample semi " +
			"anti outer straight_join partition start connect match_recognize use force ignore lock option create drop alter " +
			"update delete truncate merge do procedure emit asof output over not go exec declare if begin while sample " +
			"recordreader recordwriter row stored",
		infix: "and or xor not like ilike rlike regexp regex between in div mod is isnull notnull escape overlaps similar iregexp glob global contains " +
			"member multiset submultiset sounds collate at operator match_any match_all match match_phrase match_phrase_prefix " +
			"match_phrase_edge match_regexp year month day hour minute second",
		special: "case not exists null true false default interval array map struct multiset binary prior connect_by_root " +
			"current_date current_time current_timestamp current_user current_catalog current_schema current_role current_path " +
			"session_user localtime localtimestamp any all some next table date time timestamp double variadic running final unique " +
			"collation bit character max_value min_value nextval currval",
		opener: "select with insert from values table map reduce create alter drop truncate use set reset unset update delete " +
			"merge replace upsert load export import unload clone copy rename explain describe desc show analyze analyse msck " +
			"grant revoke deny add remove list dfs source cache uncache refresh clear comment call exec execute prepare " +
			"deallocate begin start commit rollback savepoint release end abort lock unlock declare do if elseif else while " +
			"loop repeat until leave iterate case when return open fetch close move signal resignal get handler help kill " +
			"flush optimize repair check checksum install uninstall purge change stop shutdown restart binlog xa vacuum reindex " +
			"cluster discard listen unlisten notify checkpoint security reassign reload repl compile compute invalidate switch " +
			"recover restore backup admin cancel pause resume submit sync print raiserror throw go prompt spool quit exit " +
			"whoami read count setproject tunnel pai jar archive unarchive bulk waitfor dbcc define whenever enable disable " +
			"apply replication put for fsck cost",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] |= r
		}
	}
	return all
}()

// A concern is a reason for the lexer to give a word more care than its short cut does.
type concern uint32

const (
	always     concern = 1 << iota
	inHead             // of a CREATE whose query is to be passed over
	ofEngines          // this bit and those above: an engine has its own meaning for it
	engineBits = 30
)

// concernOf has each engine's bit. Two may share one.
var concernOf = func() map[*engine.Engine]concern {
	all := make(map[*engine.Engine]concern)
	for i, e := range engine.All {
		all[e] = ofEngines << (i % engineBits)
	}
	return all
}()

type knownWord struct {
	role     role
	concerns concern
}

var knownWords = func() map[string]knownWord {
	all := make(map[string]knownWord, 2*len(roles))
	for word, r := range roles {
		all[word] = knownWord{role: r}
	}
	add := func(word string, c concern) { all[word] = knownWord{roles[word], all[word].concerns | c} }
	for word, c := range map[string]concern{"select": inHead, "values": always, "in": always, "go": always} {
		add(word, c)
	}
	for e, own := range ownWords {
		for word := range own {
			add(word, concernOf[e])
		}
	}
	return all
}()

// ownWords has, for each engine, the words that mean more to it than to others.
var ownWords = func() map[*engine.Engine]map[string]role {
	all := make(map[*engine.Engine]map[string]role)
	for _, e := range engine.All {
		own := make(map[string]role)
		for word := range e.Synonyms {
			own[word] = 0
		}
		for _, word := range e.ValueWords {
			own[word] |= special
		}
		for _, word := range e.Commands {
			own[word] |= opener
		}
		for _, word := range e.ClauseWords {
			own[word] |= clause
		}
		all[e] = own
	}
	return all
}()

// adapt gives a word the meaning that it has in the engine at hand.
func (l *lexer) adapt(t *token, afterDot bool) {
	own, found := ownWords[l.dialect][t.text]
	if !found || afterDot {
		return
	}
	switch synonym := l.dialect.Synonyms[t.text]; {
	case synonym == "":
		t.role |= own
	case wordBytes[synonym[0]]:
		t.text, t.role = synonym, roles[synonym]|ownWords[l.dialect][synonym]
	default:
		t.text, t.role, t.kind = synonym, 0, operatorToken
	}
}

// A word is a bare name or keyword, in lower case.
type word struct {
	key      wordKey // zero for a word that the lexer's short cut must not take
	spelling string
	lower    string
	class
	concerns concern
}

// A wordKey holds the first keyBytes of a spelling, and zeros after a shorter one.
type wordKey struct{ a, b, c uint64 }

const keyBytes = 24

func (k wordKey) hash() uint64 { return (k.a + k.b*0x3b9aca07 + k.c*31) * 0x9e3779b97f4a7c15 }

// A dictionary remembers recent words, so that each is put in lower case and looked up once.
type dictionary [1 << dictionaryBits]word

const dictionaryBits = 12

func (d *dictionary) slot(hash uint64) *word { return &d[hash>>(64-dictionaryBits)] }

// spare gives the slot in which a word that has lost its own waits, so that two that take turns are not made anew each time.
func (d *dictionary) spare(hash uint64) *word { return &d[hash>>(64-dictionaryBits)^1] }

// known gives the word that has a key, or nil.
func (d *dictionary) known(key wordKey) *word {
	at := key.hash() >> (64 - dictionaryBits)
	if d[at].key != key {
		if at ^= 1; d[at].key != key {
			return nil
		}
	}
	return &d[at]
}

func (d *dictionary) find(spelling string) *word {
	var head [keyBytes]byte
	copy(head[:], spelling)
	key := wordKey{binary.LittleEndian.Uint64(head[:]), binary.LittleEndian.Uint64(head[8:]), binary.LittleEndian.Uint64(head[16:])}
	hash := key.hash()
	if len(spelling) > keyBytes {
		hash = xxhash.Sum64String(spelling)
	}
	w, spare := d.slot(hash), d.spare(hash)
	switch {
	case w.spelling == spelling:
		return w
	case spare.spelling == spelling:
		return spare
	case w.spelling != "":
		*spare = *w
	}
	// A copy, so that a name does not keep its whole script in memory.
	*w = word{spelling: strings.Clone(spelling)}
	w.lower = lowerName(w.spelling)
	if strings.IndexByte(spelling, '{') >= 0 {
		w.role = variables
	} else if known, ok := knownWords[w.lower]; ok {
		w.role, w.concerns = known.role, known.concerns
	}
	w.kind, w.trait = wordToken, traitOf(wordToken, w.lower, w.role)
	if len(spelling) < keyBytes && isPlain(spelling) && !secret.IsCue(spelling) {
		w.key = key
	}
	return w
}

func isPlain(spelling string) bool {
	for i := range len(spelling) {
		if !wordBytes[spelling[i]] {
			return false
		}
	}
	return true
}

func hasVariable(text string) bool {
	return strings.IndexByte(text, '{') >= 0 && (strings.Contains(text, "${") || strings.Contains(text, "{{"))
}

var namespaces = strings.NewReplacer("${hivevar:", "${", "${hiveconf:", "${", "${var:", "${")

// PlainVariables gives the variables in a name one spelling: ${hivevar:db} is ${db}.
func PlainVariables(name string) string { return namespaces.Replace(name) }

// lowerName lowers a name's letter case, but not that of the variables in it.
func lowerName(name string) string {
	if strings.IndexByte(name, '{') < 0 {
		return strings.ToLower(name)
	}
	var out strings.Builder
	for i, plain := 0, 0; ; {
		end := variableEnd(name, i)
		if end > i || i == len(name) {
			out.WriteString(strings.ToLower(name[plain:i]) + name[i:end])
			if i == len(name) {
				return PlainVariables(out.String())
			}
			i, plain = end, end
		} else {
			i++
		}
	}
}

// IsKeyword reports whether a word must be quoted to be a name in some place.
func IsKeyword(word string) bool {
	return roles[strings.ToLower(word)]&(clause|reserved|infix|special) != 0
}
