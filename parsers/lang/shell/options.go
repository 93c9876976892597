package shell

import "strings"

// options is a command line split into options with values, and operands.
type options struct {
	given    []option
	operands []value
}

type option struct {
	name string
	value
}

// parseOptions knows the options that take a value, as -e x or --execute=x, and the short ones that may touch it, as
// in -hhost. Any other option is a switch, and is left out.
func parseOptions(args []value, valued, touching string) (o options) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(arg.Text, "=")
		switch {
		case len(arg.Text) < 2 || arg.Text[0] != '-':
			o.operands = append(o.operands, arg)
		case listed(valued, arg.Text):
			if i++; i < len(args) {
				o.given = append(o.given, option{arg.Text, args[i]})
			}
		case hasValue && len(name) > 2 && listed(valued, name):
			o.given = append(o.given, option{name, arg.Slice(len(name)+1, len(arg.Text))})
		case listed(touching, arg.Text[:2]):
			o.given = append(o.given, option{arg.Text[:2], arg.Slice(2, len(arg.Text))})
		}
	}
	return o
}

func (o options) all(names string) (values []value) {
	for _, given := range o.given {
		if listed(names, given.name) {
			values = append(values, given.value)
		}
	}
	return values
}

func (o options) last(names string) value {
	if values := o.all(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return value{}
}
