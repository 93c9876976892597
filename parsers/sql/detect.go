package sql

import (
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// detectWindow is how much of a script is looked at. An engine shows in its first statements, if at all.
const detectWindow = 32 << 10

// Detect tells a script's dialect by syntax that only one engine has. Without any, it is Hive's, or Trino's if it
// has names in double quotes.
func Detect(text string) *engine.Engine {
	d, _ := Signs(text)
	return d
}

// Signs is Detect, and also reports whether anything in the script spoke for the dialect.
func Signs(text string) (_ *engine.Engine, found bool) {
	text = text[:min(len(text), detectWindow)]
	if head := text[:min(len(text), 1024)]; strings.Contains(head, "--odps sql") || strings.Contains(head, "--MaxCompute SQL") {
		return engine.ODPS, true
	} else if strings.Contains(head, "-- MySQL dump") || strings.Contains(head, "/*!40") {
		return engine.MySQL, true
	} else if strings.Contains(head, "-- PostgreSQL database dump") {
		return engine.Postgres, true
	}
	d := detectors.Get().(*detector) //nolint:forcetypeassert // the pool holds nothing else
	defer detectors.Put(d)
	d.broken = 0
	votes, quotesNames := map[*engine.Engine]int{}, false
	for i := 0; i < len(text); {
		d.text = text
		i = max(d.chunk(text, i), i+1)
		for d.at = 0; !d.done(); d.at++ {
			quotesNames = quotesNames || d.isQuotedName()
			if t := d.tok(); t.kind != wordToken || t.role&infix == 0 {
				if dialect, weight := d.sign(); weight > 0 {
					votes[dialect] += weight
				}
			}
		}
	}
	if quotesNames && len(votes) == 0 { // many engines do, so the other jobs may still tell which
		return engine.Trino, false
	}
	// A sign of Hive is also one of the engines that grew out of it, and speaks only against the others.
	best := engine.Hive
	for _, dialect := range engine.All[1:] {
		family := dialect == engine.Spark || dialect == engine.ODPS || dialect == engine.Flink || dialect == engine.Doris || dialect == engine.StarRocks
		if n := votes[dialect]; n > 0 && (family || n > votes[engine.Hive]) && (best == engine.Hive || n > votes[best]) {
			best = dialect
		}
	}
	return best, len(votes) > 0
}

type detector struct{ grammar }

var detectors = sync.Pool{New: func() any {
	return &detector{grammar{lexer: lexer{dialect: engine.Hive, words: new(dictionary)}}}
}}
