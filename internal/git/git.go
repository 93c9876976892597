// Package git reads a repository's stored objects.
package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"
)

const maxLinkHops = 8

// A Repository reads stored objects with git's plumbing, which looks at neither the work tree nor the index, and runs
// no hook or filter.
type Repository struct {
	Root   string
	mutex  sync.Mutex
	server *exec.Cmd // git cat-file
	asks   io.WriteCloser
	blobs  *bufio.Reader
}

// An Entry is a file of a tree.
type Entry struct{ Mode, ID string }

// IsLink reports whether its content is the path that it leads to.
func (e Entry) IsLink() bool { return e.Mode == "120000" }

// IsSubmodule reports whether it only points to another repository.
func (e Entry) IsSubmodule() bool { return e.Mode == "160000" }

// Run gives the output of a command, or the first line of its complaint.
func Run(ctx context.Context, folder string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "git", append([]string{"-C", folder}, args...)...).Output()
	if failed := (*exec.ExitError)(nil); errors.As(err, &failed) && len(failed.Stderr) > 0 {
		message, _, _ := strings.Cut(string(failed.Stderr), "\n")
		err = errors.New(strings.TrimPrefix(message, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Open also gives the way from the repository's root to the folder.
func Open(ctx context.Context, folder string) (*Repository, string, error) {
	out, err := Run(ctx, folder, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, "", fmt.Errorf("in %s: %w", folder, err)
	}
	root, prefix, _ := strings.Cut(out, "\n")
	r, err := OpenRoot(ctx, root)
	return r, strings.TrimSuffix(prefix, "/"), err
}

// OpenRoot is Open for a folder that is known to be a repository's root.
func OpenRoot(ctx context.Context, root string) (_ *Repository, err error) {
	r := &Repository{Root: root, server: exec.CommandContext(ctx, "git", "-C", root, "cat-file", "--batch")}
	if r.asks, err = r.server.StdinPipe(); err != nil {
		return nil, err
	}
	blobs, err := r.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.blobs = bufio.NewReader(blobs)
	return r, r.server.Start()
}

// Close ends the process that reads objects.
func (r *Repository) Close() error { return errors.Join(r.asks.Close(), r.server.Wait()) }

// Tree lists the files of a revision by path.
func (r *Repository) Tree(ctx context.Context, revision string) (map[string]Entry, error) {
	id, err := Run(ctx, r.Root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("git has no revision %q here; in a shallow clone, fetch it first", revision)
	}
	listing, err := Run(ctx, r.Root, "ls-tree", "-r", "-z", id)
	entries := map[string]Entry{}
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			entries[name] = Entry{Mode: fields[0], ID: fields[2]}
		}
	}
	return entries, err
}

// Follow gives the file that a path leads to, through links that stay within the tree.
func (r *Repository) Follow(entries map[string]Entry, name string) (Entry, bool) {
	for range maxLinkHops {
		entry, found := entries[name]
		if !found || !entry.IsLink() {
			return entry, found && !entry.IsSubmodule()
		}
		target, err := r.Read(entry.ID)
		if err != nil {
			break
		}
		name = path.Join(path.Dir(name), string(target))
	}
	return Entry{}, false
}

// ErrMissing is the failure to read what git does not have.
var ErrMissing = errors.New("git does not have its content")

// Read gives the content of an object, by its ID or as in HEAD:a.sql.
func (r *Repository) Read(name string) ([]byte, error) {
	_, data, err := r.object(name)
	return data, err
}

func (r *Repository) object(name string) (id string, data []byte, err error) {
	if strings.Contains(name, "\n") {
		return "", nil, ErrMissing
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, err := io.WriteString(r.asks, name+"\n"); err != nil {
		return "", nil, err
	}
	head, err := r.blobs.ReadString('\n')
	if err != nil {
		return "", nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(head[strings.LastIndexByte(head, ' ')+1:]))
	if err != nil {
		return "", nil, ErrMissing
	}
	id, _, _ = strings.Cut(head, " ")
	data = make([]byte, size+1)
	_, err = io.ReadFull(r.blobs, data)
	return id, data[:size], err
}
