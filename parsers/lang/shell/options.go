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
		name, _, hasValue := strings.Cut(arg.text, "=")
		switch {
		case len(arg.text) < 2 || arg.text[0] != '-':
			o.operands = append(o.operands, arg)
		case listed(valued, arg.text):
			if i++; i < len(args) {
				o.given = append(o.given, option{arg.text, args[i]})
			}
		case hasValue && len(name) > 2 && listed(valued, name):
			o.given = append(o.given, option{name, arg.slice(len(name)+1, len(arg.text))})
		case listed(touching, arg.text[:2]):
			o.given = append(o.given, option{arg.text[:2], arg.slice(2, len(arg.text))})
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
