package ingest

import (
	"bufio"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// ignoreRules tell what git ignores in one folder. They hold outside a repository too, as in an unpacked archive.
type ignoreRules struct {
	folder   []string // from the top of the repository
	patterns []gitignore.Pattern
	tracked  func() map[string]bool // files in the index and their folders, which no pattern hides; may be nil
}

// rulesAbove gives the rules in force inside dir, short of its own .gitignore, and the top of its repository.
// A folder that git ignores belongs to no repository, and is its own top.
func rulesAbove(dir string) (rules ignoreRules, top string, inRepository bool) {
	for top = dir; !exists(filepath.Join(top, ".git")); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return ignoreRules{}, dir, false
		}
	}
	rules = repositoryRules(top)
	at := top
	for name := range strings.SplitSeq(relative(top, dir), "/") {
		if name == "." {
			break
		}
		if rules = rules.with(filepath.Join(at, ".gitignore")); rules.ignores(name, true) {
			return ignoreRules{}, dir, false
		}
		rules, at = rules.enter(name), filepath.Join(at, name)
	}
	return rules, top, true
}

func repositoryRules(top string) ignoreRules {
	gitDir := filepath.Join(top, ".git")
	if link, err := os.ReadFile(gitDir); err == nil { // a submodule or a second work tree
		if gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(top, gitDir)
		}
	}
	rules := ignoreRules{tracked: sync.OnceValue(func() map[string]bool { return trackedPaths(gitDir) })}
	return rules.with(filepath.Join(gitDir, "info", "exclude"))
}

func trackedPaths(gitDir string) map[string]bool {
	file, err := os.Open(filepath.Join(gitDir, "index"))
	if err != nil {
		return nil
	}
	defer file.Close()
	var listed index.Index
	_ = index.NewDecoder(bufio.NewReader(file)).Decode(&listed) // the entries precede any extension that it cannot read
	tracked := make(map[string]bool, len(listed.Entries))
	for _, entry := range listed.Entries {
		for name := entry.Name; name != "." && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}

// rulesInside gives the rules in force inside a folder of a source, short of its own .gitignore.
func rulesInside(root, folder string) (rules ignoreRules, ignored bool) {
	rules, _, _ = rulesAbove(root)
	if folder == "." {
		return rules, false
	}
	for name := range strings.SplitSeq(folder, "/") {
		if exists(filepath.Join(root, ".git")) {
			rules = repositoryRules(root)
		}
		if rules = rules.with(filepath.Join(root, ".gitignore")); rules.ignores(name, true) {
			return ignoreRules{}, true
		}
		rules, root = rules.enter(name), filepath.Join(root, name)
	}
	return rules, false
}

// markIgnored marks the files that the .gitignore files among them leave out.
func markIgnored(files []File, read func(name string) []byte) {
	type inside struct {
		rules   ignoreRules
		ignored bool
	}
	folders := map[string]inside{".": {rules: ignoreRules{}.withText(read(".gitignore"))}}
	var enter func(folder string) inside
	enter = func(folder string) inside {
		in, known := folders[folder]
		if !known {
			outer, name := enter(path.Dir(folder)), path.Base(folder)
			in = inside{outer.rules.enter(name).withText(read(folder + "/.gitignore")), outer.ignored || outer.rules.ignores(name, true)}
			folders[folder] = in
		}
		return in
	}
	for i, file := range files {
		if in := enter(path.Dir(file.Path)); in.ignored || !isSettings(file.Path) && in.rules.ignores(path.Base(file.Path), false) {
			files[i].skip = Ignored
		}
	}
}

// with adds the patterns of a file, if there is one.
func (r ignoreRules) with(file string) ignoreRules {
	text, _ := os.ReadFile(file)
	return r.withText(text)
}

func (r ignoreRules) withText(text []byte) ignoreRules {
	r.patterns = slices.Clip(r.patterns)
	for line := range strings.Lines(strings.TrimPrefix(string(text), byteOrderMark)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			r.patterns = append(r.patterns, gitignore.ParsePattern(line, r.folder))
		}
	}
	return r
}

func (r ignoreRules) enter(name string) ignoreRules {
	r.folder = append(slices.Clip(r.folder), name)
	return r
}

func (r ignoreRules) ignores(name string, isDir bool) bool {
	if len(r.patterns) == 0 {
		return false
	}
	parts := r.enter(name).folder
	return gitignore.NewMatcher(r.patterns).Match(parts, isDir) && (r.tracked == nil || !r.tracked()[path.Join(parts...)])
}
