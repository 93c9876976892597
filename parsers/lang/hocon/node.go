package hocon

import "strings"

// A Node is a text, an object or a list. Its methods accept nil, which is what a missing key gives.
type Node struct {
	Key      string
	Line     int
	Text     string
	Children []*Node // in order; an object may repeat a key
	IsList   bool
	IsObject bool
}

// Get finds the first of the keys that is there, in any letter case and with any of - _ . between its words. A key
// with dots may also be nested.
func (n *Node) Get(keys ...string) *Node {
	if n == nil {
		return nil
	}
	for _, key := range keys {
		for i := len(n.Children) - 1; i >= 0; i-- {
			if sameKey(n.Children[i].Key, key) {
				return n.Children[i]
			}
		}
		if outer, inner, ok := strings.Cut(key, "."); ok {
			if found := n.Get(outer).Get(inner); found != nil {
				return found
			}
		}
	}
	return nil
}

func sameKey(a, b string) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(a) && partsWords(a[i]) {
			i++
		}
		for j < len(b) && partsWords(b[j]) {
			j++
		}
		if i == len(a) || j == len(b) || a[i]|0x20 != b[j]|0x20 {
			return i == len(a) && j == len(b)
		}
	}
}

func partsWords(c byte) bool { return c == '-' || c == '_' || c == '.' }

// Items gives the items of a list. Anything else is a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.IsList:
		return n.Children
	}
	return []*Node{n}
}

// Fields gives the members of an object, or the items of a list.
func (n *Node) Fields() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Strings gives the texts under the first of the keys that has any.
func (n *Node) Strings(keys ...string) (texts []string) {
	for _, key := range keys {
		for _, item := range n.Get(key).Items() {
			if text := strings.TrimSpace(item.Text); text != "" {
				texts = append(texts, text)
			}
		}
		if len(texts) > 0 {
			break
		}
	}
	return texts
}

// First gives the first of Strings.
func (n *Node) First(keys ...string) string {
	if texts := n.Strings(keys...); len(texts) > 0 {
		return texts[0]
	}
	return ""
}
