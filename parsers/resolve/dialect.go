package resolve

import (
	"cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// dialectOf gives a script's dialect: the one that is stated, else its job's, unless its own syntax rules that out.
func (s *Session) dialectOf(script *Script) *engine.Engine {
	if stated, ok := engine.Named(cmp.Or(script.Dialect, s.options.Dialect)); ok {
		return stated
	}
	decided, ok := engine.Named(s.catalog.decisions[s.job].Dialect)
	if ok && len(s.job.Units) == 1 && isScript(s.job.Units[0]) || s.surveying {
		return cmp.Or(decided, engine.All[0])
	}
	own := sql.SurveyOf(script.Text)
	if ok && (own.Fits == 0 || own.Fits.Has(decided)) {
		return decided
	}
	return own.Guess()
}

func isScript(unit Unit) bool {
	_, ok := unit.(Script)
	return ok
}

// reportCloseCall says that a job which writes may belong to another system.
func (s *Session) reportCloseCall() {
	if d := s.catalog.decisions[s.job]; d.Rival != "" && len(s.result.Job.Steps) > 0 {
		s.Gap(graph.Gap{
			Line: s.result.Job.Steps[0].Line, Code: graph.GapUncertainDialect, Subject: d.Rival,
			Message: "this is read as " + d.Dialect + ", but nearly as much speaks for " + d.Rival +
				", whose tables are other nodes; pass --dialect, or name its folder after the engine",
		})
	}
}

// decidedDatabase gives the database that the other jobs have this one's tables in.
func (s *Session) decidedDatabase(naming *engine.Naming) string {
	if !naming.Schemas {
		return ""
	}
	return s.catalog.decisions[s.job].Database
}
