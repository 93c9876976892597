package ingest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
)

// A walker lists the files under some paths of a source. What is skipped counts as one file, even if it is a folder.
type walker struct {
	root   string
	starts []string // the folders being walked, and those that links led to; a link into one adds nothing
	files  []File
	dirs   []string
}

// walk lists scope, whose paths are slash-separated from root. What is named there is never ignored.
func walk(root string, scope []string) *walker {
	w := &walker{root: root}
	for _, name := range scope {
		w.starts = append(w.starts, absolute(root, name))
	}
	for _, name := range scope {
		at := absolute(root, name)
		if !isDir(at) {
			file := diskFile(name, at)
			file.named = true
			w.files = append(w.files, file)
			continue
		}
		rules, _ := rulesInside(root, name)
		w.folder(name, at, rules)
	}
	return w
}

// walkAsPart lists what a walk of all of root would find at some paths.
func walkAsPart(root string, names []string) *walker {
	w := &walker{root: root, starts: []string{root}}
	for _, name := range names {
		folder := path.Dir(name)
		info, err := os.Lstat(absolute(root, name))
		rules, ignored := rulesInside(root, folder)
		if dir := absolute(root, folder); err == nil && !ignored && !inToolData(folder) {
			w.entry(folder, dir, fs.FileInfoToDirEntry(info), rules.inFolder(dir, func(name string) bool { return exists(filepath.Join(dir, name)) }))
		}
	}
	return w
}

func (r ignoreRules) inFolder(dir string, has func(name string) bool) ignoreRules {
	if has(".git") {
		r = repositoryRules(dir)
	}
	if has(".gitignore") {
		r = r.with(filepath.Join(dir, ".gitignore"))
	}
	return r
}

func (w *walker) skip(reason Reason, name string) {
	w.files = append(w.files, File{Path: name, skip: reason})
}

func (w *walker) folder(name, dir string, rules ignoreRules) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.files = append(w.files, brokenFile(name, err))
		return
	}
	w.dirs = append(w.dirs, dir)
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	rules = rules.inFolder(dir, has)
	for _, entry := range entries {
		w.entry(name, dir, entry, rules)
	}
}

func (w *walker) entry(folder, dir string, entry fs.DirEntry, rules ignoreRules) {
	own := entry.Name()
	switch child, at := path.Join(folder, own), dir+string(filepath.Separator)+own; {
	case isToolData(own):
	case !isSettings(own) && rules.ignores(own, entry.IsDir()):
		w.skip(Ignored, child)
	case entry.IsDir():
		w.folder(child, at, rules.enter(own))
	case entry.Type().IsRegular():
		w.files = append(w.files, regularFile(child, at))
	case entry.Type()&fs.ModeSymlink != 0:
		w.link(child, at, rules.enter(own))
	default:
		w.skip(Binary, child)
	}
}

func (w *walker) link(name, at string, rules ignoreRules) {
	target, err := filepath.EvalSymlinks(at)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	switch {
	case err == nil && info.Mode().IsRegular():
		w.files = append(w.files, diskFile(name, target))
	case err != nil || !info.IsDir(),
		slices.ContainsFunc(w.starts, func(start string) bool { return holds(start, target) || holds(target, start) }):
		w.skip(Link, name)
	default:
		w.starts = append(w.starts, target)
		w.folder(name, target, rules)
	}
}

// isToolData is true of what version control, editors, package managers and Riverhead itself keep among a user's files.
func isToolData(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".gitignore", ".gitattributes", ".gitkeep", ".idea", ".vscode", ".history",
		".ipynb_checkpoints", ".DS_Store", "__MACOSX", "node_modules", "venv", ".venv", "__pycache__":
		return true
	}
	return strings.HasPrefix(name, "riverhead.db")
}

func inToolData(name string) bool { return slices.ContainsFunc(strings.Split(name, "/"), isToolData) }

func isSettings(name string) bool {
	return strings.HasSuffix(name, settings.FileName) && path.Base(name) == settings.FileName
}
