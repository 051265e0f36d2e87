-- +goose Up

-- What staff call an account, since moderators may not see its email: the name of its first
-- character, or its role and id while it has none.
CREATE FUNCTION account_name(account bigint) RETURNS text LANGUAGE sql STABLE STRICT
RETURN coalesce(
    (SELECT name FROM characters WHERE account_id = account ORDER BY deleted_at IS NOT NULL, id LIMIT 1),
    (SELECT initcap(role) || ' #' || id FROM accounts WHERE id = account));

-- The ids have no foreign keys and the names are copies, so that the log outlives the accounts.
CREATE TABLE audit_log (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    actor_id   bigint, -- Null is the command line.
    actor      text NOT NULL,
    action     text NOT NULL,
    account_id bigint, -- The account acted on, if one was.
    target     text NOT NULL,
    detail     text NOT NULL
);
CREATE INDEX audit_log_actor ON audit_log (actor_id, id);
CREATE INDEX audit_log_action ON audit_log (action, id);
CREATE INDEX audit_log_account ON audit_log (account_id, id);
CREATE INDEX audit_log_created ON audit_log (created_at, id);

-- A ban outlives its account: email_hash keeps that address from registering again.
CREATE TABLE sanctions (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint REFERENCES accounts ON DELETE SET NULL,
    email_hash   bytea,
    name         text NOT NULL DEFAULT '', -- What the player was called at the time.
    kind         text NOT NULL CHECK (kind IN ('ban', 'mute', 'warning')),
    reason       text NOT NULL,
    created_by   text NOT NULL DEFAULT 'SQL',
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz, -- Null is for ever.
    lifted_at    timestamptz,
    delivered_at timestamptz, -- When a warning reached the player.
    CONSTRAINT sanctions_times_are_dates
        CHECK (is_date(created_at) AND is_date(expires_at) AND is_date(lifted_at) AND is_date(delivered_at))
);
CREATE INDEX sanctions_account ON sanctions (account_id);
CREATE INDEX sanctions_kind ON sanctions (kind, id);
CREATE INDEX sanctions_email ON sanctions (email_hash) WHERE email_hash IS NOT NULL;

CREATE VIEW active_sanctions AS
SELECT * FROM sanctions WHERE lifted_at IS NULL AND (expires_at IS NULL OR expires_at > now());

CREATE TABLE sanction_changes (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sanction_id bigint NOT NULL REFERENCES sanctions ON DELETE CASCADE,
    changed_by  text NOT NULL,
    changed_at  timestamptz NOT NULL DEFAULT now(),
    summary     text NOT NULL
);
CREATE INDEX sanction_changes_sanction ON sanction_changes (sanction_id);

-- No account can be made from these networks until the block or its ban ends.
CREATE TABLE address_blocks (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sanction_id bigint NOT NULL REFERENCES sanctions ON DELETE CASCADE,
    network     cidr NOT NULL,
    created_by  text NOT NULL,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX address_blocks_network ON address_blocks (network);

CREATE TABLE invitations (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code_hash  bytea NOT NULL UNIQUE,
    label      text NOT NULL,
    max_uses   integer NOT NULL,
    uses       integer NOT NULL DEFAULT 0,
    created_by text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE staff_notes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    text       text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX staff_notes_account ON staff_notes (account_id, id);

CREATE TABLE reports (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reporter_id  bigint REFERENCES accounts ON DELETE SET NULL,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    reason       text NOT NULL,
    chat_id      bigint NOT NULL DEFAULT 0, -- The newest chat line at the time.
    created_at   timestamptz NOT NULL DEFAULT now(),
    handler_id   bigint REFERENCES accounts ON DELETE SET NULL, -- Who claimed or resolved it.
    resolved_at  timestamptz,
    resolution   text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX reports_once ON reports (character_id, reporter_id) WHERE resolved_at IS NULL;
CREATE INDEX reports_open ON reports (id) WHERE resolved_at IS NULL;
CREATE INDEX reports_character ON reports (character_id, resolved_at);
CREATE INDEX reports_reporter ON reports (reporter_id);
CREATE INDEX reports_handler ON reports (handler_id);
