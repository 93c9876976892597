package review

import (
	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

// maxBoxes keeps the picture readable, and within what Mermaid draws.
const maxBoxes = 50

const broken = "broken"

var styles = map[string]string{
	broken:       "fill:#ffd7d5,stroke:#cf222e,color:#1f2328",
	diff.Changed: "fill:#fff1b8,stroke:#9a6700,color:#1f2328",
	diff.Added:   "fill:#d2f4d3,stroke:#1a7f37,color:#1f2328",
	diff.Removed: "fill:#eaeef2,stroke:#6e7781,color:#57606a",
}

type drawing struct {
	export.Picture
	boxes  map[string]bool
	arrows map[[2]string]bool
}

// picture draws the breaks, then the changes, then what is downstream of them, nearest first, while there is room.
func picture(r *diff.Report) export.Picture {
	d := drawing{export.Picture{Styles: styles}, map[string]bool{}, map[[2]string]bool{}}
	for _, b := range r.Breaks {
		d.box(b.Target, broken)
	}
	for _, t := range r.Tables {
		d.box(t.Name, t.Status)
	}
	for _, b := range r.Breaks {
		d.arrow(export.Arrow{From: b.Table, To: b.Target, Label: b.Column})
	}
	farthest := 0
	for _, t := range r.Tables {
		for _, c := range t.Changes {
			switch c.Kind {
			case diff.EdgeAdded:
				d.arrow(export.Arrow{From: c.From, To: t.Name, Label: diff.Added})
			case diff.EdgeRemoved:
				d.arrow(export.Arrow{From: c.From, To: t.Name, Label: diff.Removed, Dashed: true})
			}
		}
		if len(t.Downstream) > 0 {
			farthest = max(farthest, t.Downstream[len(t.Downstream)-1].Distance)
		}
	}
	for distance := 1; distance <= min(farthest, maxBoxes); distance++ {
		for _, t := range r.Tables {
			for _, reached := range t.Downstream {
				if reached.Distance == distance && d.boxes[reached.Via] {
					d.arrow(export.Arrow{From: reached.Via, To: reached.Table})
				}
			}
		}
	}
	return d.Picture
}

// box reports whether the table is in the picture.
func (d *drawing) box(name, class string) bool {
	if name != "" && !d.boxes[name] && len(d.boxes) < maxBoxes {
		d.boxes[name], d.Boxes = true, append(d.Boxes, export.Box{Name: name, Class: class})
	}
	return d.boxes[name]
}

func (d *drawing) arrow(a export.Arrow) {
	if ends := [2]string{a.From, a.To}; a.From != a.To && a.From != "" && !d.arrows[ends] && len(d.arrows) < 4*maxBoxes && d.box(a.To, "") && d.box(a.From, "") {
		d.arrows[ends], d.Arrows = true, append(d.Arrows, a)
	}
}
