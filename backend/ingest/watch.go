package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	quietPeriod = 60 * time.Millisecond // a checkout touches many files, which should make one ingest
	longestWait = 10 * time.Second      // a log that is being written never goes quiet
	retryAfter  = 5 * time.Second
)

// Watch ingests the paths whenever files there have changed, until ctx ends, and reports each ingest. It makes one as
// soon as it is watching, so that no change made before then is missed. One that the store is away for is tried again.
func Watch(ctx context.Context, db store.Store, paths []string, opts Options, report func(*Summary, time.Duration, error)) error {
	if err := Paths(paths...).Check(); err != nil {
		return err
	}
	w := &watcher{paths: paths, lost: true}
	defer w.close()
	for {
		in, err := w.follow()
		if err != nil {
			return err
		}
		start := time.Now()
		summary, err := Run(ctx, db, in, opts)
		if ctx.Err() != nil {
			return nil
		}
		report(summary, time.Since(start), err)
		var retry <-chan time.Time
		if w.unsure = err != nil; err == nil {
			w.followSettings(summary.settingsPaths)
		} else if errors.Is(err, store.ErrUnavailable) {
			retry = time.After(retryAfter)
		}
		if !w.await(ctx, retry) {
			return nil
		}
	}
}

type watcher struct {
	paths    []string
	events   *fsnotify.Watcher
	places   []place
	folders  nameSet // that are watched
	settings []string
	changed  nameSet
	lost     bool // the watches may no longer be where they should
	unsure   bool // more may have changed than is known
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close()
	}
}

// follow watches each folder that an ingest would enter, and gives the input for what has changed.
func (w *watcher) follow() (Input, error) {
	in := Paths(w.paths...)
	changed := slices.AppendSeq([]string{}, maps.Keys(w.changed))
	if w.changed = (nameSet{}); w.lost {
		return in, w.start()
	}
	for _, at := range changed {
		i := slices.IndexFunc(w.places, func(p place) bool { return holds(p.at, at) })
		if i >= 0 && isDir(at) {
			if err := w.add(walkAsPart(w.places[i].home, []string{relative(w.places[i].home, at)})); err != nil {
				return in, err
			}
		}
	}
	if !w.unsure {
		in.changed = changed
	}
	return in, nil
}

// start sets all watches anew. A watch stays with a folder that is renamed, and would go on under its old name.
func (w *watcher) start() (err error) {
	w.close()
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return err
	}
	w.folders, w.places = nameSet{}, nil
	for _, given := range w.paths {
		// A file that an editor saves, or a folder or link that is deployed, is often replaced: only its parent sees that.
		for at, _ := filepath.Abs(given); at != filepath.Dir(at); at = filepath.Dir(at) {
			if spelt, _ := filepath.Abs(given); at == spelt || isLink(at) {
				_ = w.events.Add(realPath(filepath.Dir(at)))
			}
		}
		places, _, _ := Paths(given).places() // one that is missing for now fails the ingest
		w.places = append(w.places, places...)
	}
	w.followSettings(w.settings)
	for _, p := range w.places {
		if err := w.add(walk(p.home, []string{relative(p.home, p.at)})); err != nil {
			return err
		}
	}
	w.lost = false
	return nil
}

func isLink(at string) bool {
	info, err := os.Lstat(at)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

func (w *watcher) add(listed *walker) error {
	for _, dir := range listed.dirs {
		if err := w.events.Add(dir); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("cannot watch %s: %w", dir, err)
		}
		w.folders[filepath.Clean(dir)] = true
	}
	return nil
}

// followSettings watches the settings files, schemas and parameter tables, wherever they are.
func (w *watcher) followSettings(paths []string) {
	w.settings = nil
	for _, at := range paths {
		at = realPath(at)
		w.settings = append(w.settings, at)
		if _ = w.events.Add(filepath.Dir(at)); isDir(at) {
			_ = w.add(walk(at, []string{"."}))
		}
	}
}

// await waits for a change and then for quiet, or for retry. It gives false when ctx ends.
func (w *watcher) await(ctx context.Context, retry <-chan time.Time) bool {
	quiet, overdue := retry, (<-chan time.Time)(nil)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-quiet:
			return true
		case <-overdue:
			return true
		case <-w.events.Errors: //nolint:errcheck // whichever it is, events were lost, so anything may have changed
			w.lost = true
		case event := <-w.events.Events:
			if !w.take(event) {
				continue
			}
		}
		if quiet = time.After(quietPeriod); overdue == nil {
			overdue = time.After(longestWait)
		}
	}
}

// take notes an event, and reports whether it calls for an ingest.
func (w *watcher) take(event fsnotify.Event) bool {
	at, name := filepath.Clean(event.Name), filepath.Base(event.Name)
	leadsTo := func(inner string) bool { return holds(at, inner) }
	switch {
	case event.Op == fsnotify.Chmod, isToolData(name) && name != ".gitignore":
		return false
	case w.folders[at] && event.Has(fsnotify.Rename|fsnotify.Remove), w.isOnTheWay(at),
		name == ".gitignore" || isLink(at) && isDir(at):
		w.lost = true
	case slices.ContainsFunc(w.places, func(p place) bool { return holds(p.at, at) }):
		w.changed[at] = true
		return slices.ContainsFunc(w.settings, leadsTo) || matters(event)
	case slices.ContainsFunc(w.settings, func(named string) bool { return holds(named, at) }), isSettings(name), name == codeOwnersName:
	case w.folders[filepath.Dir(at)]: // in a folder that a link leads to
		w.unsure = true
		return matters(event)
	default:
		return false
	}
	return true
}

// isOnTheWay reports whether a path is one that was given, or a folder or link above it.
func (w *watcher) isOnTheWay(at string) bool {
	for _, given := range w.paths {
		for spelt, _ := filepath.Abs(given); spelt != filepath.Dir(spelt); spelt = filepath.Dir(spelt) {
			if filepath.Base(spelt) == filepath.Base(at) && realPath(filepath.Dir(spelt)) == filepath.Dir(at) {
				return true
			}
		}
	}
	return false
}

// matters is false for a write to what each ingest changes and none reads: a store, or the server's own log.
func matters(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	if strings.HasSuffix(name, "-wal") || strings.HasSuffix(name, "-shm") || strings.HasSuffix(name, "-journal") {
		return false
	}
	if !isReadable(event.Name) {
		return true
	}
	r := &reader{utf8Decoder(), &intake{}}
	o, err := r.open(diskFile(name, event.Name))
	if err != nil {
		return true
	}
	defer o.close()
	format, skipped := r.classify(o, false)
	isOwnLog := bytes.Contains(o.head, []byte("msg=ingested ")) || bytes.Contains(o.head, []byte(`"msg":"ingested"`))
	return format != nil || isScriptName(name) || name == codeOwnersName || skipped != Binary && !isOwnLog && (skipped == "" || isSheetName(name))
}
