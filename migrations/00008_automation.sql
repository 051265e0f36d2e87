-- +goose Up

-- Revoking a key deletes its row.
CREATE TABLE api_keys (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name         text NOT NULL CONSTRAINT api_keys_name UNIQUE,
    role         text NOT NULL CHECK (role IN ('moderator', 'admin')),
    token_hash   bytea NOT NULL UNIQUE,
    token_hint   text NOT NULL, -- Enough of the token to tell it from the others.
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz
);
CREATE INDEX api_keys_account ON api_keys (account_id);

CREATE TABLE schedules (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    server_id     text REFERENCES server_status ON DELETE CASCADE, -- Null is every server.
    action        text NOT NULL CHECK (action IN ('broadcast', 'restart')),
    message       text NOT NULL,
    delay_seconds integer NOT NULL, -- A restart's countdown, which ends at next_at.
    repeat        text NOT NULL CHECK (repeat IN ('once', 'daily', 'weekly', 'interval')),
    time_zone     text NOT NULL,
    local_date    text NOT NULL,
    local_time    text NOT NULL,
    weekdays      text[] NOT NULL,
    every_minutes integer NOT NULL,
    created_by    text NOT NULL,
    next_at       timestamptz, -- Null once there is no next time.
    last_at       timestamptz,
    last_result   text NOT NULL DEFAULT ''
);

-- What the webhook has to say, and has said. The key names the event, so it is said once.
CREATE TABLE webhook_messages (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key             text NOT NULL UNIQUE,
    text            text NOT NULL,
    attempts        integer NOT NULL DEFAULT 0,
    last_error      text NOT NULL DEFAULT '',
    created_at      timestamptz NOT NULL DEFAULT now(),
    next_attempt_at timestamptz NOT NULL DEFAULT now(),
    delivered_at    timestamptz
);
CREATE INDEX webhook_messages_waiting ON webhook_messages (id) WHERE delivered_at IS NULL;

-- How each server stood when the webhook last looked.
CREATE TABLE webhook_servers (
    server_id text PRIMARY KEY REFERENCES server_status ON DELETE CASCADE,
    run_id    uuid NOT NULL,
    up        boolean NOT NULL
);

-- The answers to requests that must act once. An answer may hold a secret, so it is sealed with
-- what only its caller knows.
CREATE TABLE idempotency_keys (
    key_hash      bytea PRIMARY KEY,
    request_hash  bytea NOT NULL,
    sealed_answer bytea, -- Null while the first request is being served.
    created_at    timestamptz NOT NULL DEFAULT now()
);
