package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/backend/review"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Reading says how to read the SQL that a caller sends.
type Reading struct {
	Dialect  string            `json:"dialect,omitempty" jsonschema:"Such as hive, spark or postgres; decided from the text by default"`
	Database string            `json:"database,omitempty" jsonschema:"For table names that have none"`
	Vars     map[string]string `json:"vars,omitempty" jsonschema:"The values of variables"`
}

type parseInput struct {
	SQL string `json:"sql"`
	Reading
}

// storeIfAny gives nil where nothing has been ingested.
func (s *server) storeIfAny(ctx context.Context) (store.Store, error) {
	db, err := s.Store(ctx)
	if errors.Is(err, store.ErrNoStore) {
		return nil, nil
	}
	return db, err
}

func (s *server) addParse() {
	t := tool{name: "parse", heavy: true, description: "Give the table and column lineage of a SQL script, with the columns of known tables. Nothing is stored."}
	add(s, t, func(ctx context.Context, a *answer, in parseInput) error {
		opts, err := s.Reading(in.Dialect, in.Database, in.Vars)
		if err != nil {
			return err
		}
		if db, err := s.storeIfAny(ctx); err != nil {
			return err
		} else if db != nil {
			opts.Stored = ingest.Stored(ctx, db, nil)
		}
		results, err := ingest.Parse(ctx, ingest.SQL("query.sql", in.SQL), opts)
		printer := report.NewParseText(a)
		for _, result := range results {
			a.doubts, err = append(a.doubts, result.Job.Gaps...), cmp.Or(err, printer.Add(result))
		}
		a.doubtCount = len(a.doubts)
		return cmp.Or(err, printer.Close())
	})
}

const diffDescription = "Tell what a change to ETL files will break, where it takes tagged values, and who to tell. "

// Edits are a change that the caller sends whole.
type Edits struct {
	Files  []editedFile `json:"files,omitempty" jsonschema:"The files that change; they are judged against the ingested jobs"`
	Source string       `json:"source,omitempty" jsonschema:"The ingested repository that they belong to, if several have such files"`
	Reading
}

type editedFile struct {
	Path string `json:"path" jsonschema:"From the top of its repository"`
	Old  string `json:"old,omitempty" jsonschema:"Its whole text before the change; left out for a new file"`
	New  string `json:"new,omitempty" jsonschema:"Its whole text after the change; left out for a deleted file"`
}

func (s *server) addDiff() {
	add(s, tool{name: "diff", heavy: true, description: diffDescription + "Send each changed file's old and new text."}, s.diffEdits)
}

func (s *server) diffEdits(ctx context.Context, a *answer, in Edits) error {
	reading, err := s.Reading(in.Dialect, in.Database, in.Vars)
	if err != nil {
		return err
	}
	edits := make([]review.Edit, len(in.Files))
	for i, file := range in.Files {
		edits[i] = review.Edit(file)
	}
	reading.Source = in.Source
	return s.judge(ctx, a, reading, func(opts review.Options) (*diff.Report, error) { return review.Edits(ctx, edits, opts) })
}

type localDiffInput struct {
	Base   string `json:"base,omitempty" jsonschema:"The git revision to compare the work tree with; HEAD by default"`
	Folder string `json:"folder,omitempty" jsonschema:"A folder of that work tree; by default all of the one that Riverhead runs in"`
	Edits
}

func (s *server) addLocalDiff(folders ingest.Options) {
	t := tool{name: "diff", heavy: true, description: diffDescription +
		"Compares the git work tree with a revision. To try a change that is not saved, send files instead."}
	add(s, t, func(ctx context.Context, a *answer, in localDiffInput) error {
		switch {
		case in.Files != nil && in.Base+in.Folder != "":
			return errors.New("give either files, or base and folder")
		case in.Files != nil:
			return s.diffEdits(ctx, a, in.Edits)
		case in.Dialect+in.Database != "" || in.Vars != nil:
			return errors.New("dialect, database and vars are for files; a work tree is read with its riverhead.yaml")
		}
		reading := folders
		reading.Source = in.Source
		return s.judge(ctx, a, reading, func(opts review.Options) (*diff.Report, error) {
			return review.Revision(ctx, cmp.Or(in.Base, "HEAD"), in.Folder, opts)
		})
	})
}

func (s *server) judge(ctx context.Context, a *answer, reading ingest.Options, compare func(review.Options) (*diff.Report, error)) error {
	db, err := s.storeIfAny(ctx)
	if err != nil {
		return err
	}
	found, err := compare(review.Options{Options: reading, Store: db})
	if err != nil {
		return err
	}
	a.endMatters, a.doubts, a.doubtCount, a.bodyHasThose = true, found.Unjudged, len(found.Unjudged), true
	if db == nil {
		a.remarks.WriteString("Nothing has been ingested, so only the compared files count as consumers.\n")
	} else if gaps, err := query.Incomplete(ctx, db); err != nil || report.Incomplete(&a.remarks, gaps) != nil {
		return err
	}
	return review.Text(a, found)
}
