-- +goose Up

CREATE TABLE accounts (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email             text NOT NULL UNIQUE, -- Trimmed and lower-cased.
    password_hash     text NOT NULL,
    role              text NOT NULL DEFAULT 'player' CHECK (role IN ('player', 'moderator', 'admin')),
    created_at        timestamptz NOT NULL DEFAULT now(),
    email_verified_at timestamptz,
    -- A secret without totp_enabled_at is an enrolment that awaits its first code.
    totp_secret       text,
    totp_enabled_at   timestamptz,
    totp_last_step    bigint NOT NULL DEFAULT 0 -- Makes each code work once.
);
CREATE INDEX accounts_staff ON accounts (role) WHERE role <> 'player';

-- Revoking a session deletes its row.
CREATE TABLE sessions (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    token_hash   bytea NOT NULL UNIQUE,
    address      inet,
    user_agent   text NOT NULL DEFAULT '',
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_seen_at timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz NOT NULL
);
CREATE INDEX sessions_account ON sessions (account_id);

-- Addresses and browsers that an account has signed in from. Strangers' failures do not hold these up.
CREATE TABLE known_clients (
    account_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    client_hash  bytea NOT NULL,
    last_seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, client_hash)
);

CREATE TABLE recovery_codes (
    account_id bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    code_hash  bytea NOT NULL,
    PRIMARY KEY (account_id, code_hash)
);

-- Secrets that work once: using one deletes its row.
CREATE TABLE one_time_tokens (
    token_hash bytea PRIMARY KEY,
    purpose    text NOT NULL,
    account_id bigint REFERENCES accounts ON DELETE CASCADE,
    email      text, -- The address that the link proves.
    expires_at timestamptz NOT NULL
);
CREATE INDEX one_time_tokens_account ON one_time_tokens (account_id);

-- Mail waits here until a server accepts it. Links are made at sending, so no row holds a secret.
CREATE TABLE mail_outbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind            text NOT NULL,
    recipient       text NOT NULL,
    account_id      bigint REFERENCES accounts ON DELETE CASCADE,
    attempts        integer NOT NULL DEFAULT 0,
    last_error      text,
    created_at      timestamptz NOT NULL DEFAULT now(),
    next_attempt_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX mail_outbox_due ON mail_outbox (next_attempt_at);
CREATE INDEX mail_outbox_account ON mail_outbox (account_id);

CREATE TABLE throttles (
    key        bytea PRIMARY KEY, -- A hash, because keys hold emails and addresses.
    hits       integer NOT NULL,
    expires_at timestamptz NOT NULL
);

-- The public halves of the portals' ticket keys.
CREATE TABLE signing_keys (
    id         text PRIMARY KEY,
    public_key bytea NOT NULL CHECK (length(public_key) = 32),
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);

CREATE TABLE spent_tickets (
    id         text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- What admins change while the world runs. There is exactly one row.
CREATE TABLE world_settings (
    only_row                 boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    message_of_the_day       text NOT NULL DEFAULT '',
    registration             text NOT NULL DEFAULT 'open' CHECK (registration IN ('open', 'invitation', 'closed')),
    require_staff_two_factor boolean NOT NULL DEFAULT false,
    slow_mode_seconds        integer NOT NULL DEFAULT 0 CHECK (slow_mode_seconds >= 0),
    filtered_words           text[] NOT NULL DEFAULT '{}'
);
INSERT INTO world_settings DEFAULT VALUES;
