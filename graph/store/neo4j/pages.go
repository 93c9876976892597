package neo4j

import (
	"context"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	findPage  = `MATCH (p:RiverheadPage {name: name}) USING INDEX p:RiverheadPage(name) `
	putPages  = `UNWIND $rows AS row MERGE (p:RiverheadPage {name: row[0]}) SET p.data = row[1]`
	dropPages = `UNWIND $rows AS name ` + findPage + `DELETE p`

	putSources  = `UNWIND $rows AS row MERGE (s:Source {name: row.name}) SET s = row`
	dropSources = `UNWIND $rows AS name MATCH (s:Source {name: name}) DELETE s`
)

func (s *snapshot) PageNames(ctx context.Context, prefix string) (names []string, err error) {
	query := `MATCH (p:RiverheadPage) USING INDEX p:RiverheadPage(name) WHERE p.name STARTS WITH $prefix RETURN p.name`
	err = s.each(ctx, query, params{"prefix": text(prefix)}, func(row []any) error {
		names = append(names, original(row[0]))
		return nil
	})
	return names, err
}

func (s *snapshot) Pages(ctx context.Context, names []string) (pages []store.Page, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	err = s.each(ctx, `UNWIND $names AS name `+findPage+`RETURN name, p.data`, params{"names": mapped(names, text)}, func(row []any) error {
		pages = append(pages, store.Page{Name: original(row[0]), Data: as[[]byte](row[1])})
		return nil
	})
	return pages, err
}

// changePages also keeps a Source node for each source, which only users' queries read.
func (s *snapshot) changePages(ctx context.Context, pages []store.Page) error {
	put, drop := statement{query: putPages}, statement{query: dropPages}
	putNodes, dropNodes := statement{query: putSources}, statement{query: dropSources}
	for _, page := range pages {
		source, isSource, err := page.Source()
		if err != nil {
			return err
		}
		if len(page.Data) == 0 {
			if drop.rows = append(drop.rows, text(page.Name)); isSource {
				dropNodes.rows = append(dropNodes.rows, text(source.Name))
			}
		} else if put.rows = append(put.rows, []any{text(page.Name), page.Data}); isSource {
			putNodes.rows = append(putNodes.rows, params{
				"name": text(source.Name), "place": text(source.Place), "ingested": source.Ingested, "digest": text(source.ReadWith),
			})
		}
	}
	return s.run(ctx, put, drop, putNodes, dropNodes)
}
