package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"waystone/internal/problem"
	"waystone/internal/web/edge"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

var errCrossSite = problem.New(problem.Forbidden, "cross_site", "That request came from another site, so it was refused.")

func securityHeaders(portal *edge.Portal) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			header := c.Response().Header()
			header.Set("Content-Security-Policy", contentPolicy)
			header.Set("X-Content-Type-Options", "nosniff")
			header.Set("Referrer-Policy", "same-origin") // Links carry tokens.
			header.Set("Cache-Control", "no-store")
			if portal.Secure() {
				header.Set("Strict-Transport-Security", "max-age=31536000")
			}
			return next(c)
		}
	}
}

// guardOrigins refuses requests that another site makes with a player's cookies. An allowed origin
// may use the API and the maps, but with a bearer token only.
func guardOrigins(portal *edge.Portal) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r, header := c.Request(), c.Response().Header()
			origin := r.Header.Get("Origin")
			shareable := edge.IsAPI(c) || strings.HasPrefix(r.URL.Path, "/maps/")
			if shareable {
				header.Add("Vary", "Origin")
			}
			if !shareable || isOwnOrigin(portal, r) || !slices.Contains(portal.AllowedOrigins, origin) {
				if origin != portal.PublicURL.String() && protection.Check(r) != nil {
					return errCrossSite
				}
				return next(c)
			}

			r.Header.Del("Cookie")
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Retry-After, "+mapSizeHeader)
			if r.Method != http.MethodOptions {
				return next(c)
			}
			header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, User-Agent")
			header.Set("Access-Control-Max-Age", "3600")
			return c.NoContent(http.StatusNoContent)
		}
	}
}

// isOwnOrigin reports whether a page of this portal made the request.
func isOwnOrigin(portal *edge.Portal, r *http.Request) bool {
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && (origin.Host == r.Host || origin.String() == portal.PublicURL.String())
}
