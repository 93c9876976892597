package store

import (
	"bytes"
	"context"
	"fmt"
)

// A swap holds the job of an ID, or else the page of a name. Without any data, it stands for their absence.
type swap struct {
	ID      string
	Outline string
	Detail  []byte
	Page    Page
}

func swapPage(number int) string { return fmt.Sprintf("%s%09d", swapPages, number) }

// makeSwaps gives the update that stores what the swaps hold, and leaves in them what it displaces.
func makeSwaps(ctx context.Context, snapshot Snapshot, swaps []swap) (update Update, err error) {
	var ids, names []string
	for _, s := range swaps {
		if s.ID != "" {
			ids = append(ids, s.ID)
		} else {
			names = append(names, s.Page.Name)
		}
	}
	jobs, data := map[string]*Outline{}, map[string][]byte{}
	if err := snapshot.Outlines(ctx, ByID, ids, func(job *Outline) { jobs[job.ID] = job }); err != nil {
		return update, err
	}
	details, err := snapshot.Details(ctx, ids)
	if err != nil {
		return update, err
	}
	pages, err := snapshot.Pages(ctx, names)
	if err != nil {
		return update, err
	}
	for _, page := range pages {
		data[page.Name] = page.Data
	}
	for i, s := range swaps {
		if s.ID == "" {
			update.Pages, swaps[i].Page.Data = append(update.Pages, s.Page), data[s.Page.Name]
			continue
		}
		change := Change{ID: s.ID, Old: jobs[s.ID]}
		if swaps[i] = (swap{ID: s.ID}); change.Old != nil {
			swaps[i].Outline, swaps[i].Detail = change.Old.data, details[s.ID]
		}
		if s.Outline == swaps[i].Outline && bytes.Equal(s.Detail, swaps[i].Detail) {
			continue
		}
		if change.New, err = s.record(); err != nil {
			return update, err
		}
		update.Jobs = append(update.Jobs, change)
	}
	return update, nil
}

func (s swap) record() (*Record, error) {
	if s.Outline == "" {
		return nil, nil
	}
	outline, err := ParseOutline(s.Outline)
	if err != nil {
		return nil, err
	}
	job, err := decode(outline, s.Detail)
	return &Record{outline, s.Detail, job}, err
}
