package jinja

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// mentions reports whether a statement or expression may read a variable of one of the names.
func mentions(node any, names func(string) bool) bool {
	inAny := func(nodes ...any) bool {
		return slices.ContainsFunc(nodes, func(node any) bool { return mentions(node, names) })
	}
	switch node := node.(type) {
	case nil, *eval.String, *constant, *jumpTag:
		return false
	case *variable:
		return names(node.name)
	case []statement:
		return slices.ContainsFunc(node, func(s statement) bool { return mentions(s.node, names) })
	case []argument:
		return slices.ContainsFunc(node, func(a argument) bool { return mentions(a.value, names) })
	case []expression:
		return slices.ContainsFunc(node, func(x expression) bool { return mentions(x, names) })
	case *printTag:
		return mentions(node.value, names)
	case *setTag:
		return mentions(node.value, names)
	case *doTag:
		return mentions(node.value, names)
	case *ifTag:
		return inAny(node.test, node.then, node.otherwise)
	case *forTag:
		return inAny(node.items, node.filter, node.body, node.otherwise)
	case *call:
		return inAny(node.callee, node.arguments)
	case *filter:
		return inAny(node.of, node.arguments)
	case *attribute:
		return mentions(node.of, names)
	case *binary:
		return inAny(node.left, node.right)
	case *sequence:
		return mentions(node.items, names)
	case *dictionary:
		return inAny(node.keys, node.values)
	case *subscript:
		return inAny(node.of, node.key)
	case *slice:
		return inAny(node.of, node.from, node.to)
	case *conditional:
		return inAny(node.test, node.then, node.otherwise)
	case *unary:
		return mentions(node.of, names)
	case *captured:
		return mentions(node.body, names)
	case *lambda:
		return mentions(node.body, names)
	}
	return true
}
