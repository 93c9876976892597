package server

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

func (s *Server) addTagRoutes() {
	handle(s, reads("GET /tags", "tags", "List the tags, and the masking functions"), s.tags)
	handle(s, reads("GET /tagged", "tagged", "List the columns that a tag's values reach, and how each arrives").giving(export.CSVType), s.tagged)
}

func (s *Server) tags(ctx context.Context, _ *struct{}) (*query.TagList, error) {
	return query.Tags(ctx, s.Store)
}

type taggedInput struct {
	Tag    string   `query:"tag" required:"true" maxLength:"500"`
	Tables []string `query:"table,explode" maxItems:"10000" doc:"Only the columns of these tables; may be repeated"`
	Paths  bool     `query:"paths" default:"true" doc:"false leaves out each column's path"`
	Limit  int      `query:"limit" default:"10000" minimum:"0" doc:"The most columns to give; 0 for all"`
	Format string   `query:"format" enum:"json,csv" default:"json"`
}

func (s *Server) tagged(ctx context.Context, in *taggedInput) (*query.Tagging, error) {
	reach, err := s.reachOf(ctx, in.Tag)
	if err == nil {
		err = query.CheckTables(ctx, s.Store, in.Tables)
	}
	if err != nil {
		return nil, err
	}
	tagging := reach.Answer(query.TagQuery{Tables: in.Tables, Limit: in.Limit, NoPaths: !in.Paths})
	switch {
	case in.Format != "csv":
		return tagging, nil
	case tagging.Truncated:
		return nil, problem(http.StatusUnprocessableEntity, "more than %d columns are reached; pass limit=0", in.Limit)
	}
	return nil, send(ctx, export.CSVType, "tagged.csv", func(w io.Writer) error { return export.Tagged(w, tagging) })
}

// mostColumnsKept bounds the memory of the reaches that are kept, at some 20 MB.
const mostColumnsKept = 100_000

// reaches are those of the tags that were last asked for.
type reaches struct {
	mutex   sync.Mutex
	byTag   map[string]*query.TagReach
	columns int
}

func (r *reaches) get(tag string) *query.TagReach {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.byTag[tag]
}

func (r *reaches) keep(reach *query.TagReach) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.byTag == nil || r.columns+reach.Size() > mostColumnsKept {
		r.byTag, r.columns = map[string]*query.TagReach{}, 0
	}
	if reach.Size() <= mostColumnsKept {
		r.byTag[reach.Tag()], r.columns = reach, r.columns+reach.Size()
	}
}

// reachOf follows a tag once for a version of the store, since a drawing asks again whenever its tables change.
func (s *Server) reachOf(ctx context.Context, tag string) (*query.TagReach, error) {
	kept, err := s.reaches.get(ctx, s.Store, func(context.Context) (*reaches, error) { return new(reaches), nil })
	if err != nil {
		return nil, err
	}
	if reach := kept.get(tag); reach != nil {
		return reach, nil
	}
	reach, err := query.FollowTag(ctx, s.Store, tag)
	if err == nil {
		kept.keep(reach)
	}
	return reach, err
}

// annotate shows in a view who owns its tables, and where a tag goes, if one is given.
func (s *Server) annotate(ctx context.Context, view *query.View, tag string) error {
	if tag != "" {
		reach, err := s.reachOf(ctx, tag)
		if err != nil {
			return err
		}
		reach.Show(view)
	}
	return query.ShowOwners(ctx, s.Store, view)
}
