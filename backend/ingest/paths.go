package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// absolute gives the path on this machine of a name in a source.
func absolute(root, name string) string { return filepath.Join(root, filepath.FromSlash(name)) }

// relative gives the name in a source of a path that root holds.
func relative(root, at string) string {
	name, _ := filepath.Rel(root, at)
	return filepath.ToSlash(name)
}

// holds reports whether at is the folder dir or lies in it.
func holds(dir, at string) bool {
	name, err := filepath.Rel(dir, at)
	return err == nil && filepath.IsLocal(name)
}

// realPath gives a path as absolute, and without links as far as it exists.
func realPath(at string) string {
	at, _ = filepath.Abs(at)
	if resolved, err := filepath.EvalSymlinks(at); err == nil {
		return resolved
	} else if parent := filepath.Dir(at); parent != at {
		return filepath.Join(realPath(parent), filepath.Base(at))
	}
	return at
}

func exists(at string) bool {
	_, err := os.Lstat(at)
	return err == nil
}

func isDir(at string) bool {
	info, err := os.Stat(at)
	return err == nil && info.IsDir()
}

// withoutPath drops the operation and the absolute path from a file system's error.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

// A nameSet holds files and folders of a source; "." is all of it.
type nameSet map[string]bool

func setOf(names ...string) nameSet {
	set := make(nameSet, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// covers reports whether the set has the name or one of its folders.
func (s nameSet) covers(name string) bool {
	if len(s) == 0 || s["."] {
		return len(s) > 0
	}
	for !s[name] {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return false
		}
		name = name[:slash]
	}
	return true
}

// localName makes a name that a client chose into one that stays inside its source.
func localName(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}

// isReadable reports whether at is a plain file that can be opened.
func isReadable(at string) bool {
	if info, err := os.Stat(at); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(at)
	return err == nil && file.Close() == nil
}
