package export

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// JSON writes a traversal's answer a piece at a time, so that a large one is never held as text.
func JSON(w io.Writer, lineage *query.Lineage) error {
	out := startJSON(w, lineage.Tables)
	addAll(out, lineage.Edges)
	return out.finish(lineage)
}

func writeJSON(ctx context.Context, w io.Writer, s *selection) error {
	tables := slices.Clone(s.tables)
	for i := range tables {
		tables[i].Name = s.label(tables[i].Name)
	}
	out := startJSON(w, tables)
	err := s.eachLink(ctx, func(link *graph.Link) error {
		addAll(out, []graph.Link{*link})
		return out.err
	})
	if err != nil {
		return err
	}
	return out.finish(new(query.Lineage))
}

// A jsonStream writes a graph.Lineage. After an error it writes nothing more.
type jsonStream struct {
	w       io.Writer
	piece   bytes.Buffer
	encoder *json.Encoder
	inList  bool // the open list has an item
	err     error
}

func startJSON(w io.Writer, tables []query.Node) *jsonStream {
	out := &jsonStream{w: w}
	out.encoder = json.NewEncoder(&out.piece)
	out.encoder.SetEscapeHTML(false)
	out.write([]byte(`{"tables":[`))
	addAll(out, tables)
	out.write([]byte(`],"edges":[`))
	out.inList = false
	return out
}

func addAll[T any](out *jsonStream, items []T) {
	for chunk := range slices.Chunk(items, 512) {
		out.piece.Reset()
		if out.err == nil {
			out.err = out.encoder.Encode(chunk)
		}
		if out.err != nil {
			return
		}
		// The chunk's own brackets go: the first becomes the comma after the chunk before.
		text := bytes.TrimSuffix(out.piece.Bytes(), []byte("]\n"))
		if text[0] = ','; !out.inList {
			text = text[1:]
		}
		out.write(text)
		out.inList = true
	}
}

func (out *jsonStream) write(text []byte) {
	if out.err == nil {
		_, out.err = out.w.Write(text)
	}
}

// finish writes what follows a lineage's edges.
func (out *jsonStream) finish(lineage *query.Lineage) error {
	out.write([]byte(`],"truncated":` + strconv.FormatBool(lineage.Truncated)))
	if len(lineage.DeadEnds) > 0 {
		out.write([]byte(`,"deadEnds":[`))
		out.inList = false
		addAll(out, lineage.DeadEnds)
		out.write([]byte(`]`))
	}
	if lineage.Gaps != nil {
		out.write([]byte(`,"gaps":`))
		out.inList = false
		addAll(out, []*query.Doubts{lineage.Gaps})
	}
	if lineage.AsOf != nil {
		out.write([]byte(`,"asOf":`))
		out.inList = false
		addAll(out, []*store.Dated{lineage.AsOf})
	}
	out.write([]byte("}\n"))
	return out.err
}
