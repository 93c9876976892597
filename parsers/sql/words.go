package sql

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"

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
	watched                    // the lexer itself acts on it
)

var roles = func() map[string]role {
	all := make(map[string]role, 256)
	for r, words := range map[role]string{
		watched:           "select values in",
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
	for _, e := range engine.All {
		for word := range ownWords[e] {
			all[word] |= watched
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

// adapt gives a watched word the meaning that it has in the engine at hand.
func (l *lexer) adapt(t *token, afterDot bool) {
	t.role &^= watched
	own, found := ownWords[l.dialect][t.text]
	if !found || afterDot {
		return
	}
	switch synonym := l.dialect.Synonyms[t.text]; {
	case synonym == "":
		t.role |= own
	case wordBytes[synonym[0]]:
		t.text, t.role = synonym, roles[synonym]&^watched|ownWords[l.dialect][synonym]
	default:
		t.text, t.role, t.kind = synonym, 0, operatorToken
	}
}

// A word is a bare name or keyword, in lower case.
type word struct {
	key      wordKey
	spelling string
	lower    string
	role     role
}

// A wordKey holds the first keyBytes of a spelling, and zeros after a shorter one.
type wordKey struct{ a, b, c uint64 }

const keyBytes = 24

func (k wordKey) hash() uint64 { return (k.a + k.b*0x100000001b3 + k.c*31) * 0x9e3779b97f4a7c15 }

// A dictionary remembers recent words, so that each is put in lower case and looked up once.
type dictionary [1 << dictionaryBits]word

const dictionaryBits = 12

func (d *dictionary) slot(hash uint64) *word { return &d[hash>>(64-dictionaryBits)] }

func (d *dictionary) find(spelling string) *word {
	var head [keyBytes]byte
	copy(head[:], spelling)
	key := wordKey{binary.LittleEndian.Uint64(head[:]), binary.LittleEndian.Uint64(head[8:]), binary.LittleEndian.Uint64(head[16:])}
	hash := key.hash()
	if len(spelling) > keyBytes {
		hash = xxhash.Sum64String(spelling)
	}
	w := d.slot(hash)
	// A word that loses its slot waits in the next, so that two that take turns are not made anew each time.
	if spare := d.slot(hash ^ 1<<(64-dictionaryBits)); w.spelling != spelling && (spare.spelling == spelling || spare.spelling == "") {
		*w, *spare = *spare, *w
	}
	if w.spelling != spelling {
		// A copy, so that a name does not keep its whole script in memory.
		w.key, w.spelling = key, strings.Clone(spelling)
		w.lower = lowerName(w.spelling)
		if w.role = roles[w.lower]; strings.IndexByte(spelling, '{') >= 0 {
			w.role = variables
		}
	}
	return w
}

func hasVariable(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{")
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
