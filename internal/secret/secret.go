// Package secret makes the opaque tokens behind sessions, links and keys.
package secret

import (
	"crypto/rand"
	"crypto/sha256"
)

// New returns an unguessable token of 128 bits or more that is safe in URLs, cookies and headers.
func New() string { return rand.Text() }

// Hash returns what the database keeps in a token's place. Tokens are too random to need a slow hash.
func Hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
