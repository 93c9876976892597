package repo

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// A tree finds the files of a source by the paths that they have on a server.
type tree struct {
	opts   *Options
	given  func() map[string]string
	paths  func() []string // sorted
	index  func() pathIndex
	loaded sync.Map // path -> text
}

// A view is a tree that notes what is looked for in it.
type view struct {
	*tree
	asks *[]graph.Key
}

func (v view) ask(key graph.Key) {
	if n := len(*v.asks); n == 0 || (*v.asks)[n-1] != key {
		*v.asks = append(*v.asks, key)
	}
}

type pathIndex struct {
	byBase  map[string][]string // sorted
	folders map[string][]string // the names of the files directly in each
	nested  map[[2]string]bool  // the name of each folder that is in another, after that one's
}

func newTree(files []parsers.File, opts *Options) *tree {
	t := &tree{opts: opts}
	t.given = sync.OnceValue(func() map[string]string {
		texts := make(map[string]string, len(files))
		for _, file := range files {
			texts[file.Path] = file.Text
		}
		return texts
	})
	t.paths = sync.OnceValue(func() []string {
		var paths []string
		if opts.List != nil {
			paths = slices.Clone(opts.List())
		}
		for _, file := range files {
			paths = append(paths, file.Path)
		}
		return sortedWithout(paths, "")
	})
	t.index = sync.OnceValue(func() pathIndex {
		index := pathIndex{byBase: map[string][]string{}, folders: map[string][]string{}, nested: map[[2]string]bool{}}
		for _, file := range t.paths() {
			folder, base := path.Dir(file), path.Base(file)
			index.byBase[base] = append(index.byBase[base], file)
			index.folders[folder] = append(index.folders[folder], base)
		}
		for folder := range index.folders {
			segments := strings.Split(folder, "/")
			for i := 1; i < len(segments); i++ {
				index.nested[[2]string(segments[i-1:])] = true
			}
		}
		return index
	})
	return t
}

// has reports whether the source lists a file. What depends on the answer must be known to Governs.
func (t *tree) has(name string) bool {
	if t.opts.Has != nil {
		return t.opts.Has(name)
	}
	_, given := t.given()[name]
	return given
}

// below lists the files below a folder.
func (v view) below(folder string) []string {
	folder = path.Clean(folder)
	v.ask(belowKey(folder))
	paths := v.paths()
	if folder != "." {
		start, _ := slices.BinarySearch(paths, folder+"/")
		end, _ := slices.BinarySearch(paths, folder+"0") // the byte after the slash
		paths = paths[start:end]
	}
	if len(paths) == 0 && v.opts.ListIgnored != nil {
		return v.opts.ListIgnored(folder)
	}
	return slices.Clone(paths)
}

func (v view) typed(extensions []string) (names []string) {
	for _, extension := range extensions {
		v.ask(typeKey(extension))
	}
	for _, name := range v.paths() {
		if slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
			names = append(names, name)
		}
	}
	return names
}

const headBytes = 64 << 10

func (v view) head(name string) (file parsers.File, ok bool) {
	if _, given := v.given()[name]; given || v.opts.Head == nil {
		file, ok = v.at(name)
	} else {
		v.ask(contentKey(name))
		file.Text, ok = v.opts.Head(name)
	}
	return withLineFeeds(parsers.File{Path: name, Text: file.Text[:min(len(file.Text), headBytes)]}), ok
}

// at gives the file at an exact path from the root.
func (v view) at(name string) (parsers.File, bool) {
	v.ask(contentKey(name))
	text, ok := v.given()[name]
	if !ok && v.opts.Load != nil {
		if known, seen := v.loaded.Load(name); seen {
			text, ok = known.(string)
		} else if text, ok = v.opts.Load(name); ok {
			v.loaded.Store(name, text)
		}
	}
	return withLineFeeds(parsers.File{Path: name, Text: text}), ok
}

// withLineFeeds mends a file whose lines all end in a bare CR.
func withLineFeeds(file parsers.File) parsers.File {
	if !strings.Contains(file.Text, "\n") {
		file.Text = strings.ReplaceAll(file.Text, "\r", "\n")
	}
	return file
}

func (v view) find(wanted, from string) (parsers.File, bool) {
	wanted = cleanPath(wanted)
	v.ask(nameKey(path.Base(wanted)))
	candidates := v.index().byBase[path.Base(wanted)]
	if exact := exactPath(wanted, from); slices.Contains(candidates, exact) {
		return v.at(exact)
	}
	best := v.bestMatches(candidates, wanted, from)
	if len(best) == 0 {
		return parsers.File{}, false
	}
	file, ok := v.at(best[0])
	for _, rival := range best[1:] {
		if other, _ := v.at(rival); other.Text != file.Text {
			return parsers.File{}, false
		}
	}
	return file, ok
}

// glob matches a pattern in the last segment only. Its folder is found as a file would be.
func (v view) glob(pattern, from string) []string {
	pattern = cleanPath(pattern)
	wanted, base := path.Dir(pattern), path.Base(pattern)
	matches := func(name string) bool { ok, _ := path.Match(base, name); return ok }
	folders := v.index().folders
	folder := exactPath(wanted, from)
	v.ask(entriesKey(folder))
	v.ask(entriesKey(wanted))
	if folders[folder] == nil && !strings.HasPrefix(wanted, shell.Root) {
		var candidates []string
		for candidate, names := range folders {
			if path.Base(candidate) == path.Base(wanted) && slices.ContainsFunc(names, matches) {
				candidates = append(candidates, candidate)
			}
		}
		best := v.bestMatches(candidates, wanted, from)
		if len(best) != 1 {
			return nil
		}
		folder = best[0]
	}
	var found []string
	for _, name := range folders[folder] {
		if matches(name) {
			found = append(found, name)
		}
	}
	return found
}

// bestMatches keeps the candidates with the longest suffix in common with wanted, and of those the nearest to from.
func (v view) bestMatches(candidates []string, wanted, from string) (best []string) {
	var top [4]int
	for _, candidate := range candidates {
		matched, rest, wantedRest := commonSuffix(candidate, wanted)
		if matched < top[0] {
			continue
		}
		if rest != "" && wantedRest != "" {
			v.ask(foldersKey)
		}
		// The path leads to a folder that is here, and that one lacks the file: its sibling's is another file.
		if sibling := path.Join(path.Dir(rest), path.Base(wantedRest)); rest != "" && wantedRest != "" &&
			path.Base(wantedRest) != ".." && v.index().folders[sibling] != nil {
			continue
		}
		// A name that repeats, such as run.sh, is no match by itself for a path that leads to another part of the source.
		if rest != "" && len(candidates) > 1 && v.leadsInside(wantedRest) {
			continue
		}
		shared, below := nearness(candidate, from)
		rank := [4]int{matched, 1, shared, -below}
		if candidate == from {
			rank[1] = 0
		}
		if rest == "" && matched > 1 {
			rank[1]++ // its whole path is in the one wanted
		}
		switch order := slices.Compare(rank[:], top[:]); {
		case order > 0:
			top, best = rank, append(best[:0], candidate)
		case order == 0:
			best = append(best, candidate)
		}
	}
	return best
}

// leadsInside reports whether two folders of a path, one in the other, are in the source too.
func (v view) leadsInside(folder string) bool {
	outer := ""
	for inner := range strings.SplitSeq(folder, "/") {
		if v.index().nested[[2]string{outer, inner}] {
			return true
		}
		outer = inner
	}
	return false
}

// commonSuffix counts the segments that two paths end in alike, and gives what is left of each.
func commonSuffix(a, b string) (segments int, restA, restB string) {
	for a != "" && b != "" {
		i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
		if a[i+1:] != b[j+1:] {
			break
		}
		a, b = a[:max(i, 0)], b[:max(j, 0)]
		segments++
	}
	return segments, a, b
}

// nearness counts the folders that a file shares with from, and those that it lies below them.
func nearness(file, from string) (shared, below int) {
	for {
		a, restA, okA := strings.Cut(file, "/")
		b, restB, okB := strings.Cut(from, "/")
		if !okA || !okB || a != b {
			return shared, strings.Count(file, "/")
		}
		file, from, shared = restA, restB, shared+1
	}
}

// exactPath is where a path leads if it starts at the caller's folder or at the source's root.
func exactPath(wanted, from string) string {
	if rest, ok := strings.CutPrefix(wanted, shell.Root); ok {
		return path.Join(".", rest)
	}
	if path.IsAbs(wanted) {
		return ""
	}
	return path.Join(path.Dir(from), wanted)
}

func cleanPath(name string) string {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = "/" + rest
	}
	return path.Clean(cmp.Or(name, "."))
}
