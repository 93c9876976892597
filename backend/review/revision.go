package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/internal/git"
)

// Revision judges what a folder of a git work tree has changed since a revision; without one, all of the current
// repository. Either way it reads the whole repository, since what breaks may be anywhere in it.
func Revision(ctx context.Context, revision, folder string, opts Options) (report *diff.Report, err error) {
	if err := checkFolder(cmp.Or(folder, ".")); err != nil {
		return nil, err
	}
	repo, prefix, err := git.Open(ctx, cmp.Or(folder, "."))
	if err != nil {
		return nil, fmt.Errorf("--base needs git and a git repository, and %w", err)
	}
	if folder == "" {
		prefix = ""
	}
	defer func() { err = errors.Join(err, repo.Close()) }()
	entries, err := repo.Tree(ctx, cmp.Or(revision, "HEAD"))
	if err != nil && revision != "" { // before the first commit, there is no HEAD
		return nil, err
	}
	current, borrowed, err := workTree(ctx, repo)
	if err != nil {
		return nil, err
	}
	if opts.Staged {
		if current, err = stagedFiles(ctx, repo, current, borrowed); err != nil {
			return nil, err
		}
	}
	addStored(borrowed, repo, entries, current)
	if prefix != "" { // the rest is as it is now in both versions
		maps.DeleteFunc(borrowed, func(name string, _ ingest.File) bool { return !strings.HasPrefix(name, prefix+"/") })
		for name, file := range current {
			if !strings.HasPrefix(name, prefix+"/") {
				borrowed[name] = file
			}
		}
	}
	return compareAt(ctx, listedVersion(repo.Root, borrowed), listedVersion(repo.Root, current), []string{repo.Root}, opts)
}

func storedFile(r *git.Repository, name, object string) ingest.File {
	return ingest.File{Path: name, Open: func() (io.ReadCloser, error) {
		data, err := r.Read(object)
		return io.NopCloser(bytes.NewReader(data)), err
	}}
}

func listedVersion(root string, files map[string]ingest.File) *version {
	list := slices.SortedFunc(maps.Values(files), func(a, b ingest.File) int { return strings.Compare(a.Path, b.Path) })
	return &version{input: ingest.Files(list...).StandingFor(root), find: func(name string) (ingest.File, bool) {
		file, ok := files[name]
		return file, ok
	}}
}

// workTree lists the files that git tracks or would add, and apart from them too those of repositories inside it.
// Both versions come from git's lists, so that a file is never in one only because they ignore it differently.
func workTree(ctx context.Context, r *git.Repository) (all, nested map[string]ingest.File, err error) {
	listing, err := git.Run(ctx, r.Root, "-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	all, nested = map[string]ingest.File{}, map[string]ingest.File{}
	for line := range strings.SplitSeq(listing, "\x00") {
		status, name, _ := strings.Cut(line, " ")
		if file, ok := onDisk(r.Root, name); ok {
			all[name] = file
			continue
		}
		if status == "S" && !strings.Contains(name, "\n") { // left out of a sparse checkout, and so as the index has it
			all[name] = storedFile(r, name, ":0:"+name)
			continue
		}
		name = strings.TrimSuffix(name, "/")
		if _, err := os.Lstat(r.Root + "/" + name + "/.git"); err != nil || name == "" {
			continue
		}
		// Nothing fails: a folder that cannot be listed has no files in either version.
		_ = fs.WalkDir(os.DirFS(r.Root), name, func(inner string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() && entry.Name() == ".git" {
				return fs.SkipDir
			}
			if file, ok := onDisk(r.Root, inner); ok {
				all[inner], nested[inner] = file, file
			}
			return nil
		})
	}
	return all, nested, err
}
