// Package report prints results: as text for people, and as JSON for programs.
package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// A style is the parameter of a terminal's colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// A span is text in one style.
type span struct {
	style style
	text  string
}

// A page writes text for people. All text passes through Clean, so no printer can forget to.
type page struct {
	out    *bufio.Writer
	colour bool
}

func newPage(w io.Writer) *page {
	return &page{bufio.NewWriter(w), IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether w is a terminal that understands cursor and colour sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// line writes spans and ends the line. A failed write shows when the page is flushed.
func (p *page) line(spans ...span) {
	for _, s := range spans {
		text := Clean(s.text)
		if p.colour && s.style != plain && text != "" {
			text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
		}
		_, _ = p.out.WriteString(text)
	}
	_ = p.out.WriteByte('\n')
}

// widestCell keeps one long name from pushing a whole column off the screen.
const widestCell = 60

// table writes rows with their cells lined up.
func (p *page) table(indent string, rows [][]span) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if w := width(cell.text); w <= widestCell {
				widths[i] = max(widths[i], w)
			}
		}
	}
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].text == "" {
			row = row[:len(row)-1]
		}
		spans := []span{{plain, indent}}
		for i, cell := range row {
			spans = append(spans, cell)
			if i < len(row)-1 && (widths[i] > 0 || cell.text != "") {
				spans = append(spans, span{plain, strings.Repeat(" ", max(widths[i]-width(cell.text), 0)+2)})
			}
		}
		p.line(spans...)
	}
}

func (p *page) flush() error { return p.out.Flush() }

func width(text string) int { return runewidth.StringWidth(Clean(text)) }

// excerpt puts SQL or a comment on one short line.
func excerpt(text string) string {
	return runewidth.Truncate(strings.Join(strings.Fields(text), " "), 72, "…")
}

// Clean spells out the characters that a terminal would obey instead of showing.
func Clean(text string) string {
	if !strings.ContainsFunc(text, isControl) && utf8.ValidString(text) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if isControl(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Count gives a number with its noun: "1 table", "1,204 tables".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

const namesShown = 3

// some lists the first few names, and counts the rest of total.
func some(names []string, total int) string {
	shown := names[:min(len(names), namesShown)]
	list := strings.Join(shown, ", ")
	if total > len(shown) {
		list += " and " + number(total-len(shown)) + " more"
	}
	return list
}
