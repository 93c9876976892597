package store

import (
	"context"
	"fmt"
)

type noticeKey struct{}

// WithNotices gives a context under which opening a store tells of slow work before it does it.
func WithNotices(ctx context.Context, tell func(notice string)) context.Context {
	return context.WithValue(ctx, noticeKey{}, tell)
}

// Notify tells whoever asked for notices.
func Notify(ctx context.Context, format string, args ...any) {
	if tell, asked := ctx.Value(noticeKey{}).(func(string)); asked {
		tell(fmt.Sprintf(format, args...))
	}
}
