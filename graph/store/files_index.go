package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/riverhead-lineage/riverhead/graph"
)

// FileParts picks some of the parts that a source's records are kept in.
type FileParts [fileBuckets]bool

// AllFileParts picks every one.
func AllFileParts() (all FileParts) {
	for i := range all {
		all[i] = true
	}
	return all
}

// Add picks the part that a path is in.
func (p *FileParts) Add(path string) { p[bucketOf(path)] = true }

func (s *store) FilesIn(ctx context.Context, source string, parts FileParts) ([]graph.File, error) {
	var names []string
	for bucket, picked := range parts {
		if picked {
			names = append(names, bucketPage(filePages, source, bucket), bucketPage(unreadPages, source, bucket))
		}
	}
	return read(ctx, s, func(snapshot Snapshot) ([]graph.File, error) { return itemsIn[graph.File](ctx, snapshot, names...) })
}

// The index of a source's files is spread over pages by the first byte of a key. Each is a sorted list of entries: the
// next bits of a key, and then a part.
const entrySize = 4

func keyPage(source string, number uint8) string {
	return fmt.Sprint(pagesOf(keyPages, source), number)
}

func entryOf(key graph.Key, bucket int) (page uint8, entry uint32) {
	return uint8(key >> 56), uint32(key>>24)/fileBuckets*fileBuckets + uint32(bucket)
}

func (s *store) PartsWith(ctx context.Context, source string, key graph.Key) (FileParts, error) {
	number, first := entryOf(key, 0)
	return read(ctx, s, func(snapshot Snapshot) (parts FileParts, err error) {
		err = eachPage(ctx, snapshot, []string{keyPage(source, number)}, func(_ Page, content []byte) error {
			count, entry := len(content)/entrySize, func(i int) uint32 { return binary.LittleEndian.Uint32(content[i*entrySize:]) }
			for i := sort.Search(count, func(i int) bool { return entry(i) >= first }); i < count && entry(i)-first < fileBuckets; i++ {
				parts[entry(i)-first] = true
			}
			return nil
		})
		return parts, err
	})
}

func (s *store) IndexFiles(ctx context.Context, source string, paths iter.Seq2[graph.Key, string], anew bool) error {
	added := map[uint8][]uint32{}
	for key, path := range paths {
		number, entry := entryOf(key, bucketOf(path))
		added[number] = append(added[number], entry)
	}
	return writeInParts(ctx, s.backend, slices.Sorted(maps.Keys(added)), func(snapshot Snapshot, numbers []uint8) (update Update, err error) {
		names, stored := make([]string, len(numbers)), map[string][]byte{}
		for i, number := range numbers {
			names[i] = keyPage(source, number)
		}
		err = eachPage(ctx, snapshot, names, func(page Page, content []byte) error { stored[page.Name] = content; return nil })
		for i, name := range names {
			entries := slices.Clone(added[numbers[i]])
			for entry := range slices.Chunk(stored[name], entrySize) {
				if !anew {
					entries = append(entries, binary.LittleEndian.Uint32(entry))
				}
			}
			slices.Sort(entries)
			content, _ := binary.Append(nil, binary.LittleEndian, slices.Compact(entries)) // numbers always encode
			if !slices.Equal(content, stored[name]) {
				update.Pages = append(update.Pages, rawPage(name, content))
			}
		}
		return update, err
	})
}
