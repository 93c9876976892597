package ingest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// A place is a path that the user named.
type place struct {
	at           string // absolute, without links
	home         string // its repository, or else its folder
	spelt        string // home by way of the links that the user named, which may lead elsewhere tomorrow
	inRepository bool
}

// places finds the paths of an input. Pipes, which have no place, join its files.
func (in Input) places() (places []place, files []File, err error) {
	for _, file := range in.files {
		file.Path = localName(file.Path)
		files = append(files, file)
	}
	for _, given := range in.paths {
		info, err := os.Stat(given)
		if err != nil {
			return nil, nil, refuse(ErrBadInput, "%s: %w", given, withoutPath(err))
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			pipe := diskFile(filepath.Base(given), given)
			pipe.named, pipe.piped = true, true
			files = append(files, pipe)
			continue
		}
		dir, name := given, ""
		if !info.IsDir() {
			dir, name = filepath.Split(given)
		}
		spelt, err := filepath.Abs(dir)
		if err == nil {
			dir, err = filepath.EvalSymlinks(spelt)
		}
		if err != nil {
			return nil, nil, refuse(ErrBadInput, "%s: %w", given, withoutPath(err))
		}
		p := place{at: filepath.Join(dir, name)}
		if p.home = dir; !in.alone {
			_, p.home, p.inRepository = rulesAbove(dir)
		}
		p.spelt = speltAs(p.home, spelt)
		places = append(places, p)
	}
	return outermost(places), files, in.failure
}

// speltAs gives the part of a path that leads to a folder, or else the folder.
func speltAs(dir, path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if path == dir || realPath(path) == dir {
			return path
		}
	}
	return dir
}

// outermost drops the places that lie in another.
func outermost(places []place) []place {
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.at, b.at) })
	kept := nameSet{}
	return slices.DeleteFunc(places, func(p place) bool {
		name := filepath.ToSlash(p.at)
		covered := kept.covers(name)
		kept[name] = true
		return covered
	})
}
