-- +goose Up

-- Pruning looks for old rows every few minutes, and these tables are too big to read each time.
CREATE INDEX chat_messages_said ON chat_messages (said_at);
CREATE INDEX play_sessions_left ON play_sessions (left_at);
CREATE INDEX sessions_expiry ON sessions (expires_at);
