package hivelog

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A File is a log, or one of the parts that a log was cut into.
type File struct {
	Path  string
	Start time.Time // as StartOf gives it
	Open  func() (io.ReadCloser, error)
}

// StartOf gives the time of the first entry in a file's first bytes.
func StartOf(head []byte) time.Time {
	for line := range bytes.Lines(head) {
		if at := timeOf(line); startsEntry(line) && !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

// ReadFiles reads the files of each folder in the order of their times. One that starts where another has ended goes
// on with its sessions and its running commands. It may call add from several goroutines.
func ReadFiles(files []File, add func(path string, jobs []*resolve.Job)) {
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Path, b.Path)) })
	var folders [][]File
	index := map[string]int{}
	for _, file := range files {
		i, known := index[path.Dir(file.Path)]
		if !known {
			i, folders = len(folders), append(folders, nil)
			index[path.Dir(file.Path)] = i
		}
		folders[i] = append(folders[i], file)
	}
	parallel.Each(len(folders), func(i int) {
		var servers []*reader
		for _, file := range folders[i] {
			r := continued(servers, file)
			if r == nil {
				r = newReader()
				servers = append(servers, r)
			} else {
				add(r.log.Path(), r.log.Jobs())
			}
			r.readFile(file)
		}
		for _, r := range servers {
			add(r.log.Path(), r.end())
		}
	})
}

// continued picks, of the logs that ended within a day before a file starts, the one whose name is most like its own.
func continued(servers []*reader, file File) (best *reader) {
	// Rotation adds a date or a count behind the name.
	likeness := func(r *reader) (n int) {
		name := strings.TrimRightFunc(r.log.Path(), func(c rune) bool { return !unicode.IsLetter(c) })
		for n < min(len(name), len(file.Path)) && name[n] == file.Path[n] {
			n++
		}
		return n
	}
	for _, r := range servers {
		const slack = time.Second // threads do not write in the order of their clocks
		if pause := file.Start.Sub(r.clock); file.Start.IsZero() || pause < -slack || pause > 24*time.Hour {
			continue
		}
		if best == nil || cmp.Or(likeness(r)-likeness(best), r.clock.Compare(best.clock)) > 0 {
			best = r
		}
	}
	return best
}

func (r *reader) readFile(file File) {
	content, err := file.Open()
	if err != nil {
		r.log = history.New(source, file.Path)
		r.log.Broken(1, "the file cannot be read: "+err.Error())
		return
	}
	defer content.Close()
	r.read(file.Path, content)
}
