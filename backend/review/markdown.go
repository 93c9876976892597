package review

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// GitHub takes a comment of 65,536 characters at most.
const (
	maxMarkdownBytes = 60_000
	shownBreaks      = 50
	shownPerTable    = 40
)

// Markdown writes a report for a pull request.
func Markdown(w io.Writer, r *diff.Report) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n", headline(r))
	for _, section := range slices.Backward(sectionsOf(r)) {
		fmt.Fprintf(&out, "\n### %s\n\n", section.title)
		list(&out, section.items, min(section.shown, shownBreaks), func(item finding) string { return code(item.where) + ": " + prose(item.message) })
	}
	if len(r.Tables) > 0 {
		out.WriteString("\n### Changes\n\n```mermaid\n")
		if err := picture(r).Mermaid(&out); err != nil {
			return err
		}
		out.WriteString("```\n\nRed breaks, yellow changed, green is new, grey is gone; the rest lies downstream.\n")
	}
	owners := ownersSection(r)
	for i, t := range r.Tables {
		section := tableSection(t)
		if out.Len()+len(section)+len(owners) > maxMarkdownBytes {
			fmt.Fprintf(&out, "\n%s more changed; `--format json` lists them all.\n", report.Count(len(r.Tables)-i, "table"))
			break
		}
		out.WriteString(section)
	}
	_, err := io.WriteString(w, out.String()+owners)
	return err
}

func tableSection(t diff.Table) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n#### %s %s\n\n", code(t.Name), status(t))
	verbs := map[string]string{"+": "Added: ", "-": "Removed: ", "~": "Changed: "}
	list(&out, linesOf(t), shownPerTable, func(l line) string {
		text := verbs[l.mark] + prose(l.text) + " (" + code(where(l.place)) + ")"
		if l.old != "" {
			text += "\n  - was " + code(l.old) + "\n  - now " + code(l.new)
		}
		return text
	})
	if len(t.Downstream) > 0 {
		fmt.Fprintf(&out, "\n<details><summary>%s downstream, nearest first</summary>\n\n", report.Count(len(t.Downstream), "table"))
		list(&out, t.Downstream, shownPerTable, func(d diff.Reached) string {
			return fmt.Sprintf("%s, %s away: %s", code(d.Table), report.Count(d.Distance, "step"), prose(affected(d)))
		})
		out.WriteString("\n</details>\n")
	}
	return out.String()
}

func list[T any](out *strings.Builder, items []T, shown int, text func(item T) string) {
	for _, item := range items[:min(len(items), shown)] {
		fmt.Fprintf(out, "- %s\n", text(item))
	}
	if more := len(items) - shown; more > 0 {
		fmt.Fprintf(out, "- and %d more\n", more)
	}
}

// code sets text in more backticks than it has in a row.
func code(text string) string {
	text = report.Clean(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// prose sets as code each word that Markdown, or a site's links and mentions, could act on. Those are mostly names.
func prose(text string) string {
	words := strings.Fields(report.Clean(text))
	for i, word := range words {
		name := strings.TrimRight(word, ",.:;")
		if strings.ContainsAny(name, "\\`*_[]<>&#@!|~$:.") {
			words[i] = code(name) + word[len(name):]
		}
	}
	return strings.Join(words, " ")
}
