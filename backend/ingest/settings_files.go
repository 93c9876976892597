package ingest

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/backend/live"
)

// nearestSettings gives the settings file at or above a path of the tree, or "".
func (t *tree) nearestSettings(name string, settingsFiles nameSet) string {
	for ; ; name = path.Dir(name) {
		if own := path.Join(name, settings.FileName); settingsFiles[own] {
			return own
		} else if name == "." {
			return t.settingsOutside()
		}
	}
}

// settingsOutside gives the settings file nearest above the tree, up to the top of its repository.
func (t *tree) settingsOutside() string {
	for dir := t.folder(); dir != "" && dir != filepath.Dir(dir) && !exists(filepath.Join(dir, ".git")); {
		if dir = filepath.Dir(dir); isReadable(filepath.Join(dir, settings.FileName)) {
			return filepath.Join(dir, settings.FileName)
		}
	}
	return ""
}

// isForeign reports whether a settings file is none of the tree's own.
func (t *tree) isForeign(file string) bool {
	return filepath.IsAbs(t.localPath(file)) && realPath(file) != t.settingsOutside()
}

// settingsAbove finds the settings files of the folders that hold some paths.
func (t *tree) settingsAbove(names []string) nameSet {
	found, seen := nameSet{}, nameSet{}
	for _, name := range names {
		for ; !seen[name]; name = path.Dir(name) {
			own := path.Join(name, settings.FileName)
			if _, held := t.inMemory[own]; held || t.root != "" && isReadable(absolute(t.root, own)) {
				found[own] = true
			}
			seen[name] = true
		}
	}
	return found
}

// folder gives the folder on disk that paths in settings may lead into, or "".
func (t *tree) folder() string {
	if t.standsFor != "" {
		return t.standsFor
	}
	return t.root
}

// localPath gives a path as a name in the tree, if it leads into it.
func (t *tree) localPath(at string) string {
	if dir := t.folder(); dir != "" && filepath.IsAbs(at) && holds(dir, realPath(at)) {
		return relative(dir, realPath(at))
	}
	return at
}

// find gives the files that a path in the settings stands for; at least one, which may fail to open, unless it is a
// folder. Where another version of a folder lacks the file, it has the present one.
func (t *tree) find(given string) (files []File) {
	if live.IsURL(given) {
		return t.fromDatabase(given)
	}
	name := filepath.ToSlash(t.localPath(given))
	at := given
	switch {
	case filepath.IsAbs(name):
	case t.root != "" && (t.standsFor == "" || exists(absolute(t.root, name))):
		at = absolute(t.root, name)
	default:
		for _, own := range slices.Sorted(maps.Keys(t.inMemory)) {
			if own == name || isSchemaName(own) && setOf(name).covers(own) {
				files = append(files, t.inMemory[own])
			}
		}
		if files != nil {
			return files
		} else if t.standsFor == "" {
			return []File{brokenFile(name, fs.ErrNotExist)}
		}
		at = absolute(t.standsFor, name)
	}
	t.summary.settingsPaths = append(t.summary.settingsPaths, at)
	files = OnDisk(at)
	for i := range files {
		if t.root != "" && holds(t.root, files[i].Path) {
			files[i].Path = relative(t.root, files[i].Path)
		}
	}
	return files
}

func readAll(file File) ([]byte, error) {
	raw, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	return io.ReadAll(raw)
}
