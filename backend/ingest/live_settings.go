package ingest

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/backend/live"
)

// Only the user who starts a command chooses where it connects, since a connection gets that user's password. So the
// databases that --schema and --params name are read before the run, and a URL that turns up later is only looked up.

// databases holds what has been read, by URLs without their passwords.
type databases struct {
	read      map[string]databaseContent
	reconnect func(flag, url string) (string, error) // nil unless the flags that a source has kept may connect too
}

type databaseContent struct {
	catalogs []*live.Catalog
	rows     []map[string]string
}

var databaseFlags = []string{settings.Schema, settings.Params}

// Connect reads the databases that the flags and the user's own settings file name, and takes the passwords out of
// the flags. With alsoKept, a run connects again to those that the sources which it is asked for have kept.
func (s *Settings) Connect(ctx context.Context, alsoKept bool) error {
	s.databases = databases{read: map[string]databaseContent{}}
	connect := func(flag, url string) (string, error) { return s.databases.connect(ctx, flag, url) }
	if alsoKept {
		s.databases.reconnect = connect
	}
	own := s.ownFile()
	for _, flag := range databaseFlags {
		values, given := s.Flags[flag]
		if !given {
			values = own[flag]
		}
		for i, value := range values {
			if live.IsURL(value) {
				var err error
				if values[i], err = connect(flag, value); err != nil {
					return refuse(ErrBadInput, "--%s %w", flag, err)
				}
			}
		}
	}
	return nil
}

// ownFile gives the values in the file of --config or of the current folder. The run reports one that cannot be read.
func (s *Settings) ownFile() settings.Values {
	for _, flag := range []string{settings.Config, settings.FolderConfig} {
		if text, err := os.ReadFile(s.Flags.One(flag)); err == nil {
			if file, err := settings.Parse(s.Flags.One(flag), text, s.Command); err == nil {
				return file.Values
			}
		}
	}
	return nil
}

// connect gives the URL without its password.
func (d *databases) connect(ctx context.Context, flag, url string) (string, error) {
	address, err := live.Parse(url)
	if err != nil {
		return "", err
	}
	var content databaseContent
	if flag == settings.Params {
		content.rows, err = address.Rows(ctx)
	} else {
		content.catalogs, err = address.Read(ctx)
	}
	if err == nil {
		d.read[address.String()] = content
	}
	return address.String(), err
}

// fromDatabase gives the files that a URL in the settings stands for.
func (t *tree) fromDatabase(url string) (files []File) {
	address, err := live.Parse(url)
	if err != nil {
		return []File{brokenFile("URL", err)}
	}
	name := address.String()
	var known databases
	if t.opts.Settings != nil {
		known = t.opts.Settings.databases
	}
	if _, found := known.read[name]; !found {
		flag := t.keptFlagOf(name)
		if flag == "" || !t.asked || known.reconnect == nil {
			return []File{brokenFile(name, fmt.Errorf("a database is read only if the command line, or the %s of the current folder, names it", settings.FileName))}
		}
		if _, err := known.reconnect(flag, name); err != nil {
			return []File{brokenFile("from a database", err)}
		}
	}
	content := known.read[name]
	if content.rows != nil {
		return []File{{Path: name, rows: content.rows, Open: brokenFile(name, fmt.Errorf("only --%s takes a table", settings.Params)).Open}}
	}
	for _, c := range content.catalogs {
		for _, object := range c.Files {
			files = append(files, objectFile(c.Name+"/"+object.Path, object.Text()))
		}
	}
	return files
}

// keptFlagOf gives the flag by which the source has kept a URL, or "".
func (t *tree) keptFlagOf(url string) string {
	for _, values := range t.kept {
		for _, flag := range databaseFlags {
			if slices.Contains(values[flag], url) {
				return flag
			}
		}
	}
	return ""
}

// SchemaInput gives the files and databases of the schema, from options that are Resolved.
func (o Options) SchemaInput() Input {
	in := Paths(slices.DeleteFunc(slices.Clone(o.SchemaPaths), live.IsURL)...)
	for _, path := range o.SchemaPaths {
		if address, err := live.Parse(path); err == nil && o.Settings != nil {
			in = in.withCatalogs(o.Settings.databases.read[address.String()].catalogs)
		}
	}
	return in
}
