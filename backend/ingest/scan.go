package ingest

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
)

// scan reads the files that a tree is asked for, and marks those that are not as recorded.
func (t *tree) scan(ctx context.Context, changed []string) error {
	files := t.list(changed)
	settingsFiles := t.settingsAbove(slices.Concat(t.scope, t.recordedSettings()))
	for name := range settingsFiles {
		if !t.scanned.covers(name) {
			files = append(files, t.file(name))
		}
	}
	for _, file := range files {
		if isSettings(file.Path) && file.skip == "" {
			settingsFiles[file.Path] = true
		}
	}
	t.keep()
	if err := t.settle(settingsFiles); err != nil {
		return err
	}
	if t.Indexed != t.zonesDigest() {
		t.loadAll()
	}
	contents := make([]*content, len(files))
	if err := parallel.Until(ctx, len(files), func(i int) { contents[i] = t.readChanged(files[i]) }); err != nil {
		return err
	}
	before := len(t.records)
	t.allKnown, t.files = t.isWhole(), len(files)
	for _, c := range contents {
		if c != nil {
			t.take(c)
		}
	}
	if before > 0 || t.partial {
		t.dropMissing(files)
		t.lookAgain()
		t.markOutdated()
	}
	t.announce()
	return t.intake.overLimit()
}

// list gives the files in the scope; if the paths that have changed are known, only those.
func (t *tree) list(changed []string) []File {
	t.inScope = setOf(t.scope...)
	if t.scanned = t.inScope; t.root == "" {
		return t.given
	}
	if part, ok := t.partAt(changed); ok {
		t.scanned = setOf(part...)
		return walkAsPart(t.root, part).files
	}
	files := walk(t.root, t.scope).files
	for i := range files {
		// The graph of a folder does not depend on which of its files were also named.
		files[i].named = files[i].named && !t.Whole
	}
	return files
}

// partAt gives the outermost of some paths on disk that lie in the scope, unless all of it has to be looked at.
func (t *tree) partAt(changed []string) (part []string, ok bool) {
	scope, taken := setOf(t.scope...), nameSet{}
	for _, at := range slices.Sorted(slices.Values(changed)) {
		name := relative(t.root, at)
		if !holds(t.root, at) || taken.covers(name) {
			continue
		}
		if slices.ContainsFunc(t.scope, setOf(name).covers) {
			return nil, false
		}
		if scope.covers(name) {
			part, taken[name] = append(part, name), true
		}
	}
	return part, changed != nil && t.stored && t.isTrusted()
}

func (t *tree) recordedSettings() (folders []string) {
	for _, r := range t.all {
		name := r.Path
		if isSettings(name) && r.has(ingested) {
			folders = append(folders, path.Dir(name))
		}
	}
	return folders
}

// readChanged gives nil for a file that is as recorded.
func (t *tree) readChanged(file File) *content {
	r, z := t.at(file.Path), t.zoneOf(file.Path)
	isCurrent := r != nil && r.has(ingested) && !r.has(outdated|unreadable) && !t.opts.Force && t.lasts()
	if file.skip != "" {
		if isCurrent && !r.has(listed) && r.skipped == file.skip {
			return nil
		}
		return &content{File: file, skipped: file.skip}
	}
	var known uint64
	if isCurrent && r.has(listed) && r.readWith == z.digest && r.has(named) == file.named {
		known = r.Digest
	}
	return z.reader.read(file, known, t.root != "" && t.store != nil)
}

// take notes that a file has a content that is new, or is to be read anew.
func (t *tree) take(c *content) {
	if c.piped && c.err == nil && t.store != nil { // each text needs a name of its own, or it would replace the one before
		c.Path = fmt.Sprintf("%s-%08x", c.Path, uint32(c.digest))
		t.inMemory[c.Path] = c.File
	}
	r := t.record(c.Path)
	t.relist(r, c.skip == "")
	t.edited(r.Path)
	r.content, r.gone = c, false
	r.marks |= ingested
	t.mark(r)
}

// drop notes that a file is no more.
func (t *tree) drop(r *record) {
	t.relist(r, false)
	t.edited(r.Path)
	r.gone = true
	t.mark(r)
}

// dropMissing drops the files that a scan did not find. Those in a folder that could not be read stay.
func (t *tree) dropMissing(found []File) {
	found = slices.DeleteFunc(found, func(file File) bool { return !t.scanned.covers(file.Path) })
	mayHideOthers := func(file File) bool { return !t.scanned[file.Path] || t.records[file.Path].Fate == "" }
	if t.root == "" && !t.sentWhole || len(found) == len(t.scanned) && !slices.ContainsFunc(found, mayHideOthers) {
		return
	}
	t.loadAll()
	count, kept := -len(found), nameSet{}
	for _, r := range t.all {
		if r.has(ingested) && t.scanned.covers(r.Path) {
			count++
		}
	}
	if count == 0 {
		return
	}
	broken := nameSet{}
	for _, file := range found {
		if c := t.records[file.Path].content; c != nil && c.err != nil {
			broken[file.Path] = true
		}
		kept[file.Path] = true
	}
	for _, r := range t.all {
		name := r.Path
		if r.has(ingested) && !kept[name] && t.scanned.covers(name) && !broken.covers(name) {
			t.drop(r)
		}
	}
}

// markOutdated marks the files, in the scope or not, that were read with other options or by another program.
func (t *tree) markOutdated() {
	for _, r := range t.all {
		name := r.Path
		if t.root != "" && r.isOwn() && (r.has(outdated) || r.readWith != 0 && r.readWith != t.zoneOf(name).digest) {
			t.mark(r)
		}
	}
}

// fetch reads a file that a round needs. It reports whether the file turned out to have changed.
func (t *tree) fetch(r *record) (c *content, changed bool) {
	file, z := t.file(r.Path), t.zoneOf(r.Path)
	file.named = r.has(named)
	c = z.reader.read(file, 0, true)
	return c, c.err != nil || c.digest != r.Digest || r.readWith != z.digest || r.has(outdated)
}
