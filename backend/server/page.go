package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gin-gonic/gin"
	"github.com/klauspost/compress/gzip"
)

// noncePlaceholder stands in a page for the nonce that lets it add style sheets, as the editor must.
const noncePlaceholder = "__CSP_NONCE__"

// pagePolicy also goes out with scripts, because a worker takes its policy from its own response.
const pagePolicy = "default-src 'none'; script-src 'self'; img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; " +
	"worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; style-src 'self'"

// A page serves the web page's files, each compressed once, when first asked for.
type page map[string]func() asset

type asset struct {
	plain, packed []byte
	hash          uint64
}

func newPage(files fs.FS) (page, error) {
	p := page{}
	return p, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		plain, err := fs.ReadFile(files, name)
		p["/"+name] = sync.OnceValue(func() asset { return asset{plain, pack(plain), xxhash.Sum64(plain)} })
		return err
	})
}

func pack(plain []byte) []byte {
	var packed bytes.Buffer
	// Neither a valid level nor writing to memory can fail.
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = w.Write(plain)
	_ = w.Close()
	return packed.Bytes()
}

// serve answers whatever no route took. An unknown path is a deep link into the page.
func (p page) serve(c *gin.Context) {
	const index = "/index.html"
	name := c.Request.URL.Path
	load, isFile := p[name]
	hashed := strings.HasPrefix(name, "/assets/")
	switch isRead := c.Request.Method == http.MethodGet || c.Request.Method == http.MethodHead; {
	case !isRead || strings.HasPrefix(name, "/api/") || hashed && !isFile:
		refuse(c, problem(http.StatusNotFound, "nothing is at this path; %s/docs lists the API", prefix))
	case p[name+".html"] != nil: // a view whose own page names the code that it needs
		serveHTML(c, p[name+".html"]().plain)
	case !isFile || path.Ext(name) == ".html":
		serveHTML(c, p[index]().plain)
	case hashed:
		load().serve(c, "public, max-age=31536000, immutable")
	default:
		load().serve(c, "no-cache")
	}
}

func (a asset) serve(c *gin.Context, caching string) {
	content := a.plain
	if takesGzip(c) && len(a.packed) < len(a.plain) {
		content = a.packed
		c.Header("Content-Encoding", "gzip")
	}
	c.Header("Content-Type", mime.TypeByExtension(path.Ext(c.Request.URL.Path)))
	c.Header("Content-Security-Policy", pagePolicy)
	c.Header("Cache-Control", caching)
	c.Header("Vary", "Accept-Encoding")
	c.Header("ETag", fmt.Sprintf(`"%x-%x"`, a.hash, len(content)))
	http.ServeContent(c.Writer, c.Request, "", time.Time{}, bytes.NewReader(content))
}

func serveHTML(c *gin.Context, html []byte) {
	nonce := rand.Text()
	c.Header("Content-Security-Policy", pagePolicy+" 'nonce-"+nonce+"'")
	c.Data(http.StatusOK, "text/html; charset=utf-8", bytes.ReplaceAll(html, []byte(noncePlaceholder), []byte(nonce)))
}

func takesGzip(c *gin.Context) bool { return strings.Contains(c.GetHeader("Accept-Encoding"), "gzip") }

// compressed packs a handler's answers. Those that a drawing waits for repeat their names, and shrink to a tenth.
func compressed[In, Out any](handler func(context.Context, *In) (*Out, error)) func(context.Context, *In) (*Out, error) {
	return func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, in)
		c := exchange(ctx)
		if c.Header("Vary", "Accept-Encoding"); err != nil || !takesGzip(c) {
			return out, err
		}
		c.Header("Content-Encoding", "gzip")
		return nil, send(ctx, jsonType, "", func(w io.Writer) error {
			packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
			return errors.Join(encode(packer, out), packer.Close())
		})
	}
}
