package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const (
	dateText = "${date}" // every date that a command gives
	restText = "${@}"    // any number of unknown arguments
)

// A value is a string in which each unknown part is written ${name}.
type value struct {
	text  string
	marks []mark
	// id is zero for a known value. Unknown values with the same id are sure to be equal.
	id       uint64
	whole    bool // nothing of it is known
	nameless bool // it takes the name of the variable that it is assigned to
}

// A mark says where the text from an offset on was written.
type mark struct {
	offset int
	resolve.Origin
}

func literal(text string) value { return value{text: text} }

func number(n int) value { return value{text: strconv.Itoa(n)} }

// unknown is the value of a variable that nothing has set.
func unknown(name string) value {
	return value{text: "${" + name + "}", id: xxhash.Sum64String(name) | 1, whole: true}
}

// received is a value that another file passed, and so has only its text to show what is unknown.
func received(text string) value {
	if !strings.Contains(text, "${") {
		return literal(text)
	}
	v := unknown(text)
	v.text, v.whole = text, strings.HasPrefix(text, "${") && strings.IndexByte(text, '}') == len(text)-1
	return v
}

func (v value) known() bool { return v.id == 0 }

func (v value) isDate() bool {
	return strings.Contains(v.text, dateText) && strings.Trim(strings.ReplaceAll(v.text, dateText, ""), "0123456789-/_:. ") == ""
}

func (v value) integer() (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(v.text))
	return n, err == nil
}

// slice keeps the marks of the part that it cuts out.
func (v value) slice(from, to int) value {
	if from == 0 && to == len(v.text) {
		return v
	}
	part := v.rewritten(v.text[from:to])
	part.marks = nil
	if origin, ok := v.originAt(from); ok {
		part.marks = append(part.marks, mark{Origin: origin})
	}
	for _, m := range v.marks[v.marksUpTo(from):v.marksUpTo(max(from, to-1))] {
		part.marks = append(part.marks, mark{m.offset - from, m.Origin})
	}
	return part
}

// rewritten is the value after an edit that keeps its lines.
func (v value) rewritten(text string) value {
	if text == v.text {
		return v
	}
	edited := literal(text)
	if !v.known() {
		if edited = received(text); !edited.known() {
			edited.id ^= v.id << 1
		}
	}
	if len(v.marks) > 0 {
		edited.marks = []mark{{Origin: v.marks[0].Origin}}
	}
	return edited
}

func (v value) marksUpTo(offset int) int {
	n, _ := slices.BinarySearchFunc(v.marks, offset+1, func(m mark, offset int) int { return m.offset - offset })
	return n
}

func (v value) originAt(offset int) (resolve.Origin, bool) {
	n := v.marksUpTo(offset)
	if n == 0 {
		return resolve.Origin{}, false
	}
	last := v.marks[n-1]
	last.Line += strings.Count(v.text[last.offset:offset], "\n")
	return last.Origin, true
}

// lines gives where each line of the text was written. The first has no File if that is not known.
func (v value) lines() []resolve.Origin {
	var origins []resolve.Origin
	var at resolve.Origin
	marks, offset := v.marks, 0
	for line := range strings.Lines(v.text) {
		start := offset + len(line) - len(strings.TrimLeft(line, " \t"))
		for ; len(marks) > 0 && marks[0].offset <= start; marks = marks[1:] {
			at = marks[0].Origin
			if marks[0].offset < offset {
				at.Line++
			}
		}
		origins = append(origins, at)
		if offset += len(line); len(marks) == 0 || marks[0].offset >= offset {
			at.Line++
		}
	}
	return origins
}

// A joiner concatenates values.
type joiner struct {
	text   strings.Builder
	result value
	parts  int
}

func (j *joiner) add(v value) {
	if v.text == "" {
		return
	}
	if j.parts++; j.parts == 1 {
		j.result = v
		j.result.marks = slices.Clip(v.marks)
		return
	}
	if j.parts == 2 {
		j.text.WriteString(j.result.text)
	}
	for _, m := range v.marks {
		j.result.marks = append(j.result.marks, mark{m.offset + j.text.Len(), m.Origin})
	}
	j.text.WriteString(v.text)
	j.result.text, j.result.whole, j.result.nameless = j.text.String(), false, false
	if !v.known() {
		j.result.id = (j.result.id*31 + v.id) | 1
	}
}

func concat(values ...value) value {
	var j joiner
	for _, v := range values {
		j.add(v)
	}
	return j.result
}

func joinWith(values []value, separator string) value {
	var j joiner
	for i, v := range values {
		if i > 0 {
			j.add(literal(separator))
		}
		j.add(v)
	}
	return j.result
}

func texts(values []value) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = oneDate(v.text)
	}
	return all
}

var (
	datePieces  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{date\}(?:[-_]?\$\{date\})+`) })
	literalDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:19|20)\d\d[-/]?(?:0[1-9]|1[0-2])[-/]?(?:[0-2]\d|3[01])$`)
	})
)

// oneDate writes a date that was put together from a year, a month and a day as one.
func oneDate(text string) string {
	if strings.Count(text, dateText) < 2 {
		return text
	}
	return datePieces().ReplaceAllLiteralString(text, dateText)
}
