package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A String is text in which each unknown part is written ${name}, as the SQL parser expects it.
type String struct {
	Text  string
	Marks []Mark // by offset
	// ID is zero for a known string. Unknown strings with the same ID are sure to be equal.
	ID       uint64
	Whole    bool // nothing of it is known
	Nameless bool // it takes the name of the variable that it is assigned to
}

// An Origin is a line of a file.
type Origin struct {
	File string
	Line int
}

// A Mark says where the text from an offset on was written.
type Mark struct {
	Offset int
	Origin
}

// Literal is a known string from nowhere.
func Literal(text string) String { return String{Text: text} }

// Written is a known string that starts at a line.
func Written(text string, at Origin) String { return String{Text: text, Marks: []Mark{{Origin: at}}} }

// Number writes an integer.
func Number(n int) String { return String{Text: strconv.Itoa(n)} }

// Unknown is the value of a name that nothing has set. It equals every other of that name.
func Unknown(name string) String {
	return String{Text: "${" + name + "}", ID: xxhash.Sum64String(name) | 1, Whole: true}
}

// Received is a string that another file passed, and so has only its text to show what is unknown.
func Received(text string) String {
	if !strings.Contains(text, "${") {
		return Literal(text)
	}
	return String{
		Text: text, ID: xxhash.Sum64String(text) | 1,
		Whole: strings.HasPrefix(text, "${") && strings.IndexByte(text, '}') == len(text)-1,
	}
}

// Known reports whether all of the string is.
func (s String) Known() bool { return s.ID == 0 }

// Name is what a wholly unknown string is called.
func (s String) Name() string { return strings.Trim(s.Text, "${}") }

// Integer reads the string as a number.
func (s String) Integer() (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(s.Text))
	return n, err == nil
}

// Slice keeps the marks of the part that it cuts out.
func (s String) Slice(from, to int) String {
	if from == 0 && to == len(s.Text) {
		return s
	}
	part := s.Piece(from, to)
	if origin, ok := s.OriginAt(from); ok {
		part.Marks = append(part.Marks, Mark{Origin: origin})
	}
	for _, m := range s.Marks[s.marksUpTo(from):s.marksUpTo(max(from, to-1))] {
		part.Marks = append(part.Marks, Mark{m.Offset - from, m.Origin})
	}
	return part
}

// Piece is a slice without marks, which would cost a scan of the text before it.
func (s String) Piece(from, to int) String {
	s.Marks = nil
	return s.Rewritten(s.Text[from:to])
}

// Rewritten is the string after an edit that keeps its lines.
func (s String) Rewritten(text string) String {
	if text == s.Text {
		return s
	}
	edited := Literal(text)
	if !s.Known() {
		if edited = Received(text); !edited.Known() {
			edited.ID ^= s.ID << 1
		}
	}
	if len(s.Marks) > 0 {
		edited.Marks = []Mark{{Origin: s.Marks[0].Origin}}
	}
	return edited
}

// Converted applies a function to the known parts, and keeps the unknown ones.
func (s String) Converted(f func(string) string) String {
	if s.Known() {
		return s.Rewritten(f(s.Text))
	}
	var out strings.Builder
	for rest := s.Text; rest != ""; {
		before, after, found := strings.Cut(rest, "${")
		out.WriteString(f(before))
		name, after, _ := strings.Cut(after, "}")
		if rest = after; found {
			out.WriteString("${" + name + "}")
		}
	}
	return s.Rewritten(out.String())
}

// KnownEnds gives the text before the first unknown part and after the last.
func (s String) KnownEnds() (before, after string) {
	before, rest, _ := strings.Cut(s.Text, "${")
	return before, rest[strings.LastIndexByte(rest, '}')+1:]
}

func (s String) marksUpTo(offset int) int {
	n, _ := slices.BinarySearchFunc(s.Marks, offset+1, func(m Mark, offset int) int { return m.Offset - offset })
	return n
}

// OriginAt gives where the byte at an offset was written.
func (s String) OriginAt(offset int) (Origin, bool) {
	n := s.marksUpTo(offset)
	if n == 0 {
		return Origin{}, false
	}
	last := s.Marks[n-1]
	last.Line += strings.Count(s.Text[last.Offset:offset], "\n")
	return last.Origin, true
}

// Lines gives where each line of the text was written. The first has no File if that is not known.
func (s String) Lines() []Origin {
	origins := make([]Origin, 0, strings.Count(s.Text, "\n")+1)
	var at Origin
	marks, offset := s.Marks, 0
	for line := range strings.Lines(s.Text) {
		start := offset + len(line) - len(strings.TrimLeft(line, " \t"))
		for ; len(marks) > 0 && marks[0].Offset <= start; marks = marks[1:] {
			at = marks[0].Origin
			if marks[0].Offset < offset {
				at.Line++
			}
		}
		origins = append(origins, at)
		if offset += len(line); len(marks) == 0 || marks[0].Offset >= offset {
			at.Line++
		}
	}
	return origins
}

// A Joiner concatenates strings. It must not be copied once it is used.
type Joiner struct {
	Result String
	text   strings.Builder
	parts  int
}

// Add appends a string.
func (j *Joiner) Add(s String) {
	if s.Text == "" {
		return
	}
	if j.parts++; j.parts == 1 {
		j.Result = s
		j.Result.Marks = slices.Clip(s.Marks)
		return
	}
	if j.parts == 2 {
		j.text.WriteString(j.Result.Text)
	}
	for _, m := range s.Marks {
		j.Result.Marks = append(j.Result.Marks, Mark{m.Offset + j.text.Len(), m.Origin})
	}
	j.text.WriteString(s.Text)
	j.Result.Text, j.Result.Whole, j.Result.Nameless = j.text.String(), false, false
	if !s.Known() {
		j.Result.ID = (j.Result.ID*31 + s.ID) | 1
	}
}

// Concat puts strings end to end.
func Concat(parts ...String) String { return Join(parts, "") }

// Join puts a separator between strings.
func Join(parts []String, separator string) String {
	var j Joiner
	for i, part := range parts {
		if i > 0 {
			j.Add(Literal(separator))
		}
		j.Add(part)
	}
	return j.Result
}
