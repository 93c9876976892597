package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Where no transaction can hold a whole store, its content is replaced in three stages. First a swap is stored for each
// job and page that comes or goes, which changes no answer. Then the plan is stored, and the swaps are made in order.
// Each leaves behind what it displaced, so making them again, backwards, undoes them. Last, they are swept away.
// Whoever opens the store and finds a plan carries it on, so it always ends with all of the old or all of the new.
const (
	// PlanPage exists while a replacement is under way.
	PlanPage  = "replacing/plan"
	claimPage = "replacing/claim"
	swapPages = "replacing/swaps/"
)

// A claim says whose the swaps are.
type claim struct {
	Token string
	Done  bool // the new content is in place
}

type plan struct {
	Swaps, Made int
	Undoing     bool
}

var (
	errOvertaken = errors.New("another restore began meanwhile")

	replacingGap = graph.Gap{
		Severity: graph.Error, Code: graph.GapIncomplete,
		Message: "a restore has not finished, so any job may be missing or old; the next command that opens the store finishes it",
	}
)

// A replacement works on the swaps of one claim.
type replacement struct {
	backend Backend
	token   string
	plan    plan
}

func replaceBySwaps(ctx context.Context, backend Backend, updates iter.Seq2[Update, error]) error {
	r := replacement{backend: backend, token: rand.Text()}
	err := backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		if plans, err := snapshot.Pages(ctx, []string{PlanPage}); err != nil || len(plans) > 0 {
			return Update{}, cmp.Or(err, errOvertaken)
		}
		return pageUpdate(claimPage, claim{Token: r.token})
	})
	if err != nil {
		return err
	}
	if err := r.stage(ctx, updates); err != nil {
		_ = r.sweep(context.WithoutCancel(ctx)) // what stays is swept by the next replacement
		return err
	}
	return r.finish(ctx)
}

// FinishReplacing carries on a replacement that a process left, or is still at. It fails only if the store is left
// with neither its old content nor the new.
func FinishReplacing(ctx context.Context, backend Backend) error {
	r := replacement{backend: shelving{backend}}
	err := backend.Read(ctx, func(snapshot Snapshot) error {
		claims, err := itemsIn[claim](ctx, snapshot, claimPage)
		if len(claims) > 0 {
			r.token = claims[0].Token
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := r.finish(ctx); errors.Is(err, ErrUnfinished) {
		return err
	}
	return ctx.Err()
}

// write refuses to touch the swaps of a later claim.
func (r *replacement) write(ctx context.Context, plan func(Snapshot, claim) (Update, error)) error {
	return r.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		claims, err := itemsIn[claim](ctx, snapshot, claimPage)
		if err != nil || len(claims) == 0 || claims[0].Token != r.token {
			return Update{}, cmp.Or(err, errOvertaken)
		}
		return plan(snapshot, claims[0])
	})
}

func (r *replacement) writePages(ctx context.Context, pages []Page) error {
	return inParts(pages, func(pages []Page) error {
		return r.write(ctx, func(Snapshot, claim) (Update, error) { return Update{Pages: pages}, nil })
	})
}

func (r *replacement) stage(ctx context.Context, updates iter.Seq2[Update, error]) error {
	jobs, pages := map[string]bool{}, map[string]bool{}
	for update, err := range updates {
		var swaps []swap
		for _, change := range update.Jobs {
			swaps, jobs[strings.Clone(change.ID)] = append(swaps, swap{ID: change.ID, Outline: change.New.Outline.data, Detail: change.New.Detail}), true
		}
		for _, page := range update.Pages {
			swaps, pages[page.Name] = append(swaps, swap{Page: page}), true
		}
		if err != nil {
			return err
		}
		if err := r.add(ctx, swaps); err != nil {
			return err
		}
	}
	var removals []swap
	err := r.backend.Read(ctx, func(snapshot Snapshot) error {
		removals = nil
		names, err := pageNames(ctx, snapshot, contentPages...)
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return pages[name] }) {
			removals = append(removals, swap{Page: Page{Name: name}})
		}
		return cmp.Or(err, snapshot.Outlines(ctx, AllJobs, nil, func(job *Outline) {
			if !jobs[job.ID] {
				removals = append(removals, swap{ID: strings.Clone(job.ID)})
			}
		}))
	})
	for some := range slices.Chunk(removals, jobsAtOnce) {
		if err == nil {
			err = r.add(ctx, some)
		}
	}
	return err
}

func (r *replacement) add(ctx context.Context, swaps []swap) error {
	pages := make([]Page, len(swaps))
	for i := range swaps {
		var err error
		if pages[i], err = newPage(swapPage(r.plan.Swaps+i), swaps[i:i+1]); err != nil {
			return err
		}
	}
	r.plan.Swaps += len(swaps)
	return r.writePages(ctx, pages)
}

// finish stores the plan, if it is this process's, and carries it out. When that fails, it undoes it.
func (r *replacement) finish(ctx context.Context) error {
	var failure error
	if r.plan.Swaps > 0 {
		failure = r.write(ctx, func(Snapshot, claim) (Update, error) { return pageUpdate(PlanPage, r.plan) })
	}
	done := false
	if failure == nil {
		done, failure = r.carryOut(ctx, false)
	}
	if r.plan.Swaps == 0 && ctx.Err() != nil { // one who only helps may leave
		return ctx.Err()
	}
	if ctx = context.WithoutCancel(ctx); failure != nil && !errors.Is(failure, errOvertaken) {
		var err error
		if done, err = r.carryOut(ctx, true); err != nil { // it is done if only the answer to its last write was lost
			return fmt.Errorf("%w: %w", ErrUnfinished, failure)
		}
	}
	_ = r.sweep(ctx) // what stays is swept by the next replacement
	switch {
	case done:
		return nil
	case failure == nil && r.plan.Swaps > 0:
		return errors.New("another process failed to finish it, and undid it")
	}
	return failure
}

// carryOut makes swaps until there is no plan, and reports whether the new content is in place.
func (r *replacement) carryOut(ctx context.Context, undo bool) (done bool, err error) {
	for size, over := jobsAtOnce, false; !over; {
		err := r.write(ctx, func(snapshot Snapshot, c claim) (Update, error) {
			plans, err := itemsIn[plan](ctx, snapshot, PlanPage)
			if over, done = len(plans) == 0, c.Done; err != nil || over {
				return Update{}, err
			}
			plans[0].Undoing = plans[0].Undoing || undo
			return plans[0].next(ctx, snapshot, c, size)
		})
		if size > 1 && errors.Is(err, ErrTooLarge) {
			size, over = size/2, false
		} else if err != nil {
			return false, err
		}
	}
	return done, nil
}

// next is the update that makes up to size more swaps, or ends the plan.
func (p plan) next(ctx context.Context, snapshot Snapshot, c claim, size int) (Update, error) {
	from, to := p.Made, min(p.Made+size, p.Swaps)
	if p.Made = to; p.Undoing {
		from, to = max(0, from-size), from
		p.Made = from
	}
	if from == to {
		update, err := pageUpdate(claimPage, claim{c.Token, !p.Undoing})
		return Update{Pages: append(update.Pages, Page{Name: PlanPage})}, err
	}
	var names []string
	for number := from; number < to; number++ {
		names = append(names, swapPage(number))
	}
	swaps, err := itemsIn[swap](ctx, snapshot, names...)
	if err != nil || len(swaps) != len(names) {
		return Update{}, cmp.Or(err, fmt.Errorf("%w: a part of the restore is missing", ErrDamaged))
	}
	update, err := makeSwaps(ctx, snapshot, swaps)
	for i := 0; err == nil && i < len(names); i++ {
		var page Page
		page, err = newPage(names[i], swaps[i:i+1])
		update.Pages = append(update.Pages, page)
	}
	progress, failure := newPage(PlanPage, []plan{p})
	update.Pages = append(update.Pages, progress)
	return update, cmp.Or(err, failure)
}

func (r *replacement) sweep(ctx context.Context) error {
	var names []string
	err := r.backend.Read(ctx, func(snapshot Snapshot) (err error) {
		names, err = snapshot.PageNames(ctx, swapPages)
		return err
	})
	for some := range slices.Chunk(names, jobsAtOnce) {
		if err == nil {
			err = r.writePages(ctx, removalOf(some))
		}
	}
	return err
}
