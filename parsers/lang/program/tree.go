// Package program evaluates Python, Java and Scala without running them. Their parsers lower each to one tree, and what
// the program asks of code that is not there goes to a Library.
package program

// A Language says how one language differs from the others, once it is a tree.
type Language struct {
	Name       string
	Extensions []string
	Parse      func(text string) *Node

	Declares      bool // variables are declared, members need no this, and definitions count from the top of their block
	BareCalls     bool // a method with no parameters is called by its name alone, and a block has a value
	ImportsByPath bool // an import names a file, and not a class
}

// A Kind says what a Node's Text and Kids are. A kid that is left out is nil.
type Kind uint8

// The kinds of node. Any may stand as a statement.
const (
	Name     Kind = iota // Text
	Str                  // Text
	Number               // Text
	Constant             // Text: true, false or null
	Joined               // the texts of Kids, end to end
	Member               // Kids[0].Text
	Apply                // Kids[0](Kids[1:])
	Named                // an argument Text=Kids[0]
	Spread               // *Kids[0], or ** if Text says so
	Index                // Kids[0][Kids[1]]
	Slice                // Kids[0][Kids[1]:Kids[2]]
	Binary               // Kids[0] Text Kids[1]
	Unary                // Text Kids[0]
	List                 // Kids
	Dict                 // Kids are Lists of a key and a value, or Spreads
	Collect              // the list of what Kids[0] yields; a map of pairs if Text says "map"
	Yield                // Kids[0]
	Func                 // Text(Kids[1:]) with the body Kids[0]; each parameter is a Param
	Param                // Text, with the default Kids[0]
	Class                // Text with the body Kids[0], the List of bases Kids[1], and the constructor's Params
	Decorate             // Kids[0], a Func or Class, passed through Kids[1:]

	Block   // Kids
	Assign  // Kids[0] = Kids[1]; with Text, Kids[0] Text= Kids[1]
	Declare // Kids[0], a Name or a List of them, = Kids[1]
	If      // Kids[0] then Kids[1] else Kids[2]
	For     // Kids[0] in Kids[1] do Kids[2]
	While   // Kids[0] do Kids[1] and then Kids[2]
	Try     // Kids[0], finally Kids[1], and the handlers Kids[2:]
	With    // Kids[0] as Kids[1] do Kids[2]
	Switch  // Kids[0], which a Break leaves
	Return  // Kids[0]
	Break
	Continue
	Raise
	Import  // the dotted path Text, bound to the Name Kids[0]; without that, all of its members are
	Global  // Text
	Unknown // a test or value that nothing tells
	Broken  // Text could not be parsed
)

// Flags say more of a Node.
type Flags uint8

// The flags.
const (
	Static     Flags = 1 << iota // a member of its class, and not of an instance
	Singleton                    // a Class with one instance, which goes by its name
	Valued                       // a Func that gives the value of its body
	Bare                         // a Func that is called wherever it is named; an Import of only a path's first name
	Constructs                   // a Func that is a constructor; an Apply with new
	Rest                         // a Param that takes the other arguments
	RestByName                   // a Param that takes the other named arguments
)

// A Node is a statement or an expression. Trees are shared between goroutines, and never change.
type Node struct {
	Kind  Kind
	Flags Flags
	Line  int32
	Text  string
	Kids  []*Node
}

// Has reports whether a flag is set.
func (n *Node) Has(flag Flags) bool { return n.Flags&flag != 0 }

// Walk visits a tree from the top, and goes into each node for which visit is true.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}
