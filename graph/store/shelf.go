package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
)

// Jobs stand on shelves, in the order that they came. Each shelf has a few small pages, its listings, with what its
// jobs name. A question about the whole graph reads those, and no job. They are derived in the write that changes the
// jobs, so they are never behind, and no backup holds them.
const (
	shelfPages    = "shelves/"
	directoryPage = shelfPages + "directory"

	// A change to one job lists its whole shelf again.
	mostOnShelf    = 256
	mostShelfBytes = 1 << 20
)

// A directory describes the shelves of one version of a store.
type directory struct {
	Shelves []shelf // by number

	Hubs       map[string]int            // how many other tables each of them feeds
	HubColumns map[string]map[string]int // how many column edges start at each of their columns
}

type shelf struct {
	Number            int64
	Jobs, Bytes, Gaps int
	Sums              [listingKinds]uint32 // of each listing's page; 0 if there is none
}

func (s *shelf) page(kind listingKind) string {
	return fmt.Sprintf("%s%d/%d", shelfPages, kind, s.Number)
}

func (s *shelf) hasRoom(jobs, bytes int) bool {
	return s.Jobs == 0 || s.Jobs+jobs <= mostOnShelf && s.Bytes+bytes <= mostShelfBytes
}

func readDirectory(ctx context.Context, snapshot Snapshot) (*directory, error) {
	found, err := itemsIn[directory](ctx, snapshot, directoryPage)
	return &append(found, directory{})[0], err
}

func (d *directory) find(number int64) (place int, found bool) {
	return slices.BinarySearchFunc(d.Shelves, number, func(s shelf, number int64) int { return cmp.Compare(s.Number, number) })
}

func (d *directory) jobs() (jobs int) {
	for i := range d.Shelves {
		jobs += d.Shelves[i].Jobs
	}
	return jobs
}

// IsDerived reports whether the page only repeats what jobs say.
func (p Page) IsDerived() bool { return strings.HasPrefix(p.Name, shelfPages) }

// A shelving is a Backend that keeps the shelves in step with every write.
type shelving struct{ Backend }

func (b shelving) Write(ctx context.Context, plan func(Snapshot) (Update, error)) error {
	return b.Backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		update, err := plan(snapshot)
		if err != nil {
			return update, err
		}
		return Shelve(ctx, snapshot, update)
	})
}

// Shelve gives each job of an update its shelf, and adds the pages that follow from that. A backend calls it only to
// migrate, where a stored job that has no shelf yet is both the Old and the New of its change.
func Shelve(ctx context.Context, snapshot Snapshot, update Update) (Update, error) {
	if len(update.Jobs) == 0 {
		return update, nil
	}
	d, err := readDirectory(ctx, snapshot)
	if err != nil {
		return update, err
	}
	if err := d.countHubs(ctx, snapshot, update.Jobs); err != nil {
		return update, err
	}
	update.Jobs = slices.Clone(update.Jobs)
	changes, err := d.place(ctx, snapshot, update.Jobs)
	if err != nil {
		return update, err
	}
	// A thousand scattered changes would otherwise hold a quarter of a million outlines.
	const shelvesAtOnce = 16
	update.Pages = slices.Clone(update.Pages)
	for places := range slices.Chunk(slices.Sorted(maps.Keys(changes)), shelvesAtOnce) {
		jobs, pages := make([][]*Outline, len(places)), make([][]Page, len(places))
		for i, place := range places {
			if jobs[i], err = d.Shelves[place].jobsAfter(ctx, snapshot, changes[place]); err != nil {
				return update, err
			}
		}
		parallel.Each(len(places), func(i int) { pages[i] = d.Shelves[places[i]].list(jobs[i]) })
		update.Pages = append(update.Pages, slices.Concat(pages...)...)
	}
	d.Shelves = slices.DeleteFunc(d.Shelves, func(s shelf) bool { return s.Jobs == 0 })
	page := Page{Name: directoryPage}
	if len(d.Shelves) > 0 {
		page, err = newPage(directoryPage, []directory{*d})
	}
	update.Pages = append(update.Pages, page)
	return update, err
}

// place sets the Shelf of each change. It gives, by a shelf's place in the directory, the changes of each whose
// listings may differ now.
func (d *directory) place(ctx context.Context, snapshot Snapshot, changes []Change) (map[int][]Change, error) {
	var ids []string
	for _, change := range changes {
		if change.Old != nil {
			ids = append(ids, change.ID)
		}
	}
	numbers, err := snapshot.Shelves(ctx, ids)
	if err != nil {
		return nil, err
	}
	placed, size := map[int][]Change{}, 0
	var fresh []*Change
	for i := range changes {
		change := &changes[i]
		change.Shelf = numbers[change.ID]
		place, found := d.find(change.Shelf)
		if found {
			d.Shelves[place].Bytes += change.New.size() - len(change.Old.data)
			placed[place] = append(placed[place], *change)
		} else if change.New != nil {
			fresh, size = append(fresh, change), size+change.New.size()
		}
	}
	maps.DeleteFunc(placed, func(_ int, changes []Change) bool { return listedAlike(changes) })
	place := d.emptiest(len(fresh), size)
	for _, change := range fresh {
		if place < 0 || !d.Shelves[place].hasRoom(1, change.New.size()) {
			place = d.addShelf()
		}
		s := &d.Shelves[place]
		change.Shelf, s.Jobs, s.Bytes = s.Number, s.Jobs+1, s.Bytes+change.New.size()
		placed[place] = append(placed[place], *change)
	}
	return placed, nil
}

func (r *Record) size() int {
	if r == nil {
		return 0
	}
	return len(r.Outline.data)
}

// listedAlike spares a shelf where a few jobs have only run again, or moved within their files.
func listedAlike(changes []Change) bool {
	const few = 16
	return len(changes) <= few && !slices.ContainsFunc(changes, func(c Change) bool {
		return c.New == nil || listingsOf([]*Outline{c.Old}) != listingsOf([]*Outline{c.New.Outline})
	})
}

// emptiest gives the place of the shelf with the fewest jobs of those that have room for some more, or -1.
func (d *directory) emptiest(jobs, bytes int) int {
	best := -1
	for i := range d.Shelves {
		if d.Shelves[i].hasRoom(jobs, bytes) && (best < 0 || d.Shelves[i].Jobs < d.Shelves[best].Jobs) {
			best = i
		}
	}
	return best
}

func (d *directory) addShelf() (place int) {
	next := shelf{Number: 1}
	if len(d.Shelves) > 0 {
		next.Number += d.Shelves[len(d.Shelves)-1].Number
	}
	d.Shelves = append(d.Shelves, next)
	return len(d.Shelves) - 1
}

// jobsAfter gives, by ID, what the shelf holds once the changes are made.
func (s *shelf) jobsAfter(ctx context.Context, snapshot Snapshot, changes []Change) ([]*Outline, error) {
	var jobs []*Outline
	changed := make(map[string]bool, len(changes))
	for _, change := range changes {
		if changed[change.ID] = true; change.New != nil {
			jobs = append(jobs, change.New.Outline)
		}
	}
	var others []string
	err := eachShelf(ctx, snapshot, nil, []shelf{*s}, []listingKind{jobListing}, func(l *listings) {
		for i := range l[jobListing].names.Len() {
			if id := l[jobListing].names.Name(i); !changed[id] {
				others = append(others, id)
			}
		}
	})
	if err == nil && len(others) > 0 {
		err = snapshot.Outlines(ctx, ByID, others, func(job *Outline) { jobs = append(jobs, job) })
	}
	return byID(jobs), err
}

// list describes the shelf as holding the jobs, and gives those of its pages that differ from the stored ones.
func (s *shelf) list(jobs []*Outline) (pages []Page) {
	s.Jobs, s.Bytes, s.Gaps = len(jobs), 0, 0
	for _, job := range jobs {
		s.Bytes, s.Gaps = s.Bytes+len(job.data), s.Gaps+job.part(gapsPart).count()
	}
	for kind, content := range listingsOf(jobs) {
		page := packListing(s.page(listingKind(kind)), content)
		if sum := listingSum(page); sum != s.Sums[kind] {
			s.Sums[kind], pages = sum, append(pages, page)
		}
	}
	return pages
}
