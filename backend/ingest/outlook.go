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
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Jobs may look at files that were never ingested: those outside the paths given, and those that git ignores. Each that
// was looked into gets a record with its digest, so that a run can tell whether it is still the same.

// An outlook is what a run has seen of a tree beyond its scope, and has yet to pass on.
type outlook struct {
	relisted  []*record
	changes   []graph.Key
	allKnown  bool           // every file of the tree's homes has a record
	strangers func() nameSet // the files in the homes that have none, from a walk
	walked    bool           // strangers has been called

	mutex   sync.Mutex
	looked  map[string]uint64 // digests, by path; that of an ignored folder ends in a slash
	garbled map[string]garbling
}

// strangersPath is that of a record which stands for all strangers. It offers the keys that they answer, and so holds
// none of their names.
const strangersPath = "/"

// absent stands for the digest of a file that is not there.
const absent = 1

// planOptions lets the jobs of some files reach the rest.
func (t *tree) planOptions(isNamed func(name string) bool) repo.Options {
	t.looked = map[string]uint64{}
	return repo.Options{
		ValuesOf: func(name string) *repo.Values { return &t.zoneOf(name).values },
		Named:    isNamed, Has: t.has, List: t.listing, ListIgnored: t.listIgnored,
		Load: func(name string) (string, bool) { return t.look(name, false) },
		Head: func(name string) (string, bool) { return t.look(name, true) },
	}
}

func (t *tree) findStrangers() nameSet {
	if t.allKnown {
		return nil
	}
	t.walked = true
	t.loadAll()
	files := slices.Collect(maps.Values(t.inMemory))
	if t.root != "" {
		files = walk(t.root, t.homes).files
	}
	names := nameSet{}
	for _, file := range files {
		if file.skip == "" && !t.lists(file.Path) {
			names[file.Path] = true
		}
	}
	return names
}

// lists reports whether a file has a record, and jobs can find it. An upload stands alone.
func (t *tree) lists(name string) bool {
	_, sent := t.inMemory[name]
	r := t.at(name)
	return r != nil && r.has(listed) && (t.root != "" || sent)
}

func (t *tree) has(name string) bool {
	if t.lists(name) || t.allKnown || t.scanned.covers(name) {
		return t.lists(name)
	}
	if !t.Whole { // else it counts once it is ingested
		t.look(name, true)
	}
	return (t.root == "" || exists(absolute(t.root, name))) && t.strangers()[name]
}

func (t *tree) listing() (names []string) {
	t.loadAll()
	for _, r := range t.all {
		name := r.Path
		if r.has(listed) && (t.root != "" || t.lists(name)) {
			names = append(names, plainName(name))
		}
	}
	for name := range t.strangers() {
		names = append(names, plainName(name))
	}
	return names
}

func (t *tree) listIgnored(folder string) []string {
	names, digest := t.filesBelow(folder)
	t.note(folder+"/", digest)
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
	t.noteGarbling(name, c.text, c.badLine)
	t.note(name, c.digest)
	return c.text, c.err == nil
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

func (t *tree) note(name string, digest uint64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.looked[name] = digest
}

// takeOutlook records what a plan has looked at.
func (t *tree) takeOutlook() {
	for name, digest := range t.looked {
		switch r := t.record(name); {
		case !r.isOwn():
			t.redigest(r, digest)
		case r.content == nil && r.Digest != digest && r.isAtHand():
			c, _ := t.fetch(r)
			t.take(c)
		}
	}
	t.announce()
}

func (t *tree) redigest(r *record, digest uint64) {
	if r.Digest == digest || r.gone {
		return
	}
	if r.Digest != 0 {
		t.edited(r.Path)
		if r.Digest == absent || digest == absent {
			t.relisted = append(t.relisted, r)
		}
	}
	r.Digest, r.unsaved = digest, true
}

// lookAgain checks the files that jobs have only looked at or for.
func (t *tree) lookAgain() {
	if t.root == "" {
		return
	}
	for _, r := range t.all {
		name := r.Path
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
	if t.records[strangersPath] != nil || !t.Whole && t.anyBrowses() {
		for _, offer := range t.recordStrangers() {
			t.touch(offer.Key, false)
		}
	}
}

// recordStrangers notes how the strangers answer what jobs ask for, and gives what has changed in that.
func (t *tree) recordStrangers() []resolve.Offer {
	digests := map[graph.Key]uint64{}
	for name := range t.strangers() {
		for _, key := range repo.CameOrWent(plainName(name), true) {
			digests[t.key(key)] += xxhash.Sum64String(name)
		}
	}
	var offers []resolve.Offer
	for key, digest := range digests {
		if t.isAsked(key) {
			offers = append(offers, resolve.Offer{Key: key, Digest: digest, Stored: true})
		}
	}
	slices.SortFunc(offers, compareOffers)
	r := t.record(strangersPath)
	changes := changedOffers(r.offers, offers)
	r.offers, r.gone, r.unsaved = offers, offers == nil, r.unsaved || changes != nil
	return changes
}

// anyBrowses reports whether a job has called a file, or looked for one in vain.
func (t *tree) anyBrowses() bool {
	t.loadWith(thatBrowse)
	for _, r := range t.all {
		if r.has(browses) {
			return true
		}
	}
	return false
}
