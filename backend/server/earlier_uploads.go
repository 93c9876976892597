package server

import (
	"context"
	"net/http"
	"path"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
)

// UploadedSources are those that hold uploaded files.
type UploadedSources struct {
	Sources []graph.Source `json:"sources"`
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
	if !slices.ContainsFunc(uploaded.Sources, func(source graph.Source) bool { return source.Name == in.Source }) {
		return nil, problem(http.StatusNotFound, "no uploaded source is named %q; riverhead remove removes the others", in.Source)
	}
	ids, err := ingest.Remove(ctx, s.Store, ingest.Removal{Source: in.Source, Version: s.Reading.Version})
	if err == nil {
		s.Log.Info("removed", "source", in.Source, "jobs", len(ids))
	}
	return &Removed{len(ids)}, err
}

// A PlacesRequest names files and folders that are about to be uploaded.
type PlacesRequest struct {
	Names []string `json:"names" maxItems:"10000"`
}

// Places has those of the names that an earlier upload has inside a folder.
type Places struct {
	Choices []Choice `json:"choices"`
}

// A Choice is a name, and the uploaded files or folders that it may be a newer copy of.
type Choice struct {
	Name   string  `json:"name"`
	Places []Place `json:"places"`
}

// A Place is a path in a source.
type Place struct {
	Source string `json:"source"`
	Path   string `json:"path"`
}

func (s *Server) places(ctx context.Context, in *body[PlacesRequest]) (*Places, error) {
	uploaded, err := s.uploadedSources(ctx, nil)
	if err != nil {
		return nil, err
	}
	byName, seen := map[string][]Place{}, map[Place]bool{}
	for _, source := range uploaded.Sources {
		account, err := ingest.AccountFor(ctx, s.Store, ingest.FileFilter{Source: source.Name})
		if err != nil {
			return nil, err
		}
		for _, file := range account.Files {
			for at := (Place{source.Name, file.Path}); at.Path != path.Dir(at.Path) && !seen[at]; at.Path = path.Dir(at.Path) {
				// A single file that was sent before is replaced anyway.
				if seen[at] = true; at != (Place{ingest.Uploads, path.Base(at.Path)}) {
					byName[path.Base(at.Path)] = append(byName[path.Base(at.Path)], at)
				}
			}
		}
	}
	out := &Places{Choices: []Choice{}}
	for _, name := range in.Body.Names {
		if byName[name] != nil && !slices.ContainsFunc(uploaded.Sources, func(source graph.Source) bool { return source.Name == name }) {
			out.Choices = append(out.Choices, Choice{name, byName[name]})
		}
	}
	return out, nil
}
