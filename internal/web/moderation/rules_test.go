package moderation_test

import (
	"strings"
	"testing"

	"waystone/internal/admin/chatlog"
)

func TestChatRules(t *testing.T) {
	w := newWorld(t)
	w.mod.Call("PATCH", api+"/chat-rules", object{"filtered_words": []string{" Heck ", "darn", "", "DARN"}}).Expect(200)
	w.mod.Call("PATCH", api+"/chat-rules", object{"slow_mode_seconds": 10}).Expect(200)
	w.mod.Call("PATCH", api+"/chat-rules", object{"slow_mode_seconds": -1}).Expect(422)
	w.mod.Call("PATCH", api+"/chat-rules", object{"slow_mode_seconds": 0, "filtered_words": []string{strings.Repeat("x", 101)}}).Expect(422)
	w.admin.Submit("/admin/rules/word-filter", "words", "drat", "replaces", chatlog.Fingerprint(nil)).Expect(409, "since you opened it")
	w.mod.Get(api+"/chat-rules").Expect(200, `{"slow_mode_seconds":10,"filtered_words":["darn","heck"]}`)
}
