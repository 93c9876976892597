package kettle

import (
	"path"
	"regexp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// A fileSpec is one line of a step's list of files: a file, or a folder with regular expressions for the names in it.
type fileSpec struct{ name, mask, exclude string }

// fileSpecs reads a <file> element, where each name is followed by its own settings.
func (r *run) fileSpecs(s *step) []fileSpec {
	var specs []fileSpec
	for setting := s.find("file").firstChild(); setting != nil; setting = setting.next {
		switch text, last := r.vars.expand(setting.get("")), len(specs)-1; {
		case setting.tag == "name":
			specs = append(specs, fileSpec{name: text})
		case setting.tag == "filemask" && last >= 0:
			specs[last].mask = text
		case setting.tag == "exclude_filemask" && last >= 0:
			specs[last].exclude = text
		}
	}
	for file := range s.all("files/file") {
		specs = append(specs, fileSpec{r.vars.expand(file.get("name")), r.vars.expand(file.get("filemask")), r.vars.expand(file.get("exclude_filemask"))})
	}
	return specs
}

// wholeMatch matches as Java does, and gives the groups; nil if it does not, or if Go cannot read the expression.
func wholeMatch(expression string) func(text string) []string {
	compiled, err := regexp.Compile("^(?:" + expression + ")$")
	if err != nil {
		return func(string) []string { return nil }
	}
	return compiled.FindStringSubmatch
}

// listedJobFiles gives a row for each job file of the source that a step lists, as jobs do that run a whole folder.
// Other files are data, of which the server has others than the source.
func (r *run) listedJobFiles(s *step) []constantRow {
	browser, ok := r.job.(shell.Browser)
	if !ok || len(s.inputs) > 0 {
		return nil
	}
	var rows []constantRow
	for _, spec := range r.fileSpecs(s) {
		folder, included, excluded := cleanPath(spec.name), wholeMatch(spec.mask), wholeMatch(spec.exclude)
		names := browser.Glob(shell.Root+folder+"/*", r.file)
		if len(names) == 0 {
			names = browser.Glob(folder+"/*", r.file)
		}
		for _, name := range names {
			extension := strings.ToLower(path.Ext(name))
			if (isJobFile(name) || extension == ".sql") && (spec.mask == "" || included(name) != nil) && excluded(name) == nil {
				full := folder + "/" + name
				rows = append(rows, constantRow{"filename": full, "short_filename": name, "path": folder, "extension": extension[1:], "uri": full})
			}
		}
	}
	return rows
}

func (r *run) capturedValues(s *step) []constantRow {
	match := wholeMatch(r.vars.expand(s.get("script")))
	return mapRows(valuesInto(s), func(row constantRow) {
		text, known := row[strings.ToLower(s.get("matcher"))]
		groups := match(text)
		for i, name := range s.texts("fields/field/name") {
			if delete(row, strings.ToLower(name)); known && i+1 < len(groups) {
				row[strings.ToLower(name)] = groups[i+1]
			}
		}
	})
}
