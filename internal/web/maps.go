package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
	"golang.org/x/sync/singleflight"

	"waystone/internal/maps"
)

const (
	// mapSizeHeader gives the unpacked size, since a browser counts unpacked bytes as they arrive.
	mapSizeHeader = "Waystone-Map-Size"

	maxCachedMaps   = 4
	mapDownloadTime = 30 * time.Minute
)

// mapCache keeps a few maps in memory, so that a rush of players shares one copy of a large one.
type mapCache struct {
	db      *pgxpool.Pool
	loading singleflight.Group

	mu      sync.Mutex
	gzipped map[string][]byte
}

func (m *mapCache) serve(c echo.Context) error {
	r, hash := c.Request(), c.Param("hash")
	gzipped, err := m.load(r.Context(), hash)
	if err != nil {
		return err
	}
	header, etag := c.Response().Header(), `"`+hash+`"`
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("ETag", etag)
	header.Add("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("If-None-Match"), etag) {
		return c.NoContent(http.StatusNotModified)
	}
	size := fmt.Sprint(binary.LittleEndian.Uint32(gzipped[len(gzipped)-4:])) // A gzip file ends with it.
	header.Set(mapSizeHeader, size)
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(mapDownloadTime))

	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		header.Set("Content-Length", strconv.Itoa(len(gzipped)))
		return c.Blob(http.StatusOK, echo.MIMEOctetStream, gzipped)
	}
	plain, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return fmt.Errorf("unpack map %s: %w", hash, err)
	}
	header.Set("Content-Length", size)
	return c.Stream(http.StatusOK, echo.MIMEOctetStream, plain)
}

func (m *mapCache) load(ctx context.Context, hash string) ([]byte, error) {
	m.mu.Lock()
	cached, ok := m.gzipped[hash]
	m.mu.Unlock()
	if ok {
		return cached, nil
	}
	loaded, err, _ := m.loading.Do(hash, func() (any, error) {
		return maps.Gzipped(context.WithoutCancel(ctx), m.db, hash) // Others may be waiting on it.
	})
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.gzipped == nil || len(m.gzipped) > maxCachedMaps {
		m.gzipped = map[string][]byte{}
	}
	m.gzipped[hash] = loaded.([]byte)
	return m.gzipped[hash], nil
}
