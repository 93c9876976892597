package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
)

const (
	maxWorkbookBytes = 256 << 20
	maxUnzippedBytes = 4 << 30
	maxStringBytes   = 1 << 30 // of the shared strings, which are held in memory
	maxIndexBytes    = 64 << 20
	searchedBytes    = 32 << 20
)

// An xlsx is the zip file of a workbook.
type xlsx struct {
	parts    map[string]*zip.File // by name, in lower case
	strings  []string
	formats  []numberFormat // by style
	from1904 bool
}

func openPackage(r io.Reader) (*xlsx, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxWorkbookBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxWorkbookBytes {
		return nil, fmt.Errorf("the workbook is larger than %d MB: save it as CSV", maxWorkbookBytes>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("not a readable xlsx workbook: %w", err)
	}
	file, size := &xlsx{parts: map[string]*zip.File{}}, uint64(0)
	for _, part := range archive.File { // none unpacks to more than it states
		file.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
		if size += min(part.UncompressedSize64, maxUnzippedBytes+1); size > maxUnzippedBytes {
			return nil, fmt.Errorf("the workbook unpacks to more than %d GB: save it as CSV", maxUnzippedBytes>>30)
		}
	}
	return file, nil
}

// lacksNames reports whether the workbook is without the first word of any of some names. Repositories hold many
// workbooks that are of no interest, and this is far quicker than reading each.
func (x *xlsx) lacksNames(names string) bool {
	budget := int64(searchedBytes)
	for name, file := range x.parts {
		limit := int64(headBytes) // of a sheet, for its header
		if strings.Contains(name, "sharedstrings") {
			limit = budget
		} else if !strings.Contains(name, "worksheets") {
			continue
		}
		part, err := file.Open()
		if err != nil {
			return false
		}
		text, err := io.ReadAll(io.LimitReader(part, limit))
		if budget -= int64(len(text)); err != nil || budget <= 0 {
			return false
		}
		text = bytes.ToLower(text)
		for name := range strings.SplitSeq(names, "|") {
			if word, _, _ := strings.Cut(name, "_"); bytes.Contains(text, []byte(word)) {
				return false
			}
		}
	}
	return true
}

// decode reads one of the small parts.
func (x *xlsx) decode(name string, into any) error {
	file := x.parts[name]
	if file == nil {
		return fmt.Errorf("it has no %s", name)
	}
	part, err := file.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	return xml.NewDecoder(io.LimitReader(part, maxIndexBytes)).Decode(into)
}

// related gives the parts that a part refers to, by the ID of each relation and by the last word of its type.
func (x *xlsx) related(name string) (map[string]string, error) {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, base := path.Split(name)
	err := x.decode(folder+"_rels/"+base+".rels", &list)
	parts := map[string]string{}
	for _, r := range list.Relationship {
		target, absolute := strings.CutPrefix(strings.ToLower(r.Target), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		parts[r.ID], parts[path.Base(r.Type)] = target, target
	}
	return parts, err
}

// worksheets gives the visible sheets, after reading what their cells refer to.
func (x *xlsx) worksheets() ([]*worksheet, error) {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	root, err := x.related("")
	if err != nil {
		return nil, err
	}
	parts, err := x.related(root["officeDocument"])
	if err = errors.Join(err, x.decode(root["officeDocument"], &index), x.readStyles(parts["styles"]), x.readStrings(parts["sharedStrings"])); err != nil {
		return nil, err
	}
	x.from1904 = index.Properties.From1904
	var sheets []*worksheet
	for _, s := range index.Sheets {
		switch part := x.parts[parts[s.ID]]; {
		case s.State != "" && s.State != "visible":
		case part == nil:
			return nil, fmt.Errorf("it lacks the content of the sheet %q", s.Name)
		default:
			sheets = append(sheets, &worksheet{file: x, part: part, name: s.Name})
		}
	}
	return sheets, nil
}

func (x *xlsx) readStyles(name string) error {
	if x.parts[name] == nil {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Own   []format `xml:"numFmts>numFmt"`
		Cells []format `xml:"cellXfs>xf"`
	}
	err := x.decode(name, &styles)
	codes := map[int]string{}
	for _, own := range styles.Own {
		codes[own.ID] = own.Code
	}
	for _, style := range styles.Cells {
		x.formats = append(x.formats, formatOf(style.ID, codes[style.ID]))
	}
	return err
}

func (x *xlsx) readStrings(name string) error {
	part := x.parts[name]
	if part == nil {
		return nil
	}
	if part.UncompressedSize64 > maxStringBytes {
		return fmt.Errorf("its texts take more than %d GB: save it as CSV", maxStringBytes>>30)
	}
	tags, err := openTags(part)
	var text []byte
	for err == nil {
		if err = tags.next(); err == nil && tags.opens("si") {
			text, err = tags.value(text[:0], "si")
			x.strings = append(x.strings, unescaped(text))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
