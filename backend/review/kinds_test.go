package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// In testdata, blank lines part the cases. A case is its name and findings, then a line for each file: "= name text"
// for both versions, "- name text" for the old one and "+ name text" for the new. The first case of a file has only the
// files that all the others start from.
func TestKindsOfChange(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		var common files
		for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			lines := strings.Split(block, "\n")
			name, want, _ := strings.Cut(lines[0], ": ")
			before, edits := files{}.with(common), files{}
			for _, line := range lines[1:] {
				file, content, _ := strings.Cut(line[2:], " ")
				content = strings.ReplaceAll(content, `\n`, "\n")
				switch line[0] {
				case '=':
					before[file] = content
				case '-':
					before[file], edits[file] = content, ""
				default:
					edits[file] = content
				}
			}
			if common == nil {
				common = before
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if got := findings(compare(t, before, before.with(edits))); got != want {
					t.Errorf("\n got %s\nwant %s", got, want)
				}
			})
		}
	}
}
