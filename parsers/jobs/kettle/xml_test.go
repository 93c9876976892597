package kettle

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestXML(t *testing.T) {
	root, err := parseXML("<?xml version=\"1.0\"?>\r\n<!-- <x> -->\n<job a='>' b=\"'\">\n<NAME>a &lt;&#xa;&#x4e2d;<![CDATA[<&amp;>]]><!-- no -->!</NAME >\n<e/><e x=\"1\" />\n<e>Y</e></job>")
	if err != nil {
		t.Fatal(err)
	}
	if got := root.get("none", "name"); got != "a <\n中<&amp;>!" {
		t.Errorf("got %q", got)
	}
	if got := root.texts("e"); len(got) != 1 || root.find("e").line != 5 || root.is("e") {
		t.Errorf("got %q at line %d", got, root.find("e").line)
	}
}

func TestBrokenXML(t *testing.T) {
	for text, want := range map[string]xmlError{
		"":                         {1, "there is no element"},
		"<job>\n<a>\n":             {2, "<a> is never closed"},
		"<job>\n<a></b></job>":     {2, "an end tag does not match <a>"},
		"<job>\n\n<a":              {3, "a tag is broken"},
		strings.Repeat("<a>", 200): {1, "elements nest more than 100 deep"},
	} {
		if _, err := parseXML(text); err == nil || *err != want {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}

func TestXMLReadsWhatEncodingXMLWrites(t *testing.T) {
	type node struct {
		Note string `xml:"note,attr"`
		Text string `xml:"text"`
		Data struct {
			Text string `xml:",cdata"`
		} `xml:"data"`
	}
	random := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"a", "表", " ", "\n", "<", ">", "&", "'", `"`, "]]>", "&amp;", "<!--", "=", "/"}
	for range 500 {
		var text string
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		written := node{Note: text, Text: text}
		written.Data.Text = text
		var file bytes.Buffer
		if err := xml.NewEncoder(&file).Encode(written); err != nil {
			t.Fatal(err)
		}
		root, err := parseXML(file.String())
		if err != nil || root.find("text").text() != text || root.find("data").text() != text {
			t.Fatalf("%q was not read from %s: %v", text, &file, err)
		}
	}
}

// BenchmarkXML is the reason for the parser. The library only makes tokens here, and no tree.
func BenchmarkXML(b *testing.B) {
	step := "<step>\n  <name>Read orders</name>\n  <type>TableInput</type>\n  <sql>select id from orders where total &gt; 0</sql>\n  <fields>\n" +
		strings.Repeat("    <field>\n      <name>order_id</name>\n      <rename/>\n      <length>-2</length>\n    </field>\n", 20) + "  </fields>\n</step>\n"
	text := "<transformation>\n" + strings.Repeat(step, 20) + "</transformation>"
	b.Run("own", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			if _, err := parseXML(text); err != nil {
				b.Fatal(err.message)
			}
		}
	})
	b.Run("library", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			decoder := xml.NewDecoder(strings.NewReader(text))
			for err := error(nil); err == nil; {
				_, err = decoder.RawToken()
			}
		}
	})
}
