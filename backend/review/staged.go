package review

import (
	"context"
	"maps"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/internal/git"
)

// stagedFiles gives what the next commit would hold, with the files of the repositories inside this one.
func stagedFiles(ctx context.Context, repo *git.Repository, present, nested map[string]ingest.File) (map[string]ingest.File, error) {
	entries, err := repo.Index(ctx)
	files := maps.Clone(nested)
	addStored(files, repo, entries, present)
	return files, err
}

// addStored adds the files of a tree. What it only points to, by a link, is taken as it is now.
func addStored(files map[string]ingest.File, repo *git.Repository, entries map[string]git.Entry, present map[string]ingest.File) {
	for name, entry := range entries {
		if blob, ok := repo.Follow(entries, name); ok {
			files[name] = storedFile(repo, name, blob.ID)
		} else if file, ok := present[name]; ok && entry.IsLink() {
			files[name] = file
		}
	}
}
