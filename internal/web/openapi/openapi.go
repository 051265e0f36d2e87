// Package openapi describes the JSON API. Its schemas are read from the types that handlers send,
// and a test holds its calls and their ranks to the router.
package openapi

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/web/edge"
)

// Path is where the document is served.
const Path = "/api/v1/openapi.json"

// The lowest rank that may make a call.
const (
	visitor   accounts.Role = ""
	player                  = accounts.Player
	moderator               = accounts.Moderator
	admin                   = accounts.Admin
)

type object = map[string]any

// call is one method on one path. body and answer are samples: see schemas.of.
type call struct {
	id      string
	route   string // The method and the path below /api/v1.
	rank    accounts.Role
	summary string
	query   fields
	body    any
	status  int // 200 unless set, or 204 without an answer.
	answer  any
	orEmpty bool // It may also answer 204.
}

type topic struct {
	name  string
	calls []call
}

// Register serves the document.
func Register(routes edge.Routes, portal *edge.Portal) {
	built := sync.OnceValue(func() object { return document(portal) })
	routes.Visitor.GET(Path, func(c echo.Context) error { return c.JSONPretty(http.StatusOK, built(), "  ") })
}

func document(portal *edge.Portal) object {
	named, paths, tags := schemas{}, map[string]object{}, []object{}
	for _, topic := range slices.Concat(playerTopics, serverTopics, moderationTopics) {
		tags = append(tags, object{"name": topic.name})
		for _, c := range topic.calls {
			method, path, _ := strings.Cut(c.route, " ")
			path = "/api/v1" + path
			if paths[path] == nil {
				paths[path] = object{}
			}
			paths[path][strings.ToLower(method)] = c.operation(topic.name, named)
		}
	}
	refusal := fields{"error": fields{
		"code":    about{"Stable, for programs.", ""},
		"message": about{"A sentence to show.", ""},
		"field?":  about{"The field at fault.", ""},
	}}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": portal.GameName + " API", "version": "1"},
		"servers": []object{{"url": portal.PublicURL.String()}},
		"tags":    tags,
		"paths":   paths,
		"components": object{
			"schemas":   named,
			"responses": object{"Refusal": object{"description": "Why the call came to nothing.", "content": named.content(refusal)}},
			"securitySchemes": object{
				"session": object{"type": "http", "scheme": "bearer", "description": "The token from POST /api/v1/sessions."},
				"apiKey":  object{"type": "http", "scheme": "bearer", "description": "A key from the control room. It starts with wsk_."},
			},
		},
	}
}

func (c call) operation(tag string, named schemas) object {
	status := c.status
	if status == 0 && c.answer == nil {
		status = http.StatusNoContent
	} else if status == 0 {
		status = http.StatusOK
	}
	success := object{"description": http.StatusText(status)}
	if c.answer != nil {
		success["content"] = named.content(c.answer)
	}
	refusal := object{"$ref": "#/components/responses/Refusal"}
	responses := object{strconv.Itoa(status): success, "4XX": refusal, "5XX": refusal}
	if c.orEmpty {
		responses["204"] = object{"description": http.StatusText(http.StatusNoContent)}
	}
	operation := object{
		"operationId": c.id, "summary": c.summary, "tags": []string{tag},
		"parameters": c.parameters(named), "security": []object{},
		"responses": responses,
	}
	if c.body != nil {
		operation["requestBody"] = object{"content": named.content(c.body)}
	}
	if c.rank != visitor {
		operation["x-role"], operation["security"] = c.rank, []object{{"session": []string{}}}
	}
	if c.rank.AtLeast(moderator) {
		operation["description"] = "Needs the role " + string(c.rank) + " or higher."
		operation["security"] = []object{{"session": []string{}}, {"apiKey": []string{}}}
	}
	return operation
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

func (c call) parameters(named schemas) []object {
	all := []object{}
	for _, match := range placeholder.FindAllStringSubmatch(c.route, -1) {
		var sample any = ""
		if match[1] == "id" {
			sample = id
		}
		all = append(all, object{"in": "path", "name": match[1], "required": true, "schema": named.of(sample)})
	}
	for _, f := range c.query.sorted() {
		all = append(all, object{"in": "query", "name": f.name, "required": f.required, "schema": named.of(f.sample)})
	}
	if c.rank.AtLeast(moderator) && !strings.HasPrefix(c.route, http.MethodGet) {
		all = append(all, object{
			"in": "header", "name": "Idempotency-Key", "schema": object{"type": "string", "maxLength": 255},
			"description": "A repeat with the same key within a day gets the first answer, and does nothing.",
		})
	}
	return all
}
