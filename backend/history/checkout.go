package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/git"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// A checkout is a private folder that holds one commit of a source after another. Git itself writes nothing, so no
// filter or hook runs.
type checkout struct {
	repository *git.Repository
	prefix     string // from the repository's root to the source's; empty, or ends in a slash
	home       string // the source's own folder
	root       *os.Root
	commit     string

	// borrowed has the paths that are taken as they are today wherever a commit has nothing at them, and counts the
	// commit's files there.
	borrowed map[string]int
	ignored  map[string]bool // those of them that git ignores
	lent     map[string]bool // those that are links to today's at present
	files    map[string]git.Entry
	missing  map[string]bool // the files that may hold jobs, and whose content a partial clone lacks
	links    map[string]bool // that stay inside, so that what they lead to may change
}

// moveTo gives the paths that may have changed.
func (c *checkout) moveTo(ctx context.Context, commit string) (changed []string, err error) {
	var entries map[string]git.Entry
	if c.commit == "" {
		entries, err = c.repository.Tree(ctx, commit)
	} else {
		entries, err = c.repository.Changes(ctx, c.commit, commit)
	}
	if c.commit = commit; err != nil {
		return nil, err
	}
	for _, full := range slices.Sorted(maps.Keys(entries)) {
		if name, inside := strings.CutPrefix(full, c.prefix); inside && isWritten(name) {
			changed, err = append(changed, name), errors.Join(err, c.clear(name, entries[full]))
		}
	}
	returned, failure := c.lend(false)
	err = cmp.Or(err, failure)
	for i := 0; err == nil && i < len(changed); i++ {
		if entry, present := c.files[changed[i]]; present {
			err = c.write(changed[i], entry)
		}
	}
	lent, failure := c.lend(true)
	return slices.AppendSeq(slices.Concat(changed, returned, lent), maps.Keys(c.links)), cmp.Or(err, failure)
}

// isWritten is false for .gitignore, since all that a commit has counts, and for what git would refuse to check out.
func isWritten(name string) bool {
	return filepath.IsLocal(name) && path.Base(name) != ".gitignore" && !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// clear removes a file, and notes its next entry.
func (c *checkout) clear(name string, next git.Entry) (err error) {
	count := 0
	if _, present := c.files[name]; present {
		count, err = -1, c.root.RemoveAll(name)
		delete(c.files, name)
		delete(c.links, name)
		delete(c.missing, name)
	}
	if next != (git.Entry{}) {
		count, c.files[name] = count+1, next
	}
	for ; name != "."; name = path.Dir(name) {
		if _, borrowed := c.borrowed[name]; borrowed {
			c.borrowed[name] += count
		}
	}
	return err
}

// lend makes the links to today's files that are due, or else removes those that are in the way.
func (c *checkout) lend(on bool) (changed []string, err error) {
	for name, files := range c.borrowed {
		if (files == 0) == on && c.lent[name] != on {
			c.lent[name], changed = on, append(changed, name)
			// A commit may have a file where today has a folder. Then there is nothing to lend.
			if c.root.RemoveAll(name) == nil && on && c.root.MkdirAll(path.Dir(name), 0o700) == nil {
				err = errors.Join(err, c.root.Symlink(filepath.Join(c.home, name), name))
			}
		}
	}
	if changed == nil {
		return nil, err
	}
	var patterns strings.Builder
	for name := range c.ignored {
		if c.lent[name] {
			patterns.WriteString("/" + globQuoter.Replace(name) + "\n")
		}
	}
	return changed, errors.Join(err, c.root.WriteFile(".git/info/exclude", []byte(patterns.String()), 0o600))
}

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")

func (c *checkout) write(name string, entry git.Entry) error {
	if err := cmp.Or(c.root.MkdirAll(path.Dir(name), 0o700), c.root.RemoveAll(name)); err != nil {
		return err
	}
	if entry.IsSubmodule() {
		return c.root.Symlink(filepath.Join(c.home, name), name)
	}
	data, err := c.repository.Read(entry.ID)
	switch {
	case errors.Is(err, git.ErrMissing):
		if path.Ext(name) != "" && repo.Wants(name) && !repo.IsProse(name) {
			c.missing[name] = true
		}
		return nil
	case err != nil:
		return err
	case !entry.IsLink():
		return c.root.WriteFile(name, data, 0o600)
	}
	target := string(data)
	if led := path.Join(path.Dir(name), target); !path.IsAbs(target) && filepath.IsLocal(led) {
		c.links[name] = true
	} else if !path.IsAbs(target) {
		target = filepath.Join(c.home, led)
	}
	return c.root.Symlink(target, name)
}

// fillIn makes an empty file or folder of each path that a commit lacks, since an ingest takes only those that exist.
func (c *checkout) fillIn(names []string) (err error) {
	for _, name := range names {
		if _, missing := c.root.Lstat(name); missing == nil {
			continue
		}
		if info, _ := os.Stat(filepath.Join(c.home, name)); info == nil || info.IsDir() {
			err = errors.Join(err, c.root.MkdirAll(name, 0o700))
		} else {
			err = errors.Join(err, c.root.MkdirAll(path.Dir(name), 0o700), c.root.WriteFile(name, nil, 0o600))
		}
	}
	return err
}

// pathsOf never gives nil, which to an ingest would mean that it is not known what has changed.
func (c *checkout) pathsOf(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(c.root.Name(), name)
	}
	return paths
}
