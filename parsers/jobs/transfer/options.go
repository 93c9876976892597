package transfer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Options are the settings of one plugin or command. They note which a reader asks for, so that one which is neither
// followed nor known to be harmless can be a gap.
type Options struct {
	levels []*hocon.Node // the first to have a key counts
	asked  map[string]bool
}

// OptionsOf takes the members of an object as options.
func OptionsOf(node *hocon.Node) *Options {
	return &Options{levels: []*hocon.Node{node}, asked: map[string]bool{}}
}

// With gives the options as an entry of one of their lists overrides them. What is asked of either counts for both.
func (o *Options) With(entry *hocon.Node) *Options {
	return &Options{levels: append([]*hocon.Node{entry}, o.levels...), asked: o.asked}
}

// Get finds the first of the keys that has a value.
func (o *Options) Get(keys ...string) *hocon.Node {
	for _, level := range o.levels {
		for _, key := range keys {
			if node := level.Get(key); !isEmpty(node) {
				o.Skip(key)
				return node
			}
		}
	}
	return nil
}

// Strings gives the texts under the first of the keys that has any.
func (o *Options) Strings(keys ...string) []string {
	for _, level := range o.levels {
		for _, key := range keys {
			if texts := level.Strings(key); len(texts) > 0 {
				o.Skip(key)
				return texts
			}
		}
	}
	return nil
}

// First gives the first of Strings.
func (o *Options) First(keys ...string) string { return append(o.Strings(keys...), "")[0] }

// Is reports whether a switch is on.
func (o *Options) Is(key string) bool { return strings.EqualFold(o.First(key), "true") }

// Skip counts options as followed, where the tool itself passes them over.
func (o *Options) Skip(keys ...string) {
	for _, key := range keys {
		o.asked[plainKey(key)] = true
		if outer, _, nested := strings.Cut(key, "."); nested && slices.ContainsFunc(o.levels, func(n *hocon.Node) bool { return len(n.Get(outer).Fields()) > 0 }) {
			o.asked[plainKey(outer)] = true
		}
	}
}

// Unfollowed gives a gap for each option that nothing has asked for and that is not harmless. The text is the job's,
// and has the names that the option may concern.
func (o *Options) Unfollowed(harmless Harmless, file, owner, text string) (gaps []graph.Gap) {
	for _, level := range o.levels {
		for _, node := range level.Fields() {
			if !isEmpty(node) && !o.asked[plainKey(node.Key)] && !harmless.has(node.Key) && len(gaps) < maxUnfollowed {
				o.asked[plainKey(node.Key)] = true
				gaps = append(gaps, NotFollowed(file, node, owner, text))
			}
		}
	}
	return gaps
}

// More gaps than this about one plugin would say nothing new.
const maxUnfollowed = 10

// NotFollowed gives the gap about one option.
func NotFollowed(file string, option *hocon.Node, owner, text string) graph.Gap {
	gap := NotUnderstood(resolve.Origin{File: file, Line: option.Line},
		"the option "+option.Key+" of "+owner+" is not followed, and may change where the data goes", text)
	gap.Subject = option.Key
	return gap
}

// Unreadable gives the gap about a file of some kind whose syntax is broken.
func Unreadable(file string, err *hocon.Error, kind, text string) graph.Gap {
	return graph.Gap{
		File: file, Line: err.Line, Severity: graph.Error, Code: graph.GapSyntax, Mentions: mentionsOf(text),
		Message: "not a readable " + kind + ": " + err.Message,
	}
}

// NotUnderstood gives a gap that casts doubt only on what a text names.
func NotUnderstood(at resolve.Origin, message, text string) graph.Gap {
	return graph.Gap{File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapUnsupported, Message: message, Mentions: mentionsOf(text)}
}

// mentionsOf counts every column as named, since these tools copy whole rows unless told otherwise.
func mentionsOf(text string) graph.Mentions { return graph.MentionsOf(text + "\n;select *;") }

func isEmpty(node *hocon.Node) bool {
	return node == nil || (node.Text == "" || node.Text == "null") && !slices.ContainsFunc(node.Children, func(child *hocon.Node) bool { return !isEmpty(child) })
}

// plainKey drops what tools do not agree on: letter case, and the marks between words.
func plainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == '.' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// Harmless lists a tool's options that cannot change which columns feed which. Those that hold a secret, or have a word
// such as timeout in their name, need not be listed.
type Harmless struct {
	names    map[string]bool
	prefixes []string
}

// HarmlessOptions takes names with blanks between them. One that ends in * stands for all that start so.
func HarmlessOptions(list string) Harmless {
	h := Harmless{names: map[string]bool{}}
	for name := range strings.FieldsSeq(list) {
		if prefix, ok := strings.CutSuffix(plainKey(name), "*"); ok {
			h.prefixes = append(h.prefixes, prefix)
		} else {
			h.names[prefix] = true
		}
	}
	return h
}

var tuningWords = strings.Fields(`timeout retry retries interval size sizes batch buffer thread threads parallelism parallel concurrency
	capacity cache caching ms millis seconds bytes ssl tls kerberos krb5 keytab principal keystore truststore auth access secret user username
	port ports encoding charset compress compression codec delimiter timezone zone format endpoint region log max min limit`)

func (h Harmless) has(key string) bool {
	plain := plainKey(key)
	return h.names[plain] || secret.IsKey(key) ||
		slices.ContainsFunc(h.prefixes, func(prefix string) bool { return strings.HasPrefix(plain, prefix) }) ||
		slices.ContainsFunc(wordsOf(key), func(word string) bool { return slices.Contains(tuningWords, word) })
}

// wordsOf splits fetchSize, fetch_size and fetch.size alike.
func wordsOf(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}
