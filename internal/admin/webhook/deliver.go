package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
	"unicode/utf16"

	"waystone/internal/database"
)

const (
	postTimeout      = 10 * time.Second
	longestRetry     = 10 * time.Minute
	giveUpAfter      = 24 * time.Hour
	maxContentLength = 2000 // Discord's limit.
	maxLines         = 20   // Messages that wait together travel together, well inside Discord's rate limit.
	suppressEmbeds   = 1 << 2
)

type waiting struct {
	ID       int64
	Text     string
	Attempts int
}

// Deliver posts the messages that are waiting, in order. A failed post is noted on its messages and
// tried again later; only the database's errors are returned.
func (w *Webhook) Deliver(ctx context.Context) error {
	if w.target == nil {
		return nil
	}
	batch, err := w.take(ctx)
	if err != nil || len(batch) == 0 {
		return err
	}
	ids, content := pack(batch)
	pause, failure := w.post(ctx, content)

	ctx = context.WithoutCancel(ctx) // A post that arrived must be noted, even while shutting down.
	if failure == nil {
		_, err = w.pool.Exec(ctx, `UPDATE webhook_messages SET delivered_at = now(), attempts = attempts + 1 WHERE id = ANY ($1)`, ids)
	} else {
		pause = min(max(pause, w.retry<<min(batch[0].Attempts, 16)), longestRetry)
		_, err = w.pool.Exec(ctx, `
			UPDATE webhook_messages SET attempts = attempts + 1, last_error = $2, next_attempt_at = now() + $3::interval
			WHERE id = ANY ($1)`, ids, failure.Error(), pause)
	}
	if err != nil {
		return fmt.Errorf("note a webhook delivery: %w", err)
	}
	return nil
}

// take returns the head of the queue if its oldest message is due. Putting that message's time off
// keeps the other portals away meanwhile, and hands the work on if this one dies.
func (w *Webhook) take(ctx context.Context) ([]waiting, error) {
	batch, err := database.All[waiting](ctx, w.pool, `
		WITH head AS (
			SELECT id, text, attempts FROM webhook_messages
			WHERE delivered_at IS NULL AND created_at > now() - $1::interval ORDER BY id LIMIT $2
		), turn AS (
			UPDATE webhook_messages SET next_attempt_at = now() + $3::interval
			WHERE id = (SELECT min(id) FROM head) AND delivered_at IS NULL AND next_attempt_at <= now()
			RETURNING id)
		SELECT * FROM head WHERE EXISTS (TABLE turn) ORDER BY id`, giveUpAfter, maxLines, 3*postTimeout)
	if err != nil {
		return nil, fmt.Errorf("take webhook messages: %w", err)
	}
	return batch, nil
}

// pack joins as many messages as fit in one post.
func pack(batch []waiting) (ids []int64, content string) {
	ids, content = []int64{batch[0].ID}, batch[0].Text
	for _, message := range batch[1:] {
		longer := content + "\n" + message.Text
		if len(utf16.Encode([]rune(longer))) > maxContentLength {
			break
		}
		ids, content = append(ids, message.ID), longer
	}
	return ids, content
}

// post returns, with a failure, how long the receiver asked to be left alone.
func (w *Webhook) post(ctx context.Context, content string) (pause time.Duration, err error) {
	body, err := json.Marshal(map[string]any{
		"content":          content,
		"allowed_mentions": map[string][]string{"parse": {}},
		"flags":            suppressEmbeds,
	})
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(context.WithoutCancel(ctx), http.MethodPost, w.target.String(), bytes.NewReader(body))
	if err != nil {
		return 0, errors.New("the URL is not usable")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := w.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, failure.Err // The outer error quotes the URL.
	}
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	return time.Duration(min(seconds, longestRetry.Seconds()) * float64(time.Second)),
		fmt.Errorf("answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}
