package review

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
)

// editedSince tells whether the text behind a gap is behind no gap of the old version. What could not be traced can
// still be compared, and moving or indenting it is no edit.
func editedSince(old, now *version) func(gap graph.Gap) bool {
	before := sync.OnceValue(func() map[uint64]bool {
		digests := map[uint64]bool{}
		for _, job := range old.jobs {
			for _, gap := range job.Gaps {
				if gap.File = cmp.Or(gap.File, job.File); gap.HidesStatements() {
					digests[old.digest(gap)] = true
				}
			}
		}
		return digests
	})
	return func(gap graph.Gap) bool {
		if earlier := old.source(gap.File).text; earlier != "" && earlier == now.source(gap.File).text {
			return false
		}
		return !before()[now.digest(gap)]
	}
}

// A source is a file, with the lines on which the statements that were understood start and end.
type source struct {
	text   string
	lines  []string
	traced [][2]int // sorted
}

func (v *version) source(file string) *source {
	if v.sources == nil {
		v.sources = map[string]*source{}
		for _, job := range v.jobs {
			for _, s := range job.Statements {
				if v.sources[s.File] == nil {
					v.sources[s.File] = &source{}
				}
				v.sources[s.File].traced = append(v.sources[s.File].traced, [2]int{s.Line, s.Line + strings.Count(s.Text, "\n")})
			}
		}
	}
	s := cmp.Or(v.sources[file], &source{})
	if v.sources[file] = s; s.lines == nil {
		s.text = v.text(file)
		s.lines = strings.Split(s.text, "\n")
		slices.SortFunc(s.traced, func(a, b [2]int) int { return a[0] - b[0] })
	}
	return s
}

// digest hashes, without spacing, the statement that a gap is in, or else all between the two around it.
func (v *version) digest(gap graph.Gap) uint64 {
	s := v.source(gap.File)
	first, last := 1, len(s.lines)
	next, _ := slices.BinarySearchFunc(s.traced, gap.Line+1, func(span [2]int, line int) int { return span[0] - line })
	if next < len(s.traced) {
		last = s.traced[next][0] - 1
	}
	if next > 0 {
		if span := s.traced[next-1]; span[1] >= gap.Line {
			first, last = span[0], span[1]
		} else {
			first = span[1] + 1
		}
	}
	if len(s.traced) == 0 && gap.Line > 0 && len(gap.Mentions) == 0 { // a command that runs what cannot be seen
		first, last = gap.Line, gap.Line
	}
	digest := xxhash.New()
	for _, line := range s.lines[min(max(first, 1), len(s.lines))-1 : max(min(last, len(s.lines)), min(first, len(s.lines)))] {
		if !strings.HasPrefix(strings.TrimSpace(line), "--") {
			for word := range strings.FieldsSeq(line) {
				_, _ = digest.WriteString(word) // never fails
			}
		}
	}
	return digest.Sum64()
}

// text is empty for a file that cannot be read.
func (v *version) text(name string) string {
	file, ok := v.find(name)
	if !ok {
		return ""
	}
	content, err := file.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	text, _ := io.ReadAll(content)
	return string(text)
}
