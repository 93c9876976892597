package resolve

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// Statements are traced as they are written, and every text that a result keeps of them is masked here.

// secrets gives the values that the job's files, variables and scripts give to names such as password.
func (s *Session) secrets() secret.Known {
	if s.hasSecrets {
		return s.knownSecrets
	}
	known := s.job.Secrets.Among(s.options.Vars)
	for _, unit := range s.job.Units {
		for _, script := range scriptsOf(unit) {
			if known = known.Among(script.Vars); mayFillIn(script.Text) {
				known = known.In(script.Text)
			}
		}
	}
	s.knownSecrets, s.hasSecrets = known, true
	return known
}

func mayFillIn(script string) bool {
	return slices.ContainsFunc([]byte("$&@:"), func(sign byte) bool { return strings.IndexByte(script, sign) >= 0 })
}

// maskSQL hides all data in a logged job, whose statements are people's own queries.
func (s *Session) maskSQL(text string, dialect *engine.Engine) string {
	if s.job.Runs != nil {
		return secret.MaskData(text, secret.Quoting{DoubleQuotes: dialect.DoubleQuotedStrings, Backslashes: dialect.BackslashEscapes})
	}
	return s.secrets().Mask(text)
}

// maskStatement is maskSQL for a statement, whose tokens tell where to look.
func (s *Session) maskStatement(parsed *sql.Parsed, dialect *engine.Engine) string {
	if s.job.Runs != nil {
		return s.maskSQL(parsed.Text, dialect)
	}
	return parsed.Masked(s.secrets())
}

// maskText is maskSQL for a command or expression that a reader gives, in a dialect that it may not know.
func (s *Session) maskText(text, dialect string) string {
	if named, known := engine.Named(dialect); known {
		return s.maskSQL(text, named)
	}
	return s.maskSQL(text, &anyQuoting)
}

var anyQuoting = engine.Engine{Spelling: engine.Spelling{DoubleQuotedStrings: true, BackslashEscapes: true}}

// maskEcho hides, in a message about a statement, the words that are masked in that statement.
func (c *client) maskEcho(message, statement string) string {
	if c.session.pass != tracing {
		return message
	}
	return secret.MaskEcho(message, statement, c.session.maskSQL(statement, c.dialect))
}

// maskComments leaves the columns alone that the catalog shares.
func maskComments(tables []graph.Table) {
	for i := range tables {
		t := &tables[i]
		t.Comment = secret.MaskComment(t.Comment)
		for k, shared := 0, true; k < len(t.Columns); k++ {
			if masked := secret.MaskComment(t.Columns[k].Comment); masked != t.Columns[k].Comment {
				if shared {
					t.Columns, shared = slices.Clone(t.Columns), false
				}
				t.Columns[k].Comment = masked
			}
		}
	}
}

// withheldFormula stands for the secrets that a reader left out of an expression, so that it changes when they do.
func (s *Session) withheldFormula(expression string) (formula uint64) {
	if strings.Contains(expression, "***") || strings.Contains(expression, "${") {
		for _, value := range s.job.Secrets {
			formula += xxhash.Sum64String(value)
		}
	}
	return formula
}
