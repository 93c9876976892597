package oozie

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
)

const maxXMLDepth = 100

// An element has its name without a namespace. A nil element is an absent one.
type element struct {
	name       string
	line       int
	attributes map[string]string
	text       []byte
	children   []*element
}

// parse gives a file's root element, or raises a gap.
func parse(job parsers.Builder, file parsers.File) *element {
	// A few helper workflows serve all the others.
	root, _ := job.Once("oozie "+file.Path, func(job parsers.Builder) any { return decode(job, file) }).(*element)
	return root
}

func decode(job parsers.Builder, file parsers.File) *element {
	decoder := xml.NewDecoder(strings.NewReader(file.Text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && len(open[0].children) > 0:
			return open[0].children[0]
		case err == nil && len(open) > maxXMLDepth:
			err = fmt.Errorf("elements nest too deep in line %d", line)
			fallthrough
		case err != nil:
			job.Gap(schedule.Unreadable(file, err, "XML"))
			return nil
		}
		switch inner := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, line: line, attributes: map[string]string{}}
			for _, attribute := range token.Attr {
				e.attributes[attribute.Name.Local] = attribute.Value
			}
			inner.children, open = append(inner.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			inner.text = append(inner.text, token...)
		}
	}
}

func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

func (e *element) child(name string) *element { return append(e.all(name), nil)[0] }

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(string(e.text))
}
