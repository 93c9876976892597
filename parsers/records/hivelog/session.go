package hivelog

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// maxFills is how many statements that fill temporary tables are remembered of one session.
const maxFills = 1000

// A session is what one client has set up: its database and its temporary tables.
type session struct {
	shared    bool // it stands for all sessions of one user, which the log does not tell apart
	database  string
	current   *command
	temporary map[string]bool // db.table
	fills     []fill
}

// A fill is a statement that made or wrote temporary tables.
type fill struct {
	*command
	tables  []string // bare names
	creates bool
}

// sessionOf names the session of the thread that compiles: newer Hive puts the session's UUID before its name, and
// otherwise a connection keeps its thread.
func sessionOf(thread []byte) string {
	const uuid = len("00000000-0000-0000-0000-000000000000")
	if len(thread) >= uuid && thread[8] == '-' && thread[13] == '-' {
		thread = thread[:uuid]
	}
	return string(thread)
}

func (r *reader) session(name string) *session {
	s := r.sessions.Get(name)
	if s == nil {
		s = &session{}
	}
	r.sessions.Put(name, s, 1)
	return s
}

// sessionWithoutCompiling gives the best guess where only the executing thread is known. In a server, that is drawn
// from a pool for each query.
func (r *reader) sessionWithoutCompiling(thread, user string) *session {
	if name := sessionOf([]byte(thread)); name != thread || !strings.Contains(thread, "Background-Pool") && thread != "" {
		return r.session(name)
	}
	s := r.session("user " + user)
	s.shared = true
	return s
}

// follow applies a successful command to the session. It reports whether the command is a job, and gives the earlier
// commands that its temporary tables come from.
func (s *session) follow(c *command, shape history.Shape, parser *sql.Parser, hive *engine.Engine) (prelude []*command, counts bool) {
	if len(s.temporary) == 0 && !shape.Local && !mayBeScratch(c.text) {
		return nil, !shape.Inert || shape.Reads
	}
	parser.Reset(c.text, hive)
	parsed := parser.Next()
	if parsed == nil {
		return nil, false
	}
	var targets []sql.Target
	creates := false
	switch statement := parsed.Statement.(type) {
	case *sql.Use:
		s.database = statement.Name[len(statement.Name)-1]
	case *sql.Drop:
		for _, name := range statement.Names {
			if !statement.Truncate {
				delete(s.temporary, c.qualified(name))
			}
		}
	case *sql.CreateTable:
		if s.temporary == nil {
			s.temporary = map[string]bool{}
		}
		targets, creates = []sql.Target{{Table: statement.Name}}, true
		if s.temporary[c.qualified(statement.Name)] = true; !statement.Temporary {
			delete(s.temporary, c.qualified(statement.Name))
		}
	case *sql.Insert:
		targets = append(targets, statement.Target)
	case *sql.MultiInsert:
		for _, branch := range statement.Branches {
			targets = append(targets, branch.Target)
		}
	case *sql.Copy:
		if isScratch(statement.From) {
			return nil, false
		}
		targets = append(targets, statement.To)
	}

	filled := fill{command: c, creates: creates}
	counts = len(targets) == 0 && (!shape.Inert || shape.Reads)
	for _, target := range targets {
		if s.temporary[c.qualified(target.Table)] {
			filled.tables = append(filled.tables, target.Table[len(target.Table)-1])
		} else if !isScratch(target) {
			counts = true
		}
	}
	if counts {
		prelude = s.sourcesOf(c, hive)
	}
	if len(filled.tables) > 0 {
		s.fills = append(s.fills[max(0, len(s.fills)+1-maxFills):], filled)
	}
	return prelude, counts
}

func (c *command) qualified(name sql.Name) string {
	if len(name) == 1 {
		return c.database + "." + name[0]
	}
	return strings.Join(name, ".")
}

// sourcesOf gives, in order, the statements that filled the temporary tables which a command mentions.
func (s *session) sourcesOf(c *command, hive *engine.Engine) []*command {
	wanted := map[string]bool{}
	mention := func(text string) {
		for token := range sql.Tokens(text, hive) {
			if token.Kind == sql.WordToken || token.Kind == sql.QuotedToken {
				wanted[strings.ToLower(strings.Trim(token.Text, "`"))] = true
			}
		}
	}
	mention(c.text)
	for word := range wanted {
		wanted[word] = false
	}
	for name := range s.temporary { // one that was dropped may have given way to a permanent table
		_, bare, _ := strings.Cut(name, ".")
		_, wanted[bare] = wanted[bare]
	}
	var prelude []*command
	for _, f := range slices.Backward(s.fills) {
		if slices.ContainsFunc(f.tables, func(table string) bool { return wanted[table] }) {
			prelude = append(prelude, f.command)
			if mention(f.text); f.creates {
				delete(wanted, f.tables[0])
			}
		}
	}
	slices.Reverse(prelude)
	return prelude
}

var scratchMarks = []string{"/tmp/hive/", "/-mr-1000", "/-ext-1000", ".hive-staging", "/_tmp_space.db"}

func mayBeScratch(text string) bool {
	return slices.ContainsFunc(scratchMarks, func(mark string) bool { return strings.Contains(text, mark) })
}

// isScratch reports whether a path is one that Hive keeps between the stages of a query.
func isScratch(target sql.Target) bool { return !target.Local && mayBeScratch(target.Path) }
