package resolve

import (
	"strconv"

	"github.com/riverhead-lineage/riverhead/graph"
)

// Sent is SQL that a program sends over one of its connections, each of which keeps its settings and temporary tables.
type Sent struct {
	Script
	Client   string
	Bindings []Binding
}

// A Binding gives a name, for the rest of a connection, to something that its own SQL could not reach: a dataset of
// another system, or the rows of a query there. With neither, it is rows of which nothing is known.
type Binding struct {
	Name    string
	Dataset *Dataset
	Query   *Sent
}

// Trace implements Unit.
func (sent Sent) Trace(s *Session) {
	c := s.clientOf(&sent)
	for _, b := range sent.Bindings {
		var def *table
		switch {
		case b.Dataset != nil:
			def = s.dataset(*b.Dataset)
		case b.Query != nil && s.pass == declaring:
			def = Stream{}.asTable(s, b.Name, nil)
		case b.Query != nil:
			def = s.clientOf(b.Query).lastRows().asTable(s, b.Name, func(i int, f Field) string {
				if f.Name == "" {
					return "_c" + strconv.Itoa(i)
				}
				return f.Name
			})
		default:
			def = &table{Table: graph.Table{Name: b.Name}, traits: traits{temporary: &temporary{}}}
		}
		if c.bound == nil {
			c.bound = make(map[string]*table)
		}
		c.bound[lowerName(b.Name)] = def
	}
	if sent.Text != "" {
		s.client, sent.Continues = c, true
		sent.Script.Trace(s)
	}
}

// clientOf gives the connection, ready for the script.
func (s *Session) clientOf(sent *Sent) *client {
	c := s.clients[sent.Client]
	if c == nil {
		if c = s.connect(&sent.Script); s.clients == nil {
			s.clients = make(map[string]*client)
		}
		s.clients[sent.Client] = c
	}
	c.script = &sent.Script
	return c
}

// scriptsOf gives the SQL that a unit holds as text.
func scriptsOf(unit Unit) (scripts []Script) {
	switch unit := unit.(type) {
	case Script:
		return []Script{unit}
	case Sent:
		for _, b := range unit.Bindings {
			if b.Query != nil {
				scripts = append(scripts, b.Query.Script)
			}
		}
		return append(scripts, unit.Script)
	}
	return nil
}
