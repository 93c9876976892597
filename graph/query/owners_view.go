package query

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// ShowOwners gives each table of a view the names of today's owners.
func ShowOwners(ctx context.Context, r store.Reader, view *View) error {
	annotations, err := r.Annotations(ctx, OwnerKeys...)
	if err != nil {
		return err
	}
	names := make([]string, len(view.Tables))
	for i := range view.Tables {
		names[i] = view.Tables[i].Name
	}
	owners, err := store.Ask(ctx, r, func(ix *store.Index) (map[string][]string, error) {
		nodes, err := ix.Named(ctx, names, store.ByWrite, store.ByDeclared)
		d, owners := NewDirectory(annotations), map[string][]string{}
		for _, n := range nodes {
			owners[n.Name] = OwnerNames(d.ofVertex(n))
		}
		return owners, err
	})
	for i := range view.Tables {
		view.Tables[i].Owners = owners[names[i]]
	}
	return err
}

// A TagMark is a column of a drawn table that holds a tagged value.
type TagMark struct {
	Column  string  `json:"column" doc:"* for those that have no known name"`
	Field   string  `json:"field,omitempty"`
	Arrives Arrival `json:"arrives" enum:"tagged,copy,derived,masked"`
}

// Show marks the columns of a view's tables that the tag reaches, the most exposed first.
func (r *TagReach) Show(view *View) {
	cards := make(map[string]*ViewCard, len(view.Tables))
	for i := range view.Tables {
		cards[view.Tables[i].Name] = &view.Tables[i]
	}
	for _, h := range r.holdings {
		if card := cards[h.table]; card != nil {
			card.Tagged = append(card.Tagged, TagMark{h.column, h.field, byExposure[h.form]})
		}
	}
}
