package ingest

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// Jobs may look at files that were never ingested: those outside the paths given, and those that git ignores. They get
// records too, so that each run can tell whether they are still the same.

// An outlook is what a run has seen of a tree beyond its scope, and has yet to pass on.
type outlook struct {
	relisted []*record
	changes  []graph.Key
	surveyed bool // the records list every file of the tree's homes

	mutex   sync.Mutex
	onDisk  func() nameSet      // the files in the homes, from a walk
	walked  bool                // onDisk has been called
	looked  map[string]*content // by path; that of an ignored folder ends in a slash
	garbled map[string]garbling
}

// absent stands for the digest of a file that is not there.
const absent = 1

// planOptions lets the jobs of some files reach the rest.
func (t *tree) planOptions(isNamed func(name string) bool) repo.Options {
	t.looked, t.surveyed = map[string]*content{}, t.surveyed || t.scanned["."]
	t.onDisk = sync.OnceValue(func() nameSet {
		t.walked = true
		return t.survey()
	})
	return repo.Options{
		ValuesOf: func(name string) *repo.Values { return &t.zoneOf(name).values },
		Named:    isNamed, Has: t.has, List: t.listing, ListIgnored: t.listIgnored,
		Load: func(name string) (string, bool) { return t.look(name, false) },
		Head: func(name string) (string, bool) { return t.look(name, true) },
	}
}

func (t *tree) survey() nameSet {
	files := slices.Collect(maps.Values(t.inMemory))
	if t.root != "" {
		files = walk(t.root, t.homes).files
	}
	names := make(nameSet, len(files))
	for _, file := range files {
		if file.skip == "" {
			names[file.Path] = true
		}
	}
	return names
}

// lists reports whether jobs can find a record's file. An upload stands alone.
func (t *tree) lists(r *record) bool {
	_, sent := t.inMemory[r.Path]
	return r.has(listed) && (t.root != "" || sent)
}

func (t *tree) has(name string) bool {
	if r := t.records[name]; r != nil && t.lists(r) || t.surveyed || t.scanned.covers(name) {
		return r != nil && t.lists(r)
	}
	return (t.root == "" || exists(absolute(t.root, name))) && t.onDisk()[name]
}

func (t *tree) listing() (names []string) {
	for name, r := range t.records {
		if t.lists(r) {
			names = append(names, plainName(name))
		}
	}
	if !t.surveyed {
		for name := range t.onDisk() {
			names = append(names, plainName(name))
		}
	}
	return names
}

func (t *tree) listIgnored(folder string) []string {
	names, digest := t.filesBelow(folder)
	t.note(folder+"/", &content{digest: digest})
	return names
}

func (t *tree) filesBelow(folder string) (names []string, digest uint64) {
	for name := range t.inMemory {
		if setOf(folder).covers(name) {
			names = append(names, name)
		}
	}
	if t.root != "" && filepath.IsLocal(folder) && isDir(absolute(t.root, folder)) {
		for _, file := range walk(t.root, []string{folder}).files {
			if file.skip == "" {
				names = append(names, file.Path)
			}
		}
	}
	slices.Sort(names)
	return names, xxhash.Sum64String(strings.Join(names, "\x00"))
}

func (t *tree) look(name string, onlyHead bool) (string, bool) {
	if !filepath.IsLocal(name) || path.Clean(name) != name {
		return "", false
	}
	if r := t.recordCalled(name); r != nil && r.has(listed) {
		name = r.Path
	}
	c := t.peek(name, onlyHead)
	text := c.text
	c.text = ""
	t.noteGarbling(name, text, c.badLine)
	t.note(name, c)
	return text, c.err == nil
}

func (t *tree) peek(name string, onlyHead bool) *content {
	file := t.file(name)
	if t.root != "" && !isReadable(absolute(t.root, name)) { // a pipe would never end
		file = brokenFile(name, fs.ErrNotExist)
	}
	c := t.zoneOf(name).reader.load(file, onlyHead)
	if c.err != nil {
		c.digest = absent
	}
	return c
}

func (t *tree) note(name string, c *content) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.looked[name] = c
}

// takeOutlook records what a plan has looked at.
func (t *tree) takeOutlook() {
	if t.walked {
		t.takeSurvey(t.onDisk())
	}
	for name, c := range t.looked {
		switch r := t.record(name); {
		case !r.isOwn():
			t.redigest(r, c.digest)
		case r.content == nil && r.Digest != c.digest && r.isAtHand():
			c, _ = t.fetch(r)
			t.renew(r, c)
		}
	}
	t.announce()
	t.walked, t.looked = false, nil
}

func (t *tree) takeSurvey(found nameSet) {
	for name, r := range t.records {
		if r.has(listed) && !r.has(ingested) && !found[name] {
			t.drop(r)
		}
	}
	for name := range found {
		if r := t.record(name); !r.has(ingested) {
			r.gone = false
			t.relist(r, true)
		}
	}
	t.surveyed = true
}

func (t *tree) redigest(r *record, digest uint64) {
	if r.Digest != digest || r.gone {
		if r.Digest != 0 {
			t.edited(r.Path)
		}
		if r.gone && !r.dirty {
			r.gone, r.memo = false, memo{}
		}
		r.Digest, r.unsaved = digest, true
	}
}

// lookAgain checks the files that jobs have only looked at. Unless all changes were reported, there may be new ones.
func (t *tree) lookAgain(mayHaveMissed bool) {
	if t.root == "" {
		return
	}
	t.surveyed = t.scanned["."] || !mayHaveMissed && t.isWhole()
	sawOthers := false
	for name, r := range t.records {
		sawOthers = sawOthers || r.has(listed) && !r.has(ingested)
		if r.isOwn() || r.Digest == 0 || r.gone {
			continue
		}
		if folder, ok := strings.CutSuffix(name, "/"); ok {
			_, digest := t.filesBelow(folder)
			t.redigest(r, digest)
		} else {
			t.redigest(r, t.peek(name, true).digest)
		}
	}
	if !t.surveyed && (sawOthers || !t.Whole && t.anyBrowses()) {
		t.takeSurvey(t.survey())
	}
}

// anyBrowses reports whether a job has called a file, or looked for one in vain.
func (t *tree) anyBrowses() bool {
	for _, r := range t.records {
		if r.has(browses) {
			return true
		}
	}
	return false
}
