package ingest

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A tree is one source, as a run sees it.
type tree struct {
	*update
	graph.Source      // as it is stored, or is to be
	stored       bool // the source of its name in the store is this one
	begun        bool // this run has begun to write it
	dissolved    bool

	root      string // where names start, without links; empty for files that come from no folder
	standsFor string
	uploaded  bool
	sentWhole bool
	inMemory  map[string]File   // all files, when there is no root
	texts     map[string]string // of those, in a database

	asked   bool     // it is part of the input, and not only concerned by it
	scope   []string // the files and folders asked for; "." is all of root
	homes   []string // the folders in which jobs may call files
	inScope nameSet
	scanned nameSet // the part of the scope in which every file has been looked at
	files   int     // how many that were
	given   []File  // those of inMemory that are in the scope

	kept    map[string]map[string][]string // as in Source.Options, with this run's flags
	zones   map[string]*zone               // by the path where each starts; none if its files are not at hand
	records map[string]*record
	all     []*record // the same, quicker to go through
	salt    graph.Key
	loading
	outlook
}

func (u *update) newTree(name string) *tree {
	t := &tree{
		update: u, Source: graph.Source{Name: name}, homes: []string{"."}, salt: graph.KeyOf("source", name),
		kept: map[string]map[string][]string{}, zones: map[string]*zone{}, records: map[string]*record{},
	}
	t.strangers = sync.OnceValue(t.findStrangers)
	return t
}

// treeOver makes one tree of places, rooted in the folder that holds all their homes. Without a name, it has that folder's.
func (u *update) treeOver(name string, places []place, in Input) *tree {
	root, spelt := places[0].home, places[0].spelt
	for _, p := range places {
		for !holds(root, p.home) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
			spelt = speltAs(root, spelt)
		}
	}
	t := u.newTree(cmp.Or(name, sourceName(spelt)))
	t.root, t.Place, t.standsFor, t.asked, t.homes = root, spelt, in.standsFor, true, nil
	for _, p := range places {
		t.scope = append(t.scope, relative(root, p.at))
		if home := relative(root, p.home); !setOf(t.homes...).covers(home) {
			t.homes = append(t.homes, home)
		}
	}
	return t
}

func (u *update) treeOf(files []File, in Input) *tree {
	t := u.newTree(cmp.Or(u.opts.Source, Uploads))
	t.Place, t.standsFor, t.uploaded, t.asked, t.scope = uploadsPlace, in.standsFor, in.uploaded, true, []string{cmp.Or(in.under, ".")}
	t.inMemory, t.sentWhole = make(map[string]File, len(files)), in.sentWhole
	for _, file := range files {
		t.inMemory[file.Path] = file
	}
	if in.uploaded {
		markIgnored(files, func(name string) []byte {
			text, _ := readAll(t.file(name))
			return text
		})
	}
	scope := setOf(t.scope...)
	for _, file := range files {
		if !file.named && inToolData(file.Path) {
			file.skip = Ignored
		} else if scope.covers(file.Path) {
			t.given = append(t.given, file)
		}
		t.inMemory[file.Path] = file
	}
	return t
}

func sourceName(root string) string {
	if root == filepath.Dir(root) {
		return "root"
	}
	return filepath.Base(root)
}

// lasts reports whether the files can be had again: from a folder, or from the records of a database.
func (t *tree) lasts() bool { return t.root != "" || t.texts != nil }

func (t *tree) isWhole() bool { return slices.Contains(t.scope, ".") }

// key tells what jobs look for among this source's files from the same in another.
func (t *tree) key(key graph.Key) graph.Key { return key ^ t.salt }

func (t *tree) keys(keys []graph.Key) []graph.Key {
	own := make([]graph.Key, len(keys))
	for i, key := range keys {
		own[i] = t.key(key)
	}
	return own
}

func (t *tree) file(name string) File {
	if t.root != "" {
		return diskFile(name, absolute(t.root, name))
	}
	if file, ok := t.inMemory[name]; ok {
		return file
	}
	return brokenFile(name, fs.ErrNotExist)
}

// record gives the record of a path, which may be a new one.
func (t *tree) record(name string) *record {
	r := t.at(name)
	if r == nil {
		r = &record{File: graph.File{Source: t.Name, Path: strings.Clone(name)}, tree: t}
		t.records[r.Path], t.all = r, append(t.all, r)
	}
	return r
}

// recordCalled gives the record of the file that jobs know by a name, or nil.
func (t *tree) recordCalled(name string) *record {
	r := t.at(name)
	if r == nil || r.gone {
		return cmp.Or(t.at(name+".gz"), r)
	}
	return r
}
