package ingest

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/riverhead-lineage/riverhead/graph"
)

const codeOwnersName = "CODEOWNERS"

// codeOwnersFolders are where GitHub and GitLab look, in an order that suits both. The first file found counts.
var codeOwnersFolders = []string{".github", ".", "docs", ".gitlab"}

// codeOwners reads the CODEOWNERS of each repository in the tree, or else of the one around it.
func (t *tree) codeOwners(stored []graph.Annotation) (files []ruleFile) {
	tops := setOf(append([]string{"."}, t.homes...)...)
	for _, a := range stored {
		if a.Key == graph.CodeOwnersKey && a.Folder != "" {
			tops[a.Folder] = true
		}
	}
	for _, r := range t.all {
		if !strings.HasSuffix(r.Path, codeOwnersName) {
			continue
		}
		top := path.Dir(r.Path)
		if slices.Contains(codeOwnersFolders, path.Base(top)) {
			top = path.Dir(top)
		}
		// An upload has no .git, and may have its repository's folder in front of each path.
		if t.uploaded && !strings.Contains(top, "/") || t.root != "" && exists(absolute(t.root, top+"/.git")) {
			tops[top] = true
		}
	}
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		files = append(files, t.codeOwnersAt(top)...)
	}
	for dir := t.folder(); files == nil && dir != "" && dir != filepath.Dir(dir) && !exists(filepath.Join(dir, ".git")); {
		dir = filepath.Dir(dir)
		files = t.codeOwnersAt(dir)
	}
	return files
}

// codeOwnersAt is given a folder of the tree, or the absolute path of one above it.
func (t *tree) codeOwnersAt(top string) []ruleFile {
	read := func(name string) (text []byte, found bool) {
		file, at := t.file(name), absolute(t.root, name)
		if filepath.IsAbs(name) {
			file, at = diskFile(name, name), name
		}
		if filepath.IsAbs(at) && !isReadable(at) {
			return nil, false
		}
		if filepath.IsAbs(at) && path.Base(name) == codeOwnersName { // so that it is watched, even outside the scope
			t.summary.settingsPaths = append(t.summary.settingsPaths, at)
		}
		text, err := readAll(file)
		return text, err == nil
	}
	for _, folder := range codeOwnersFolders {
		name := path.Join(top, folder, codeOwnersName)
		if text, found := read(name); found {
			text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
			_, hasPipeline := read(path.Join(top, ".gitlab-ci.yml"))
			return []ruleFile{t.newRuleFile(parseCodeOwners(string(text), folder == ".gitlab" || hasPipeline && folder != ".github"), name, top)}
		}
	}
	return nil
}

var (
	sectionLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[\d*\])?(\s.*)?$`) })
	ruleLine    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:\\.|\S)+)(.*)$`) })
)

// parseCodeOwners gives a rule for each line. The library that matches their patterns cannot read GitLab's sections, and
// gives up a whole file at one line that it does not know.
func parseCodeOwners(text string, isGitLab bool) (rules []graph.Annotation) {
	var section, defaults string
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if heading := sectionLine().FindStringSubmatch(line); heading != nil {
			section, isGitLab = strings.TrimSpace(heading[1]), true
			defaults, _ = ownersIn(heading[2])
			continue
		}
		parts := ruleLine().FindStringSubmatch(line)
		if owners, valid := ownersIn(parts[2]); valid {
			rules = append(rules, graph.Annotation{
				Key: graph.CodeOwnersKey, Subject: parts[1], Value: cmp.Or(owners, defaults), From: graph.FromCodeOwners, Line: i + 1, Section: section,
			})
		}
	}
	for i := 0; isGitLab && i < len(rules); i++ { // there, a path that does not start with a slash matches at any depth
		if pattern := strings.TrimPrefix(rules[i].Subject, "!"); !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "**/") {
			rules[i].Subject = strings.TrimSuffix(rules[i].Subject, pattern) + "**/" + pattern
		}
	}
	return rules
}

// ownersIn picks the handles and addresses from the rest of a line, which is not valid if it has only other words.
func ownersIn(text string) (owners string, valid bool) {
	text, _, _ = strings.Cut(text, "#")
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	named := without(words, func(word string) bool { return !strings.Contains(word, "@") })
	return strings.Join(named, " "), len(named) > 0 || len(words) == 0
}
