package ingest

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// uploads is the source of files that come from no folder.
const uploads = "uploads"

// A tree is the part of one source that a run reads.
type tree struct {
	source string
	root   string   // where names start; empty for files that come from no folder
	scope  []string // the files and folders asked for; "." is all of root
	homes  []string // the folders in which jobs may call files

	inMemory   map[string]File // all files, when there is no root
	files      []File
	beyond     nameSet         // those of the files that lie outside the scope
	heads      []store.JobHead // the stored jobs that run a file in the scope, if that is not the whole source
	contents   []content
	jobs       []*resolve.Job
	unreadable []string
	refused    error       // its only file could not be read
	lookedOut  atomic.Bool // a job depends on files that the digest does not cover
}

// treeOver makes one tree of places, rooted in the folder that holds all their homes.
func treeOver(places []place) *tree {
	t := &tree{root: places[0].home}
	for _, p := range places {
		for !holds(t.root, p.home) && t.root != filepath.Dir(t.root) {
			t.root = filepath.Dir(t.root)
		}
	}
	for _, p := range places {
		t.scope = append(t.scope, relative(t.root, p.at))
		if home := relative(t.root, p.home); !setOf(t.homes...).covers(home) {
			t.homes = append(t.homes, home)
		}
	}
	t.source = sourceName(t.root)
	return t
}

func treeOf(files []File, in Input, opts *Options) *tree {
	return &tree{source: cmp.Or(opts.Source, uploads), scope: []string{cmp.Or(in.under, ".")}, files: files}
}

func sourceName(root string) string {
	if root == filepath.Dir(root) {
		return "root"
	}
	return filepath.Base(root)
}

func (t *tree) isWhole() bool { return slices.Contains(t.scope, ".") }

func (t *tree) list(summary *Summary) {
	if t.root != "" {
		t.files = walk(t.root, t.scope, summary.skip).files
		return
	}
	t.files = slices.DeleteFunc(t.files, func(file File) bool {
		return !file.named && slices.ContainsFunc(strings.Split(file.Path, "/"), isToolData)
	})
	t.inMemory = make(map[string]File, len(t.files))
	for _, file := range t.files {
		t.inMemory[file.Path] = file
	}
	scope := setOf(t.scope...)
	t.files = slices.DeleteFunc(t.files, func(file File) bool { return !scope.covers(file.Path) })
}

// read reads the files. Records on disk are only digested, when a digest is wanted, until plan needs them.
func (t *tree) read(ctx context.Context, r *reader, digesting bool) error {
	t.contents = make([]content, len(t.files))
	err := parallel.Until(ctx, len(t.files), func(i int) { t.contents[i] = r.read(t.files[i], digesting && t.root != "") })
	return cmp.Or(err, r.overLimit())
}

// digest covers all that the lineage of the files depends on, short of what other sources declare.
func (t *tree) digest(opts *Options) string {
	digest := xxhash.New()
	fmt.Fprintf(digest, "%q %q %q %q", opts.Version, opts.settings(), opts.Source, t.scope)
	var line []byte
	for i := range t.contents {
		if c := &t.contents[i]; c.skipped != Binary {
			line = binary.LittleEndian.AppendUint64(append(line[:0], c.Path...), c.digest)
			_, _ = digest.Write(line)
		}
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}
