package repo

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

// What a job may look for in its source, as keys.
var (
	foldersKey = graph.KeyOf("folders", "") // which folders hold files
	rowsKey    = graph.KeyOf("rows", "")    // the jobs of parameter rows
)

func contentKey(name string) graph.Key   { return graph.KeyOf("content", name) }
func nameKey(base string) graph.Key      { return graph.KeyOf("name", base) }
func entriesKey(folder string) graph.Key { return graph.KeyOf("entries", path.Base(folder)) }
func typeKey(extension string) graph.Key { return graph.KeyOf("type", strings.ToLower(extension)) }
func belowKey(folder string) graph.Key   { return graph.KeyOf("below", folder) }

// Edited gives the key of what is not the same once a file has other content, or a folder that git ignores, named
// with a slash at its end, has other files.
func Edited(name string) graph.Key {
	if folder, ok := strings.CutSuffix(name, "/"); ok {
		return belowKey(folder)
	}
	return contentKey(name)
}

// CameOrWent gives the keys of what is not the same once a file has joined or left a source. It is alone if its
// folder has no other.
func CameOrWent(name string, alone bool) []graph.Key {
	keys := []graph.Key{contentKey(name), nameKey(path.Base(name)), entriesKey(path.Dir(name)), typeKey(path.Ext(name))}
	for folder := name; folder != "." && folder != "/"; {
		folder = path.Dir(folder)
		keys = append(keys, belowKey(folder))
	}
	if alone {
		keys = append(keys, foldersKey)
	}
	return keys
}

// Governs tells of a file that decides how others are read merely by being there. Their paths start with the prefix.
func Governs(name string) (prefix string, governs bool) {
	if stem, ok := strings.CutSuffix(name, specSuffix); ok {
		return stem, true
	}
	folder, base := path.Split(name)
	return folder, slices.ContainsFunc(formats, func(format *parsers.Format) bool { return format.Marker == base })
}

// bundle gives one key for many, so that each of a project's thousand files need not list the thousand that all need.
func (p *planner) bundle(keys []graph.Key) []graph.Key {
	const few = 16
	if len(keys) <= few {
		return keys
	}
	key := graph.KeyOf("bundle", fmt.Sprint(keys))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.bundles[key] = keys
	return []graph.Key{key}
}

// noteLookups keeps what the entry's drafts have looked for, hold of other files, and provide.
func (e *entry) noteLookups() {
	for _, d := range e.drafts {
		e.Asks, e.Browses = append(e.Asks, d.asks...), e.Browses || len(d.asks) > 0
		for _, name := range d.calls {
			e.Asks = append(e.Asks, contentKey(name))
		}
		for _, it := range d.items {
			if it.file != e.Path {
				e.Ties = append(e.Ties, contentKey(it.file))
			}
			if name := it.provides(); name != "" {
				e.Offers = append(e.Offers, graph.KeyOf("provided", name))
			} else if it.gap != nil && it.gap.Subject != "" {
				e.Asks = append(e.Asks, graph.KeyOf("provided", it.gap.Subject))
			}
		}
	}
	e.Asks, e.Offers, e.Ties = sortedKeys(e.Asks), sortedKeys(e.Offers), sortedKeys(e.Ties)
}

func sortedKeys(keys []graph.Key) []graph.Key {
	slices.Sort(keys)
	return slices.Compact(keys)
}
