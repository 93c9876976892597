package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// Revision judges what a folder of a git work tree has changed since a revision; without one, all of the current
// repository. Either way it reads the whole repository, since what breaks may be anywhere in it.
func Revision(ctx context.Context, revision, folder string, opts Options) (report *diff.Report, err error) {
	if err := checkFolder(cmp.Or(folder, ".")); err != nil {
		return nil, err
	}
	repo, prefix, err := openRepository(ctx, cmp.Or(folder, "."))
	if err != nil {
		return nil, err
	}
	if folder == "" {
		prefix = ""
	}
	defer func() { err = errors.Join(err, repo.close()) }()
	entries, err := repo.tree(ctx, revision)
	if err != nil {
		return nil, err
	}
	current, borrowed, err := repo.workTree(ctx)
	if err != nil {
		return nil, err
	}
	// What the revision only points to, by a submodule or a link, is taken as it is now.
	for name, entry := range entries {
		if blob, ok := repo.follow(entries, name); ok {
			borrowed[name] = repo.file(name, blob.id)
		} else if file, ok := current[name]; ok && entry.mode == symlinkMode {
			borrowed[name] = file
		}
	}
	if prefix != "" { // the rest is as it is now in both versions
		maps.DeleteFunc(borrowed, func(name string, _ ingest.File) bool { return !strings.HasPrefix(name, prefix+"/") })
		for name, file := range current {
			if !strings.HasPrefix(name, prefix+"/") {
				borrowed[name] = file
			}
		}
	}
	return compare(ctx, listedVersion(repo.root, borrowed), listedVersion(repo.root, current), []string{repo.root}, opts)
}

func (r *repository) file(name, object string) ingest.File {
	return ingest.File{Path: name, Open: func() (io.ReadCloser, error) {
		data, err := r.read(object)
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
func (r *repository) workTree(ctx context.Context) (all, nested map[string]ingest.File, err error) {
	listing, err := git(ctx, r.root, "-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	all, nested = map[string]ingest.File{}, map[string]ingest.File{}
	for line := range strings.SplitSeq(listing, "\x00") {
		status, name, _ := strings.Cut(line, " ")
		if file, ok := onDisk(r.root, name); ok {
			all[name] = file
			continue
		}
		if status == "S" && !strings.Contains(name, "\n") { // left out of a sparse checkout, and so as the index has it
			all[name] = r.file(name, ":0:"+name)
			continue
		}
		name = strings.TrimSuffix(name, "/")
		if _, err := os.Lstat(r.root + "/" + name + "/.git"); err != nil || name == "" {
			continue
		}
		// Nothing fails: a folder that cannot be listed has no files in either version.
		_ = fs.WalkDir(os.DirFS(r.root), name, func(inner string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() && entry.Name() == ".git" {
				return fs.SkipDir
			}
			if file, ok := onDisk(r.root, inner); ok {
				all[inner], nested[inner] = file, file
			}
			return nil
		})
	}
	return all, nested, err
}
