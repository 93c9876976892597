package ingest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// relist notes whether jobs can find a file.
func (t *tree) relist(r *record, isListed bool) {
	if r.has(listed) != isListed {
		r.set(listed, isListed)
		r.unsaved, t.relisted = true, append(t.relisted, r)
	}
}

func (t *tree) edited(name string) {
	if t.stored || t.begun {
		t.changes = append(t.changes, repo.Edited(plainName(name)))
	}
}

// announce reaches the files that have looked for those that came, went or changed.
func (t *tree) announce() {
	if len(t.relisted) > 0 && (t.stored || t.begun) {
		t.announceListing()
	}
	for _, key := range sets.Sorted(t.changes) {
		t.touch(t.key(key), false)
	}
	t.changes, t.relisted = nil, nil
}

func (t *tree) announceListing() {
	t.loadAll()
	steady, prefixes := map[string]int{}, []string{} // by folder: the files that stayed
	for _, r := range t.all {
		name := r.Path
		if r.has(listed) {
			steady[name[:strings.LastIndexByte(name, '/')+1]]++
		}
	}
	for _, r := range t.relisted {
		if folder, _ := path.Split(r.Path); r.has(listed) {
			steady[folder]--
		}
	}
	for _, r := range t.relisted {
		folder, _ := path.Split(r.Path)
		t.changes = append(t.changes, repo.CameOrWent(plainName(r.Path), steady[folder] <= 0)...)
		if prefix, governs := repo.Governs(r.Path); governs {
			prefixes = append(prefixes, prefix)
		}
		if packed := t.records[r.Path+".gz"]; packed != nil && packed.isOwn() {
			t.reach(packed, true)
		}
	}
	if len(prefixes) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(t.records))
	for _, prefix := range prefixes {
		for at, _ := slices.BinarySearch(names, prefix); at < len(names) && strings.HasPrefix(names[at], prefix); at++ {
			if r := t.records[names[at]]; r.isOwn() {
				t.reach(r, false)
			}
		}
	}
}
