package builtin

import (
	"io/fs"
	"strings"
	"testing"
)

func TestListsAreSortedAndInLowerCase(t *testing.T) {
	files, _ := fs.Glob(lists, "names/*")
	for _, file := range files {
		list, _ := lists.ReadFile(file)
		previous := ""
		for name := range strings.FieldsSeq(string(list)) {
			if name <= previous || name != strings.ToLower(name) {
				t.Errorf("%s: %s after %s", file, name, previous)
			}
			previous = name
		}
	}
}
