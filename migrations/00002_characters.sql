-- +goose Up

CREATE TABLE characters (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id      bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name            text NOT NULL,
    color           integer NOT NULL DEFAULT 3116680 CHECK (color BETWEEN 0 AND 16777215), -- 0xRRGGBB
    must_rename     boolean NOT NULL DEFAULT false,
    created_at      timestamptz NOT NULL DEFAULT now(),
    deleted_at      timestamptz,

    -- What the game server saves. Positions are in metres; world is null until the first save.
    world           text,
    x               double precision NOT NULL DEFAULT 0,
    y               double precision NOT NULL DEFAULT 0,
    z               double precision NOT NULL DEFAULT 0,
    yaw             double precision NOT NULL DEFAULT 0,
    data            jsonb NOT NULL DEFAULT '{}',
    last_played_at  timestamptz,
    seconds_played  bigint NOT NULL DEFAULT 0,

    -- Each join raises lease_number, and a save that carries an older one is rejected.
    lease_number    bigint NOT NULL DEFAULT 0,
    lease_server_id text
);
CREATE INDEX characters_account ON characters (account_id);
CREATE INDEX characters_deleted ON characters (deleted_at) WHERE deleted_at IS NOT NULL;

-- Every way a name can look. Two names that share a look could pass for one another.
CREATE TABLE character_name_looks (
    look         text PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE
);
CREATE INDEX character_name_looks_character ON character_name_looks (character_id);

CREATE TABLE former_names (
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    name         text NOT NULL,
    forbidden    boolean NOT NULL DEFAULT false, -- Staff forced the change, so the account may not use it again.
    renamed_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX former_names_character ON former_names (character_id);
