package jinja

import (
	"maps"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func (r *Renderer) statements(body []statement) {
	for i := range body {
		s := &body[i]
		if r.State == nil {
			return
		}
		r.Spend(1)
		if text, ok := s.node.(*eval.String); ok {
			r.writeText(text)
			continue
		}
		if len(s.at) > 0 {
			r.at = s.at
		}
		r.fork(func() { r.tag(s) })
	}
}

// writeText puts the lines of a template without a file at the line that called it.
func (r *Renderer) writeText(text *eval.String) {
	if text.Marks != nil {
		r.write(text)
		return
	}
	for line := range strings.Lines(text.Text) {
		r.write(&eval.String{Text: line, Marks: r.at})
	}
}

func (r *Renderer) write(text Value) {
	if written, ok := r.State.Get(output).(*eval.Rope); ok {
		if written = written.With(text); written.Size() > r.ValueBytes {
			r.Reserve(written.Size())
		}
		r.Set(output, written)
	}
}

func (r *Renderer) tag(s *statement) {
	r.descend()
	switch tag := s.node.(type) {
	case *printTag:
		r.print(tag)
	case *ifTag:
		if r.Truth(r.value(tag.test)) {
			r.statements(tag.then)
		} else {
			r.statements(tag.otherwise)
		}
	case *forTag:
		r.forTag(tag)
	case *setTag:
		r.setTag(tag)
	case *doTag:
		r.evaluate(tag.value)
	case *Macro:
		r.assign(tag.Name, &closure{tag, r.scope})
	case *withTag:
		inner := r.open(r.scope)
		for i := range tag.sets {
			r.setTag(&tag.sets[i])
		}
		r.statements(tag.body)
		r.clear(inner)
	case *jumpTag:
		r.jump(tag.breaks)
	case *includeTag:
		if t := r.load(tag.file, tag.optional); t != nil {
			r.write(r.printable(r.enter(r.scope, func() { r.topLevel(t) })))
		}
	case *importTag:
		r.importTag(tag)
	case *blockTag:
		block := tag.Macro
		if override, ok := r.blocks[tag.Name]; ok && override != block {
			r.assign("super", &closure{block, r.scope})
			block = override
		}
		r.statements(block.body)
	}
}

func (r *Renderer) print(tag *printTag) {
	r.readLocal = false
	v := r.evaluate(tag.value)
	// So that it names the same table as in a file that the SQL parser reads unrendered.
	if r.env.Open && IsUnknown(v) && IsUnknown(r.Resolve(v)) && !r.readLocal && tag.written != "" && len(tag.written) < 200 && !strings.ContainsAny(tag.written, "\n-") {
		v = Str(tag.written)
	}
	write := func() {
		text := r.printable(v)
		if s, ok := text.(*eval.String); ok && (len(s.Marks) == 0 || !strings.Contains(s.Text, "\n")) {
			placed := *s // a name belongs to the line that uses it
			placed.Marks, text = r.at, &placed
		}
		r.write(text)
	}
	if isText(v) {
		write()
	} else {
		r.fork(write) // so that what gave the value is not run again for each that it could be
	}
}

// printable gives a value's text, as a *eval.String or a *eval.Rope.
func (r *Renderer) printable(v Value) Value {
	if v = r.Outcome(v); IsUnknown(v) {
		v = r.Resolve(v)
	}
	if isText(v) {
		return v
	}
	return new(r.Text(v))
}

func (r *Renderer) setTag(tag *setTag) {
	v := r.evaluate(tag.value)
	if tag.field == "" {
		r.unpack(tag.names, v)
	} else if namespace, ok := r.Resolve(r.lookUp(tag.names[0])).(*eval.Object); ok {
		r.Set(eval.Key{Owner: namespace, Name: tag.field}, v)
	}
}

func (r *Renderer) unpack(names []string, v Value) {
	if len(names) == 1 {
		r.assign(names[0], v)
		return
	}
	v = r.Resolve(v)
	for i, name := range names {
		r.assign(name, r.item(v, i))
	}
}

// capture gives the text of a block.
func (r *Renderer) capture(body []statement) Value {
	saved, written := r.frame, r.State.Get(output)
	inner := r.open(r.scope)
	r.loop = nil
	r.Set(output, nothingWritten)
	r.statements(body)
	text := r.State.Get(output)
	r.clear(inner)
	r.Set(output, written)
	if r.frame = saved; text == nil {
		return None
	}
	return text
}

// topLevel renders a template, or the one that it extends with its blocks.
func (r *Renderer) topLevel(t *Template) {
	var parent *extendsTag
	var settings []statement
	blocks := map[string]*Macro(nil)
	for _, s := range t.body {
		if tag, ok := s.node.(*extendsTag); ok {
			parent, blocks = tag, map[string]*Macro{}
		} else if parent == nil {
			continue
		}
		switch tag := s.node.(type) {
		case *blockTag:
			blocks[tag.Name] = tag.Macro
		case *setTag, *Macro, *importTag:
			settings = append(settings, s)
		}
	}
	if parent == nil {
		r.statements(t.body)
		return
	}
	r.statements(settings)
	maps.Copy(blocks, r.blocks)
	r.blocks = blocks
	r.fork(func() {
		r.descend()
		if extended := r.load(parent.file, false); extended != nil {
			r.topLevel(extended)
		}
	})
}

func (r *Renderer) load(file expression, optional bool) *Template {
	name := r.Text(r.value(file))
	if r.Spend(10); r.env.Load != nil && name.Known() {
		if t, ok := r.env.Load(name.Text, r.At().File); ok {
			return t
		}
	}
	if !optional {
		r.Gap(graph.GapMissingFile, name.Text, "the template %s is used, but no one file of the source has that path", name.Text)
	}
	return nil
}

// importTag keeps the scope of the imported template as a namespace.
func (r *Renderer) importTag(tag *importTag) {
	var module Value = new(eval.Unknown("import"))
	if t := r.load(tag.file, false); t != nil {
		saved, written := r.frame, r.State.Get(output)
		r.scope = &scope{owner: r.NewObject(nil)}
		module = r.scope.owner
		r.statements(t.body)
		r.Set(output, written)
		r.frame = saved
	}
	if tag.module != "" {
		r.assign(tag.module, module)
	}
	for i, name := range tag.names {
		r.assign(tag.aliases[i], r.Attribute(module, name))
	}
}
