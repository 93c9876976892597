package server

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
)

// A PlacesRequest names the files and folders that are about to be uploaded. A browser does not tell where they lie.
type PlacesRequest struct {
	Items []Item `json:"items" maxItems:"10000"`
}

// An Item is a file or a folder, by its own name. Several may have one name.
type Item struct {
	Name   string `json:"name" maxLength:"500"`
	Folder bool   `json:"folder"`
}

// Places has a choice for each item, in their order.
type Places struct {
	Choices []Choice `json:"choices"`
}

// A Choice says where an item can go.
type Choice struct {
	Earlier []Place `json:"earlier" doc:"The uploaded files or folders that it may be a newer copy of"`
	New     Place   `json:"new" doc:"Where it replaces nothing; a name that is taken gets a number"`
}

// A Place is a path in a source. A folder that is a source of its own has the path ".".
type Place struct {
	Source string `json:"source"`
	Path   string `json:"path"`
}

func (s *Server) places(ctx context.Context, in *body[PlacesRequest]) (*Places, error) {
	sources, err := s.Store.Sources(ctx)
	if err != nil {
		return nil, err
	}
	earlier, taken := map[Item][]Place{}, map[Place]bool{{ingest.Uploads, "."}: true}
	for _, source := range sources {
		top := Place{source.Name, "."}
		if taken[top] = true; !ingest.IsUploaded(source) {
			continue
		}
		if item := (Item{source.Name, true}); source.Name != ingest.Uploads {
			earlier[item] = append([]Place{top}, earlier[item]...)
		}
		account, err := ingest.AccountFor(ctx, s.Store, ingest.FileFilter{Source: source.Name})
		if err != nil {
			return nil, err
		}
		for _, file := range account.Files {
			for at := (Place{source.Name, file.Path}); at.Path != path.Dir(at.Path) && !taken[at]; at.Path = path.Dir(at.Path) {
				item := Item{path.Base(at.Path), at.Path != file.Path}
				taken[at], earlier[item] = true, append(earlier[item], at)
			}
		}
	}
	out, tried := &Places{Choices: []Choice{}}, map[Item]int{}
	for _, item := range in.Body.Items {
		for taken[item.numbered(tried[item])] {
			tried[item]++
		}
		free := item.numbered(tried[item])
		taken[free], out.Choices = true, append(out.Choices, Choice{first(earlier[item], 0), free})
	}
	return out, nil
}

// numbered gives the place of a new item that has so many namesakes: etl-2, or load-2.sql.
func (item Item) numbered(namesakes int) Place {
	number := ""
	if namesakes > 0 {
		number = fmt.Sprint("-", namesakes+1)
	}
	if item.Folder {
		return Place{item.Name + number, "."}
	}
	extension := path.Ext(item.Name)
	return Place{ingest.Uploads, strings.TrimSuffix(item.Name, extension) + number + extension}
}
