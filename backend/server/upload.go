package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
)

var uploadBody = &huma.RequestBody{
	Required:    true,
	Description: "Job files and engines' records, under files. A file's name may hold its path within the source.",
	Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: &huma.Schema{
		Type:       huma.TypeObject,
		Required:   []string{"files"},
		Properties: map[string]*huma.Schema{"files": {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
	}}},
}

type uploadInput struct {
	Source   string `query:"source" maxLength:"200" doc:"A file replaces the one of the same path in this source; by default uploads, or for a log its engine"`
	Dialect  string `query:"dialect" doc:"Decided for each file if left out"`
	Database string `query:"database" doc:"For bare table names"`
	Encoding string `query:"encoding" doc:"Such as gbk"`
	AllOf    string `query:"allOf" maxLength:"2000" doc:"A folder of the source, or . for all of it, that now holds these files and no others"`
}

// Uploaded says what an upload read, and what it did to the store.
type Uploaded struct {
	ingest.Summary
	Added int `json:"added" doc:"Those of the written jobs that are new; the others replaced one"`
}

func (s *Server) upload(ctx context.Context, in *uploadInput) (*Uploaded, error) {
	options := s.Reading
	asked := settings.Values{}
	for flag, value := range map[string]string{settings.Dialect: in.Dialect, settings.Database: in.Database, settings.Encoding: in.Encoding} {
		if value != "" {
			asked[flag] = []string{value}
		}
	}
	given := *cmp.Or(options.Settings, &ingest.Settings{})
	given.Flags = asked.Over(given.Flags)
	options.Source, options.Settings = in.Source, &given
	options.MaxBytes = int64(s.Limits.UploadMiB) << 20
	if err := options.Validate(); err != nil {
		return nil, invalid(err)
	}
	files, err := s.readFiles(exchange(ctx).Request)
	if err != nil {
		return nil, err
	}
	input, err := s.inputOf(ctx, in, files)
	if err != nil {
		return nil, err
	}
	before, err := s.Store.CountJobs(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := ingest.Run(ctx, s.Store, input, options)
	if errors.Is(err, ingest.ErrEmptied) {
		return nil, problem(http.StatusConflict, "these files hold no job, so nothing was replaced; remove the earlier upload if its jobs are gone")
	} else if err != nil {
		return nil, err
	}
	s.Log.Info("uploaded", "sources", summary.Sources, "files", len(files))
	after, err := s.Store.CountJobs(ctx)
	return &Uploaded{*summary, min(max(after-before+summary.Removed, 0), summary.Written)}, err
}

func (s *Server) inputOf(ctx context.Context, in *uploadInput, files []ingest.File) (ingest.Input, error) {
	input, folder := ingest.Upload(files...), ""
	if in.AllOf != "" {
		if in.Source == "" {
			return input, problem(http.StatusUnprocessableEntity, "allOf needs a source")
		}
		folder = path.Clean(in.AllOf)
		if i := slices.IndexFunc(files, func(file ingest.File) bool { return !liesIn(folder, file.Path) }); i >= 0 {
			return input, problem(http.StatusUnprocessableEntity, "%s does not lie in the folder %s", files[i].Path, folder)
		}
		input = input.AllOf(folder)
	}
	return input, s.refuseAlone(ctx, cmp.Or(in.Source, ingest.Uploads), folder, files)
}

// readFiles keeps the files in memory. Their names label jobs, and never reach the file system.
func (s *Server) readFiles(r *http.Request) ([]ingest.File, error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, problem(http.StatusUnsupportedMediaType, "send the files as multipart/form-data, as curl -F files=@job.sql does")
	}
	var files []ingest.File
	seen := map[string]bool{}
	for {
		part, err := form.NextPart()
		switch {
		case err == io.EOF && len(files) > 0: //nolint:errorlint // a form that is cut short wraps io.EOF
			return files, nil
		case errors.Is(err, io.EOF) && len(files) == 0:
			return nil, problem(http.StatusBadRequest, "the form holds no file")
		case err != nil:
			return nil, badBody(err)
		case len(files) == s.Limits.Files:
			return nil, problem(http.StatusRequestEntityTooLarge, "an upload holds at most %d files; send several, or run riverhead ingest", s.Limits.Files)
		}
		name := pathOf(part)
		if name == "" {
			return nil, problem(http.StatusBadRequest, "the field %q is not a file with a name; settings go in the query", part.FormName())
		}
		if seen[name] {
			return nil, problem(http.StatusBadRequest, "two files are named %q; put each one's folder in its name", name)
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, badBody(err)
		}
		seen[name], files = true, append(files, ingest.Bytes(name, content))
	}
}

// pathOf keeps the folders that Part.FileName would drop.
func pathOf(part *multipart.Part) string {
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	return path.Clean("/" + strings.ReplaceAll(strings.ToValidUTF8(parameters["filename"], "?"), `\`, "/"))[1:]
}
