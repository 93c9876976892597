package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A Cause is the gaps that one remedy would close.
type Cause struct {
	Code     string         `json:"code"`
	Subject  string         `json:"subject,omitempty"` // set when all its gaps miss the same thing
	Severity graph.Severity `json:"severity"`
	Count    int            `json:"count"`
	Tables   []string       `json:"tables"`             // whose lineage is incomplete
	Summary  string         `json:"summary"`            // "212 tables depend on ${db}"
	Advice   string         `json:"advice"`             // "pass --var db=..."
	Accepted string         `json:"accepted,omitempty"` // the user's reason why they do not count
	Gaps     []graph.Gap    `json:"gaps"`
}

// A remedy words a cause. In its texts {n} is the count with its noun, {a|b} is a for one and b for several, and
// {subject} is the gaps' subject; a remedy that names the subject has a cause for each.
type remedy struct{ noun, summary, advice string }

func remedyFor(code string) remedy {
	switch code {
	case graph.GapSyntax:
		return remedy{"statement", "{n} did not parse", "mend the SQL, or pass --dialect if it is another engine's"}
	case graph.GapUnsupported:
		return remedy{"construct", "{n} cannot be traced", "declare what {it reads and writes|they read and write} under programs: in riverhead.yaml"}
	case graph.GapLimit:
		return remedy{"input", "{n} went past a limit", "split or simplify what the messages name"}
	case graph.GapUnreadable:
		return remedy{"input", "{n} could not be read", "mend what the messages name, then ingest again"}
	case graph.GapEncoding:
		return remedy{"file", "{n} {has|have} bytes that did not decode", "pass --encoding, such as --encoding gbk"}
	case graph.GapSkippedText:
		return remedy{"passage", "{n} of text that is not SQL {was|were} skipped", "start prose with -- so that it is a comment"}
	case graph.GapUnknownVariable:
		return remedy{"table", "{n} {depends|depend} on ${{subject}}", "pass --var {subject}=..."}
	case graph.GapUnknownSchema:
		return remedy{"table", "{n} {has|have} no known columns", "ingest {its|their} DDL too, or pass --schema"}
	case graph.GapUnknownColumn:
		return remedy{"column", "{n} {is|are} used but not declared", "bring the DDL up to date, or mend the query"}
	case graph.GapAmbiguousColumn:
		return remedy{"column", "{n} could belong to several tables", "pass --schema, or qualify {it|them} in the query"}
	case graph.GapColumnCount:
		return remedy{"table", "{n} {is|are} written with the wrong number of columns", "make the select list and the DDL agree"}
	case graph.GapMissingFile:
		return remedy{"file", "{n} {is|are} called but missing", "add {it|them} to the source, or declare {it|them} under programs: in riverhead.yaml"}
	case graph.GapOpaqueProgram:
		return remedy{"program", "{n} cannot be looked into", "declare what {it reads and writes|they read and write} under programs: in riverhead.yaml"}
	case graph.GapHidden:
		return remedy{"kind", "{n} of object {is|are} hidden from a database's user", "grant what the message names, or accept the gap in riverhead.yaml"}
	case graph.GapHostConflict:
		return remedy{"table", "{n} {was|were} seen on several hosts", "name the systems apart under systems: in riverhead.yaml"}
	case graph.GapUncertainDialect:
		return remedy{"dialect", "{n} {is|are} nearly as likely as the one that was taken", "pass --dialect, or name folders after their engines"}
	case graph.GapTablesOnly:
		return remedy{"job", "{n} {has|have} table lineage only", "ingest {its|their} whole SQL to trace columns"}
	case graph.GapPartialRun:
		return remedy{"job", "{n} {is|are} known from only part of a run", "ingest the records that hold the rest"}
	case graph.GapIncomplete:
		return remedy{"source", "{n} {was|were} not ingested to the end", "ingest {it|them} again"}
	case graph.GapIdleAnswer:
		return remedy{"answer", "{n} in riverhead.yaml {matches|match} no gap", "take {it|them} out"}
	case graph.GapStale:
		return remedy{"table", "{n} changed after jobs that use {it|them} were read", "ingest those jobs again"}
	}
	return remedy{"gap", "{n} of the kind " + code, "read the messages"}
}

// GroupGaps sorts gaps by cause, worst first: errors, then the causes that leave the most tables incomplete.
// Those that are accepted come last, by their reason.
func GroupGaps(gaps []graph.Gap) []Cause {
	type key struct{ code, subject, accepted string }
	groups := map[key][]graph.Gap{}
	for _, gap := range gaps {
		k := key{code: gap.Code, accepted: gap.Accepted}
		if strings.Contains(remedyFor(gap.Code).summary, "{subject}") {
			k.subject = gap.Subject
		}
		groups[k] = append(groups[k], gap)
	}
	causes := make([]Cause, 0, len(groups))
	for _, group := range groups {
		causes = append(causes, causeOf(group))
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(a.Accepted, b.Accepted), cmp.Compare(a.Severity, b.Severity), len(b.Tables)-len(a.Tables), b.Count-a.Count,
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Subject, b.Subject))
	})
	return causes
}

func causeOf(gaps []graph.Gap) Cause {
	cause := Cause{Code: gaps[0].Code, Severity: graph.Warning, Count: len(gaps), Accepted: gaps[0].Accepted, Tables: []string{}, Gaps: gaps}
	subjects, tables := map[string]int{}, map[string]bool{}
	for _, gap := range gaps {
		if gap.Severity == graph.Error {
			cause.Severity = graph.Error
		}
		subjects[gap.Subject]++
		for _, table := range gap.Tables {
			tables[table] = true
		}
	}
	cause.Tables = slices.AppendSeq(cause.Tables, maps.Keys(tables))
	slices.Sort(cause.Tables)
	if len(subjects) == 1 {
		cause.Subject = gaps[0].Subject
	}
	// What is missed most often comes first.
	slices.SortStableFunc(gaps, func(a, b graph.Gap) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), subjects[b.Subject]-subjects[a.Subject])
	})

	r := remedyFor(cause.Code)
	unnamed := subjects[""]
	n := unnamed + len(subjects) - min(unnamed, 1)
	if cause.Code == graph.GapUnknownVariable {
		if n = len(tables); n == 0 {
			n, r.noun = len(gaps), "place"
		}
	}
	cause.Summary = fill(r.summary, n, r.noun, cause.Subject)
	cause.Advice = fill(r.advice, n, r.noun, cause.Subject)
	if cause.Accepted != "" {
		cause.Advice = ""
	}
	return cause
}

// OpenGaps counts the gaps that are not accepted.
func OpenGaps(causes []Cause) (open int) {
	for _, cause := range causes {
		if cause.Accepted == "" {
			open += cause.Count
		}
	}
	return open
}

func fill(text string, n int, noun, subject string) string {
	for before, after, found := strings.Cut(text, "|"); found; before, after, found = strings.Cut(text, "|") {
		open, end := strings.LastIndexByte(before, '{'), strings.IndexByte(after, '}')
		word := after[:end]
		if n == 1 {
			word = before[open+1:]
		}
		text = before[:open] + word + after[end+1:]
	}
	return strings.NewReplacer("{n}", Count(n, noun), "{subject}", subject).Replace(text)
}
