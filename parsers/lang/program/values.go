package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// A Value is one of eval's, an int, a float64, a bool, None, a *Function, *Type, *Instance, *Module or *Call, or a
// Library's own. A list, map or string builder is an *eval.Object that holds one.
type Value = eval.Value

// None is Python's None, and null.
type None struct{}

// Data is a Library's value that stands for rows. Whatever is made from it in an unknown way carries it along.
type Data interface {
	Serial() int
	// Identity is the same when a statement is run again, so that a test of the rows keeps its answer.
	Identity() uint64
}

// A Call is what the program asks of code that is not there: a name, a member, a call or an operator. Unless the Library
// knows better it is also the answer, so a chain of them shows how an unknown value was made.
type Call struct {
	Name   string // [] for an index, []= to set one, and () to call On itself
	On     Value  // nil for a name by itself
	Args   []Value
	Named  []Argument
	Called bool
	At     eval.Origin

	Label   string  // what to call it in a string
	Carries []Data  // the rows that went into it
	Later   []*Call // made on it so far, which may have changed it
	id      uint64
}

// An Argument is passed by name.
type Argument struct {
	Name  string
	Value Value
}

// Arg gives the argument of one of the names, else that at a position, else nil. A position below zero is none.
func (c *Call) Arg(position int, names ...string) Value {
	for _, arg := range c.Named {
		if slices.Contains(names, arg.Name) {
			return arg.Value
		}
	}
	if position >= 0 && position < len(c.Args) {
		return c.Args[position]
	}
	return nil
}

// Parent gives the call that this one was made on, or nil.
func (c *Call) Parent() *Call {
	parent, _ := c.On.(*Call)
	return parent
}

// Find gives the nearest call of one of the names, from this one back along its chain.
func (c *Call) Find(names ...string) *Call {
	for c != nil && !slices.Contains(names, c.Name) {
		c = c.Parent()
	}
	return c
}

// Root gives the first call of the chain.
func (c *Call) Root() *Call {
	for c.Parent() != nil {
		c = c.Parent()
	}
	return c
}

// identity is equal for values that are sure to be, so that a test of one has one answer.
func identity(v Value) uint64 {
	switch v := v.(type) {
	case *eval.String:
		return v.ID + xxhash.Sum64String(v.Text)
	case *Call:
		if v.id == 0 {
			v.id = xxhash.Sum64String(v.Name)*31 + identity(v.On)
			if v.Called {
				v.id = v.id*31 + uint64(v.At.Line)
			}
			for _, arg := range v.Args {
				v.id = v.id*31 + identity(arg)
			}
			v.id |= 1
		}
		return v.id
	case Data:
		return v.Identity()
	case int:
		return uint64(v)
	}
	return 0
}

// maxCarried bounds the rows that one value remembers. A loop over more tables than this is followed table by table.
const maxCarried = 256

// Carried lists the rows behind some values.
func (r *Run) Carried(values ...Value) (data []Data) {
	var add func(v Value, depth int)
	add = func(v Value, depth int) {
		r.m.Spend(depth / 2)
		switch v := v.(type) {
		case Data:
			if len(data) < maxCarried && !slices.Contains(data, v) {
				data = append(data, v)
			}
		case *Call:
			for _, d := range v.Carries {
				add(d, 0)
			}
		case *eval.String:
			for _, d := range r.carriedByText(v) {
				add(d, 0)
			}
		case *eval.Either:
			add(v.Yes, depth)
			add(v.No, depth)
		case *Instance:
			for _, name := range v.scope.order {
				if depth < 2 {
					add(v.scope.held(r, name), depth+1)
				}
			}
		case *eval.Object:
			if depth < 4 && r.hasData {
				add(r.heldBy(v), depth+1)
			}
		case *eval.List:
			for _, item := range v.Items {
				add(item, depth)
			}
		case *eval.Map:
			for _, item := range v.Values {
				add(item, depth)
			}
		}
	}
	for _, v := range values {
		if r.hasData {
			add(v, 0)
		}
	}
	return data
}

// carriedByText finds the rows behind the unknown parts of a string.
func (r *Run) carriedByText(s *eval.String) (data []Data) {
	for rest := s.Text; len(r.inText) > 0 && !s.Known(); {
		_, name, after, found := eval.Placeholders{}.Cut(rest)
		if !found {
			break
		}
		data, rest = append(data, r.inText[name]...), after
	}
	return data
}

func (r *Run) heldBy(o *eval.Object) Value {
	if v := r.m.State.Get(eval.Key{Owner: o}); v != nil {
		return v
	}
	return o.Initial
}

// String makes a known string.
func String(text string) *eval.String { return new(eval.Literal(text)) }

// NewList makes a list that the program may change.
func (r *Run) NewList(items ...Value) *eval.Object { return r.m.NewObject(&eval.List{Items: items}) }

// NewMap makes a map that the program may change. Of equal keys the last counts.
func (r *Run) NewMap(keys, values []Value) *eval.Object {
	entries := &eval.Map{}
	for i, key := range keys {
		entries = r.with(entries, key, values[i])
	}
	return r.m.NewObject(entries)
}

// finished moves what a new list or map has gathered out of the machine's state, which every unknown test copies.
func (r *Run) finished(o *eval.Object) *eval.Object {
	held := r.heldBy(o)
	r.m.Change(o, nil)
	return r.m.NewObject(held)
}

func (r *Run) with(entries *eval.Map, key, v Value) *eval.Map {
	entries, copied := entries.With(key, v)
	r.m.Spend(copied / 32)
	return entries
}

func (r *Run) contents(v Value) Value {
	if o, ok := v.(*eval.Object); ok {
		return r.m.Contents(o)
	}
	return v
}

// Items gives those of a list, or the keys of a map.
func (r *Run) Items(v Value) (items []Value, known bool) {
	switch v := r.contents(v).(type) {
	case *eval.List:
		return v.Items, true
	case *eval.Map:
		return v.Keys, true
	}
	return nil, false
}

// Entries gives those of a map, or nil.
func (r *Run) Entries(v Value) *eval.Map {
	entries, _ := r.contents(v).(*eval.Map)
	return entries
}

// IsText reports whether a value is a string, or is being built into one.
func (r *Run) IsText(v Value) bool {
	_, is := r.contents(v).(*eval.String)
	return is
}

// Text writes a value into a string, as the language would. An unknown one becomes ${name}.
func (r *Run) Text(v Value) eval.String { return r.text(v, 0) }

func (r *Run) text(v Value, depth int) eval.String {
	switch v := r.contents(v).(type) {
	case *eval.String:
		return r.m.Settled(*v)
	case int:
		return eval.Number(v)
	case float64:
		return eval.Literal(strconv.FormatFloat(v, 'g', -1, 64))
	case bool:
		return eval.Literal(strconv.FormatBool(v))
	case None:
		return eval.Literal("null")
	case *eval.List:
		if depth > 2 {
			break
		}
		parts := make([]eval.String, len(v.Items))
		for i, item := range v.Items {
			if parts[i] = r.text(item, depth+1); r.IsText(item) {
				parts[i] = eval.Concat(eval.Literal("'"), parts[i], eval.Literal("'"))
			}
		}
		return *r.m.Sized(eval.Concat(eval.Literal("("), eval.Join(parts, ", "), eval.Literal(")")))
	case *Instance:
		if own := r.memberOfInstance(v, "toString"); own != nil && depth == 0 {
			return r.text(r.Invoke(own, &Call{}), depth+1)
		}
		if name := v.scope.held(r, EnumName); name != nil {
			return r.text(name, depth+1)
		}
	case *Call:
		return r.unknownText(v)
	case Data:
		return r.unknownText(&Call{Name: "rows", Carries: []Data{v}})
	}
	return r.m.Fresh("value")
}

func (r *Run) unknownText(c *Call) eval.String {
	name := labelOf(c)
	if len(c.Carries) > 0 {
		if name += "_of_" + strconv.Itoa(c.Carries[0].Serial()); r.inText == nil {
			r.inText = map[string][]Data{}
		}
		r.inText[name] = c.Carries
	} else if isDate(c) {
		name = "date"
	} else if value, given := r.Vars[name]; given {
		return eval.Received(value)
	} else {
		name = r.toldApart(name, c)
	}
	return r.m.Settled(eval.String{Text: "${" + name + "}", ID: identity(c), Whole: true})
}

// toldApart numbers a name that stands for the answers to different questions, so that their tables are not taken for one.
func (r *Run) toldApart(name string, c *Call) string {
	var asked uint64
	for depth := 0; c != nil && depth < 4; c, depth = c.Parent(), depth+1 {
		for _, arg := range append([]Value{c.On}, c.Args...) {
			if s, ok := arg.(*eval.String); ok {
				asked = asked*31 + xxhash.Sum64String(s.Text)
			}
		}
	}
	if asked == 0 {
		return name
	}
	if r.variants[name] == nil {
		r.variants[name] = map[uint64]int{}
	}
	seen := r.variants[name]
	if seen[asked] == 0 {
		seen[asked] = len(seen) + 1
	}
	if seen[asked] == 1 {
		return name
	}
	return name + "_" + strconv.Itoa(seen[asked])
}

func labelOf(c *Call) string {
	for at := c; at != nil; at = at.Parent() {
		if at.Label != "" {
			return at.Label
		}
		if at.Name != "" && at.Name != "toString" && WordEnd(at.Name, 0, "") == len(at.Name) && (!at.Called || at.Parent() == nil) {
			return at.Name
		}
	}
	return "value"
}

// isDate reports whether a value comes from the clock or the calendar. The tables of all days are one.
func isDate(c *Call) bool {
	for depth := 0; c != nil && depth < 20; c, depth = c.Parent(), depth+1 {
		switch strings.ToLower(c.Name) {
		case "strftime", "now", "today", "utcnow", "isoformat", "timedelta", "localdate", "localdatetime", "calendar", "simpledateformat",
			"datetimeformatter", "fastdateformat", "currenttimemillis", "ds", "ds_nodash", "execution_date", "logical_date":
			return true
		}
	}
	return false
}

// truth decides a test. What is unknown goes both ways.
func (r *Run) truth(v Value) bool {
	switch v := r.contents(v).(type) {
	case bool:
		return v
	case nil, None:
		return false
	case int:
		return v != 0
	case float64:
		return v != 0
	case *eval.String:
		return v.Text != "" && (!v.Whole || r.m.Ask("true", *v))
	case *eval.List:
		return len(v.Items) > 0
	case *eval.Map:
		return len(v.Keys) > 0
	case *Call:
		if v.Name == "not" && v.On != nil {
			return !r.truth(v.On)
		}
		return r.m.Decide(eval.Question(identity(v), "true"))
	}
	return true
}
