-- +goose Up

-- A ban outlives its account: email_hash keeps that address from registering again.
CREATE TABLE sanctions (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint REFERENCES accounts ON DELETE SET NULL,
    email_hash   bytea,
    kind         text NOT NULL CHECK (kind IN ('ban', 'mute', 'warning')),
    reason       text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz, -- Null is for ever.
    lifted_at    timestamptz,
    delivered_at timestamptz -- When a warning reached the player.
);
CREATE INDEX sanctions_account ON sanctions (account_id);

CREATE VIEW active_sanctions AS
SELECT * FROM sanctions WHERE lifted_at IS NULL AND (expires_at IS NULL OR expires_at > now());
