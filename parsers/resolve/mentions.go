package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

var tablePlace = lazy.Regexp(`(?i)(?:\b(?:from|join|into|update|using|table)\s|,)\s*(?:(?:[\w"\[\]` + "`" + `]*\.){0,2})["\[` + "`" + `]?([\pL_][\pL\d_]*)`)

// mentionsOf gives the words of a text, for a gap that hides nothing but what they name. A synonym or a connector's
// table mentions the dataset behind it too.
func (c *client) mentionsOf(text string) graph.Mentions {
	s := c.session
	if text == "" || !s.options.Uses || s.pass != tracing {
		return nil
	}
	words, seen := []string{secret.Mask(text)}, map[string]bool{}
	for _, match := range tablePlace().FindAllStringSubmatch(words[0], -1) {
		if name := lowerName(match[1]); !seen[name] {
			seen[name], words = true, append(words, c.namesBehind(name)...)
		}
	}
	return graph.MentionsOf(strings.Join(words, ";\n"))
}

func (c *client) namesBehind(word string) (names []string) {
	if c.language().Synonyms {
		for _, offered := range synonymShelf.All(c.session, word) {
			target := c.behindSynonyms(offered.Value.target)
			names = append(names, target[len(target)-1])
		}
	}
	p := c.qualify(sql.Name{word})
	def := c.findTemporary(sql.Name{word}, p)
	if def == nil && p.local {
		def = c.session.find(p.localKey())
	}
	if def != nil {
		names = append(names, def.Name)
	}
	return names
}
