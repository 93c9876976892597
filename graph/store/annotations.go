package store

import (
	"context"
	"slices"
)

// An Annotation says something of a table, column or job, such as its owner or a tag. It belongs to a source.
type Annotation struct {
	Source  string
	Subject string
	Key     string
	Value   string
}

func (s *store) Annotations(ctx context.Context) ([]Annotation, error) {
	return read(ctx, s, func(snapshot Snapshot) ([]Annotation, error) {
		return itemsUnder[Annotation](ctx, snapshot, annotationPages)
	})
}

func (s *store) Annotate(ctx context.Context, source string, annotations []Annotation) error {
	if err := checkSourceName(source); err != nil {
		return err
	}
	name, annotations := pagesOf(annotationPages, source), slices.Clone(annotations)
	for i := range annotations {
		annotations[i].Source = source
	}
	return s.backend.Write(ctx, func(snapshot Snapshot) (Update, error) {
		stored, err := itemsIn[Annotation](ctx, snapshot, name)
		if err != nil || slices.Equal(stored, annotations) {
			return Update{}, err
		}
		return pageUpdate(name, annotations...)
	})
}
