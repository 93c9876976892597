package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// valueMethod answers a method of a string, list, map or number, or gives nil.
func (r *Run) valueMethod(c *Call) Value {
	r.m.Spend(1)
	switch c.Name {
	case "get", "getOrElse", "orElse": // of an option
		if _, isNone := c.On.(None); isNone {
			return c.Arg(0)
		}
		if _, isCollection := r.Items(c.On); !isCollection || len(c.Args) == 0 {
			return c.On
		}
	case "foreach", "map", "flatMap", "ifPresent": // likewise
		f, isFunction := c.Arg(0).(*Function)
		if _, isNone := c.On.(None); isNone {
			return c.On
		} else if isFunction && r.IsText(c.On) {
			return r.Invoke(f, &Call{Args: []Value{c.On}, Called: true, At: c.At})
		}
	case "toAbsolutePath", "normalize", "toPath", "toFile", "toUri", "getPath", "getAbsolutePath", "getCanonicalPath":
		if r.IsText(c.On) {
			return c.On
		}
	case "equals":
		return r.equal(c.On, c.Arg(0))
	case "length", "size":
		return r.size(c.On)
	case "isEmpty", "nonEmpty":
		if size, known := r.size(c.On).(int); known {
			return (size == 0) == (c.Name == "isEmpty")
		}
	case "contains", "containsKey", "has_key":
		return r.contains(c.On, c.Arg(0))
	case "toString", "toInt", "asInstanceOf", "intValue":
		if n, ok := r.Text(c.On).Integer(); ok && c.Name == "toInt" {
			return n
		} else if c.Name == "toString" {
			return new(r.Text(c.On))
		}
		return c.On
	}
	held, _ := c.On.(*eval.Object)
	switch v := r.contents(c.On).(type) {
	case *eval.String:
		return r.textMethod(*v, held, c)
	case *eval.Map:
		if own := r.mapMethod(v, held, c); own != nil {
			return own
		}
		return r.listMethod(r.pairs(v), held, c)
	case *eval.List:
		return r.listMethod(v.Items, held, c)
	case int:
		if other, ok := c.Arg(0).(int); ok {
			return r.arithmetic(c.Name, v, other)
		}
	}
	return nil
}

// addTo puts a value into a list, map or string builder; with each, all that the value holds.
func (r *Run) addTo(o *eval.Object, v Value, each bool) {
	items, isList := r.Items(v)
	if entries := r.Entries(v); entries != nil && r.Entries(o) != nil {
		items, each = r.pairs(entries), true
	}
	if !each || !isList {
		items = []Value{v}
	}
	r.m.Spend(len(items) / 16)
	switch held := r.m.Contents(o).(type) {
	case *eval.List:
		r.m.Change(o, held.With(items...))
	case *eval.String:
		r.m.Change(o, r.m.Sized(eval.Concat(*held, r.Text(v))))
	case *eval.Map:
		for _, item := range items {
			if pair, _ := r.Items(item); len(pair) == 2 {
				r.put(o, pair[0], pair[1])
			}
		}
	}
}

func (r *Run) put(o *eval.Object, key, v Value) {
	switch held := r.m.Contents(o).(type) {
	case *eval.Map:
		r.m.Change(o, r.with(held, key, v))
	case *eval.List:
		if i, ok := key.(int); ok && i >= 0 && i < len(held.Items) {
			r.m.Spend(len(held.Items) / 32)
			r.m.Change(o, &eval.List{Items: slices.Replace(slices.Clone(held.Items), i, i+1, v)})
		} else {
			r.addTo(o, v, false)
		}
	}
}

func (r *Run) pairs(entries *eval.Map) []Value {
	pairs := make([]Value, len(entries.Keys))
	r.m.Spend(len(pairs) / 8)
	for i, key := range entries.Keys {
		pairs[i] = r.NewList(key, entries.Values[i])
	}
	return pairs
}

func (r *Run) mapMethod(entries *eval.Map, held *eval.Object, c *Call) Value {
	key := c.Arg(0)
	switch c.Name {
	case "get", "getOrDefault", "getOrElse", "pop", "remove", "setdefault", "apply", "getProperty", "getString":
		if v := r.entry(entries, key); v != nil {
			if c.Name == "pop" || c.Name == "remove" {
				r.m.Change(held, entries.Without(key))
			}
			return v
		}
		if c.Name == "setdefault" && len(c.Args) == 2 {
			r.put(held, key, c.Args[1])
		}
		return cmp.Or[Value](c.Arg(1, "default"), None{})
	case "put", "putIfAbsent", "setProperty":
		r.put(held, key, c.Arg(1))
		return None{}
	case "update", "putAll":
		r.addTo(held, key, true)
		for _, arg := range c.Named {
			r.put(held, String(arg.Name), arg.Value)
		}
		return None{}
	case "items", "iteritems", "entrySet", "toList", "toSeq":
		return r.NewList(r.pairs(entries)...)
	case "keys", "keySet", "iterkeys":
		return r.NewList(slices.Clone(entries.Keys)...)
	case "values", "itervalues":
		return r.NewList(slices.Clone(entries.Values)...)
	case "copy", "toMap", "asJava", "asScala":
		return r.m.NewObject(entries)
	}
	if !c.Called { // settings are often read as attributes
		return entries.Field(c.Name)
	}
	return nil
}

func (r *Run) listMethod(items []Value, held *eval.Object, c *Call) Value {
	at := &Node{Line: int32(c.At.Line)}
	if i, ok := tupleIndex(c.Name); ok {
		return r.index(held, i, at)
	}
	switch c.Name {
	case "append", "add", "insert", "extend", "addAll", "update", "appendAll":
		if len(c.Args) > 0 {
			r.addTo(held, c.Args[len(c.Args)-1], c.Name != "append" && c.Name != "add" && c.Name != "insert")
		}
		return held
	case "remove":
		r.m.Change(held, &eval.List{Items: slices.DeleteFunc(slices.Clone(items), func(item Value) bool { return eval.Same(item, c.Arg(0)) })})
		return None{}
	case "get", "apply":
		return r.index(held, c.Arg(0), at)
	case "head", "getKey":
		return r.index(held, 0, at)
	case "last", "getValue", "pop":
		return r.index(held, cmp.Or[Value](c.Arg(0), -1), at)
	case "tail":
		return r.slice(held, 1, None{})
	case "toList", "toSeq", "toArray", "toSet", "asScala", "asJava", "stream", "parallelStream", "iterator", "collect", "distinct", "sorted", "par",
		"copy", "sort", "sortBy", "reverse", "toVector", "tolist", "result":
		return r.NewList(slices.Clone(items)...)
	case "toMap":
		return r.mapOfPairs(held)
	case "indices":
		return r.numbers(0, len(items), 1)
	case "zip":
		return r.zip(held, c.Arg(0))
	case "zipWithIndex":
		return r.zip(held, r.numbers(0, len(items), 1))
	case "mkString":
		if len(c.Args) == 3 {
			return r.m.Sized(eval.Concat(r.Text(c.Args[0]), r.Text(r.joinItems(held, r.Text(c.Args[1]))), r.Text(c.Args[2])))
		}
		return r.joinItems(held, r.Text(cmp.Or[Value](c.Arg(0), String(""))))
	case "reduce", "reduceLeft":
		return r.reduce(c.Arg(len(c.Args)-1), slices.Concat(c.Args[:max(len(c.Args)-1, 0)], items), c)
	case "foldLeft", "fold":
		if len(c.Args) == 2 {
			return r.reduce(c.Args[1], slices.Concat(c.Args[:1], items), c)
		}
	case "map", "flatMap", "foreach", "forEach", "filter", "filterNot", "withFilter":
		if len(c.Args) == 1 {
			return r.each(items, c)
		}
	}
	return nil
}

func (r *Run) each(items []Value, c *Call) Value {
	result, filters := r.NewList(), strings.Contains(strings.ToLower(c.Name), "filter")
	f, _ := c.Args[0].(*Function)
	for _, item := range items {
		r.m.Fork(func() {
			args := []Value{item}
			if parts, isPair := r.Items(item); isPair && f != nil && len(f.def.Kids) > 2 {
				args = parts
			}
			switch v := r.Invoke(c.Args[0], &Call{Args: args, Called: true, At: c.At}); {
			case r.m.State == nil || strings.HasPrefix(c.Name, "for"):
			case !filters:
				r.addTo(result, v, c.Name == "flatMap")
			case isUnknown(v) || r.truth(v) == (c.Name != "filterNot"):
				r.addTo(result, item, false)
			}
		})
	}
	return r.finished(result)
}

func (r *Run) reduce(function Value, items []Value, c *Call) Value {
	if len(items) == 0 || function == nil {
		return None{}
	}
	sum := items[0]
	for _, item := range items[1:] {
		sum = r.Invoke(function, &Call{Args: []Value{sum, item}, Called: true, At: c.At})
	}
	return sum
}
