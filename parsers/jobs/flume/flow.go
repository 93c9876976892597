package flume

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A flow is the events that one source takes from one dataset, with the headers that decide where they go.
type flow struct {
	source  *component
	from    resolve.Dataset
	headers map[string]string // one whose value differs from event to event has ${name}
	altered bool              // code that is not read may have set any header
}

// quietInterceptors set no header that names a dataset.
var quietInterceptors = strings.Fields("timestamp host regex_filter search_replace")

var knownSelector = lazy.Regexp(`(?i)^$|replicating|multiplexing|load_?balancing`)

func (c config) flowsOf(source *component) (flows []flow) {
	if !knownSelector().MatchString(source.First("selector.type")) {
		c.gap(source, "has a selector that is not read, so its events are taken to reach all its channels")
	}
	for _, from := range c.datasets(source) {
		f := flow{source: source, from: from, headers: map[string]string{}, altered: source.Is("useFlumeEventFormat")}
		if header := cmp.Or(source.First("topicHeader"), "topic"); from.System == "kafka" && !strings.EqualFold(source.First("setTopicHeader"), "false") {
			if f.headers[header] = from.Name; source.Get("kafka.topics.regex") != nil {
				f.headers[header] = "${" + header + "}"
			}
		}
		flows = append(flows, f)
	}
	for i, group := range strings.Fields(source.First("filegroups")) {
		for _, setting := range source.node.Children {
			if name, ok := strings.CutPrefix(setting.Key, "headers."+group+"."); ok && i < len(flows) {
				flows[i].headers[name] = setting.Text
			}
		}
	}
	for i := range flows {
		for _, name := range strings.Fields(source.First("interceptors")) {
			flows[i].intercept("interceptors." + name + ".")
		}
	}
	return flows
}

func (f *flow) intercept(prefix string) {
	get := func(key string) string { return f.source.First(prefix + key) }
	switch kind := strings.ToLower(get("type")); {
	case kind == "static" || strings.HasSuffix(kind, ".staticinterceptor$builder"):
		key := cmp.Or(get("key"), "key")
		if _, there := f.headers[key]; !there || strings.EqualFold(get("preserveExisting"), "false") {
			f.headers[key] = cmp.Or(get("value"), "value")
		}
	case kind == "regex_extractor":
		for _, serializer := range strings.Fields(get("serializers")) {
			name := get("serializers." + serializer + ".name")
			f.headers[name] = "${" + name + "}"
		}
	case kind == "remove_header" && get("matching")+get("fromList") == "":
		delete(f.headers, get("withName"))
	case !slices.Contains(quietInterceptors, kind) && !strings.HasPrefix(kind, "org.apache.flume.interceptor."):
		f.altered = true
	}
}

// reaches reports whether the source's selector may send the flow to a channel.
func (f flow) reaches(channel string) bool {
	setting := func(key string) []string { // a header's value is matched exactly
		at := slices.IndexFunc(f.source.node.Children, func(n *hocon.Node) bool { return n.Key == "selector."+key })
		if at < 0 {
			return nil
		}
		return strings.Fields(f.source.node.Children[at].Text)
	}
	if !strings.Contains(strings.ToLower(f.source.First("selector.type")), "multiplexing") {
		return true
	}
	value, has := f.headers[cmp.Or(f.source.First("selector.header"), "flume.selector.header")]
	if !has || f.altered || strings.Contains(value, "${") { // a source may set headers of its own
		return slices.ContainsFunc(f.source.node.Children, func(n *hocon.Node) bool {
			return strings.HasPrefix(n.Key, "selector.") && slices.Contains(strings.Fields(n.Text), channel)
		})
	}
	required := setting("mapping." + value)
	if required == nil {
		required = setting("default")
	}
	return slices.Contains(required, channel) || slices.Contains(setting("optional."+value), channel)
}
