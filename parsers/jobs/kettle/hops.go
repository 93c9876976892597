package kettle

import "slices"

// A network is the steps or entries of a file, with the enabled hops between them.
type network struct {
	next, previous map[*element][]*element
	switchedOff    map[*element]bool // has hops, and all are disabled
}

// An entry may be drawn several times, each copy with its own number.
type place struct{ name, copy string }

func newNetwork(root *element, nodes []*element, hopPath string) network {
	n := network{map[*element][]*element{}, map[*element][]*element{}, map[*element]bool{}}
	at := func(name, number string) place {
		if number == "0" {
			number = ""
		}
		return place{name, number}
	}
	places := make(map[place]*element, len(nodes))
	for _, node := range nodes {
		places[at(node.get("name"), node.get("nr"))] = node
	}
	for hop := range root.all(hopPath) {
		from, to := places[at(hop.get("from"), hop.get("from_nr"))], places[at(hop.get("to"), hop.get("to_nr"))]
		if from == nil || to == nil {
			continue
		}
		if hop.get("enabled") != "N" {
			n.next[from] = append(n.next[from], to)
			n.previous[to] = append(n.previous[to], from)
		}
		for _, end := range []*element{from, to} {
			n.switchedOff[end] = len(n.next[end])+len(n.previous[end]) == 0
		}
	}
	return n
}

// order gives all that can be reached from the starts, each after whatever leads to it, loops aside.
func (n network) order(starts []*element) []*element {
	var order []*element
	seen := map[*element]bool{}
	var visit func(nodes []*element)
	visit = func(nodes []*element) {
		for _, node := range slices.Backward(nodes) {
			if !seen[node] {
				seen[node] = true
				visit(n.next[node])
				order = append(order, node)
			}
		}
	}
	visit(starts)
	slices.Reverse(order)
	return order
}
