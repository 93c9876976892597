package server

import (
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
)

// UploadedSources are those that hold uploaded files.
type UploadedSources struct {
	Sources []graph.Source `json:"sources"`
}

func (u *UploadedSources) has(name string) bool {
	return slices.ContainsFunc(u.Sources, func(source graph.Source) bool { return source.Name == name })
}

func (s *Server) uploadedSources(ctx context.Context, _ *struct{}) (*UploadedSources, error) {
	sources, err := s.Store.Sources(ctx)
	return &UploadedSources{first(slices.DeleteFunc(sources, func(source graph.Source) bool { return !ingest.IsUploaded(source) }), 0)}, err
}

type removalInput struct {
	Source string `query:"source" required:"true" maxLength:"200"`
}

// Removed counts the jobs that went.
type Removed struct {
	Jobs int `json:"jobs"`
}

// removeUpload leaves alone the sources that a client cannot send again.
func (s *Server) removeUpload(ctx context.Context, in *removalInput) (*Removed, error) {
	uploaded, err := s.uploadedSources(ctx, nil)
	if err != nil {
		return nil, err
	}
	if !uploaded.has(in.Source) {
		return nil, problem(http.StatusNotFound, "no uploaded source is named %q; riverhead remove removes the others", in.Source)
	}
	ids, err := ingest.Remove(ctx, s.Store, ingest.Removal{Source: in.Source, Version: s.Reading.Version})
	if err == nil {
		s.Log.Info("removed", "source", in.Source, "jobs", len(ids))
	}
	return &Removed{len(ids)}, err
}

func liesIn(folder, name string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

// refuseAlone refuses files that an earlier upload read together with others, unless those come too or are in the
// folder that is replaced. No file's text is kept, so alone they would silently give other lineage than an ingest.
func (s *Server) refuseAlone(ctx context.Context, source, replaced string, files []ingest.File) error {
	uploaded, err := s.uploadedSources(ctx, nil)
	if err != nil || !uploaded.has(source) {
		return err
	}
	earlier, err := s.Store.Files(ctx, source)
	sent := map[string]bool{}
	for _, file := range files {
		sent[file.Path] = true
	}
	governed := slices.Sorted(maps.Keys(sent))
	if source == ingest.Uploads { // it is no folder, so its settings do not hold for new files
		governed = governed[:0]
		for _, file := range earlier {
			if sent[file.Path] {
				governed = append(governed, file.Path)
			}
		}
	}
	for _, other := range earlier {
		if sent[other.Path] || replaced != "" && liesIn(replaced, other.Path) {
			continue
		}
		candidates, needsOther := other.Calls, func(name string) bool { return sent[name] }
		if base := path.Base(other.Path); base == settings.FileName || base == "dbt_project.yml" {
			candidates, needsOther = governed, func(name string) bool { return liesIn(path.Dir(other.Path), name) }
		}
		if i := slices.IndexFunc(candidates, needsOther); i >= 0 {
			return problem(http.StatusConflict, "%s is read together with %s, and the server keeps no uploaded text; upload the whole folder %s again",
				candidates[i], other.Path, source)
		}
	}
	return err
}
