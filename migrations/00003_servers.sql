-- +goose Up

CREATE TABLE maps (
    hash       text PRIMARY KEY, -- SHA-256 of the map's bytes, in hex.
    gzipped    bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE server_status (
    server_id      text PRIMARY KEY,
    state          text NOT NULL CHECK (state IN ('online', 'maintenance', 'draining', 'offline')),
    online_players integer NOT NULL DEFAULT 0,
    max_players    integer NOT NULL,
    heartbeat_at   timestamptz NOT NULL DEFAULT now(),
    host           text NOT NULL DEFAULT '', -- Where ENet clients connect.
    port           integer NOT NULL DEFAULT 0,
    ws_address     text NOT NULL DEFAULT '', -- Where portals reach the WebSocket.
    map_hash       text REFERENCES maps
);

CREATE TABLE server_commands (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    server_id       text NOT NULL DEFAULT 'main',
    command         text NOT NULL,
    payload         jsonb NOT NULL DEFAULT '{}',
    status          text NOT NULL DEFAULT 'pending'
                    CHECK (status IN ('pending', 'running', 'done', 'failed', 'expired', 'cancelled')),
    result          text,
    created_at      timestamptz NOT NULL DEFAULT now(),
    acknowledged_at timestamptz
);

CREATE TABLE play_sessions (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    account_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    server_id    text NOT NULL,
    address      inet NOT NULL,
    joined_at    timestamptz NOT NULL DEFAULT now(),
    left_at      timestamptz
);
CREATE INDEX play_sessions_account ON play_sessions (account_id, id);
CREATE INDEX play_sessions_character ON play_sessions (character_id);

CREATE TABLE chat_messages (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    server_id    text NOT NULL DEFAULT 'main',
    channel      text NOT NULL,
    text         text NOT NULL,
    said_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX chat_messages_character ON chat_messages (character_id, id);
