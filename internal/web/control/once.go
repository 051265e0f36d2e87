package control

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"

	"waystone/internal/admin/once"
	"waystone/internal/problem"
	"waystone/internal/web/edge"
	view "waystone/templates/control"
)

const maxKeyBytes = 255

var errLongKey = problem.New(problem.Malformed, "invalid_idempotency_key", fmt.Sprintf("An Idempotency-Key has up to %d bytes.", maxKeyBytes))

// answer is a response as it is kept for a repeat of its request.
type answer struct {
	Status int         `json:"status"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
}

// actOnce serves the first request with an Idempotency-Key or a form's once field, and gives any
// repeat the same answer. A refusal is not kept, so the corrected form can be sent with the same key.
func (r *Room) actOnce(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().Method == http.MethodGet {
			return next(c)
		}
		chosen, requestHash, err := attempt(c)
		if err != nil {
			return err
		}
		if chosen == "" {
			return next(c)
		}

		// A browser abandons its first request on the second click, and the first must finish regardless.
		ctx := context.WithoutCancel(c.Request().Context())
		c.SetRequest(c.Request().WithContext(ctx))
		key := once.NewKey(r.Token(c), chosen)
		earlier, err := key.Claim(ctx, r.DB, requestHash)
		if err != nil {
			return err
		}
		if earlier != nil {
			return replay(c, earlier)
		}

		given, err := record(c, next)
		var unkept error
		if err != nil || given.Status >= http.StatusBadRequest {
			unkept = key.Release(ctx, r.DB)
		} else {
			encoded, _ := json.Marshal(given) // Nothing in an answer can fail to encode.
			unkept = key.Settle(ctx, r.DB, encoded)
		}
		if unkept != nil {
			r.Log.Warn("could not keep the outcome of a request", "route", c.Path(), "error", unkept)
		}
		return err
	}
}

// attempt returns the caller's key, if there is one, and a hash of what they ask for.
func attempt(c echo.Context) (chosen string, requestHash []byte, err error) {
	request := c.Request()
	var body []byte
	if edge.IsAPI(c) {
		// What stopped this read will stop the handler's too, which knows how to word it.
		body, _ = io.ReadAll(request.Body)
		request.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), request.Body))
	} else {
		body = []byte(edge.Form(c).Values.Encode())
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", request.Method, request.URL.RequestURI(), body))

	chosen = request.Header.Get("Idempotency-Key")
	if len(chosen) > maxKeyBytes {
		return "", nil, errLongKey
	}
	if chosen == "" && !edge.IsAPI(c) && c.FormValue(view.OnceField) != "" {
		chosen = fmt.Sprintf("%x", sum) // The field is in the sum, so a form that was edited since is a new attempt.
	}
	return chosen, sum[:], nil
}

type recorder struct {
	http.ResponseWriter
	body bytes.Buffer
}

func (r *recorder) Write(content []byte) (int, error) {
	r.body.Write(content)
	_, _ = r.ResponseWriter.Write(content) // The caller's leaving does not undo the action.
	return len(content), nil
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func record(c echo.Context, next echo.HandlerFunc) (answer, error) {
	response := c.Response()
	copying := &recorder{ResponseWriter: response.Writer}
	response.Writer = copying
	defer func() { response.Writer = copying.ResponseWriter }()
	err := next(c)
	return answer{Status: response.Status, Header: response.Header(), Body: copying.body.Bytes()}, err
}

func replay(c echo.Context, encoded []byte) error {
	var earlier answer
	if err := json.Unmarshal(encoded, &earlier); err != nil {
		return fmt.Errorf("read a kept answer: %w", err)
	}
	maps.Copy(c.Response().Header(), earlier.Header)
	c.Response().Header().Set("Idempotent-Replayed", "true")
	c.Response().WriteHeader(earlier.Status)
	_, err := c.Response().Write(earlier.Body)
	return err
}
