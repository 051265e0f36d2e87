-- +goose Up

CREATE TABLE maps (
    hash       text PRIMARY KEY, -- SHA-256 of the map's bytes, in hex.
    gzipped    bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- What each game server last said of itself. One that crashed never says 'offline': see live_servers.
CREATE TABLE server_status (
    server_id            text PRIMARY KEY,
    state                text NOT NULL CHECK (state IN ('online', 'maintenance', 'draining', 'offline')),
    online_players       integer NOT NULL DEFAULT 0,
    max_players          integer NOT NULL,
    heartbeat_at         timestamptz NOT NULL DEFAULT now(),
    offline_after        interval NOT NULL DEFAULT '15 seconds',
    maintenance          boolean NOT NULL DEFAULT false, -- Outlasts 'offline', so the next run starts in it.

    run_id               uuid NOT NULL DEFAULT gen_random_uuid(), -- New at each start; fences the run's writes.
    started_at           timestamptz NOT NULL DEFAULT now(),
    version              text NOT NULL DEFAULT '',
    host                 text NOT NULL DEFAULT '', -- Where ENet clients connect.
    port                 integer NOT NULL DEFAULT 0,
    ws_address           text NOT NULL DEFAULT '', -- Where portals reach the WebSocket, as host:port.
    map_hash             text REFERENCES maps,

    tick_mean_ms         double precision NOT NULL DEFAULT 0,
    tick_p99_ms          double precision NOT NULL DEFAULT 0,
    bytes_in_per_second  bigint NOT NULL DEFAULT 0,
    bytes_out_per_second bigint NOT NULL DEFAULT 0,
    unsaved_writes       integer NOT NULL DEFAULT 0,
    overloaded           boolean NOT NULL DEFAULT false,
    shutdown             jsonb -- The countdown in progress, if any.
);

CREATE VIEW live_servers AS
SELECT * FROM server_status WHERE state <> 'offline' AND heartbeat_at + offline_after > now();

-- Rewritten every second and worthless after a crash, so it is kept out of the write-ahead log.
CREATE UNLOGGED TABLE server_presence (
    server_id text PRIMARY KEY REFERENCES server_status ON DELETE CASCADE,
    run_id    uuid NOT NULL,
    players   bytea NOT NULL
);
ALTER TABLE server_presence ALTER players SET STORAGE EXTERNAL; -- Positions do not compress.

-- The peaks of each half minute in which a server was up.
CREATE TABLE server_samples (
    server_id   text NOT NULL REFERENCES server_status ON DELETE CASCADE,
    sampled_at  timestamptz NOT NULL,
    players     integer NOT NULL,
    tick_p99_ms double precision NOT NULL,
    PRIMARY KEY (server_id, sampled_at)
);

-- Keeps 'infinity' and the like out of rows written by hand: one that a server cannot read would hold
-- up all the others.
CREATE FUNCTION is_date(t timestamptz) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN t BETWEEN '0002-01-01Z' AND '9999-01-01Z';

CREATE TABLE server_commands (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    server_id       text NOT NULL DEFAULT 'main',
    command         text NOT NULL,
    payload         jsonb NOT NULL DEFAULT '{}',
    status          text NOT NULL DEFAULT 'pending'
                    CHECK (status IN ('pending', 'running', 'done', 'failed', 'expired', 'cancelled')),
    result          text,
    requested_by    text NOT NULL DEFAULT 'SQL',
    run_id          uuid, -- The run that was up when the row was written.
    created_at      timestamptz NOT NULL DEFAULT now(),
    acknowledged_at timestamptz,
    finished_at     timestamptz,
    CONSTRAINT server_commands_times_are_dates CHECK (is_date(created_at) AND is_date(acknowledged_at) AND is_date(finished_at))
);
CREATE INDEX server_commands_open ON server_commands (server_id, id) WHERE status IN ('pending', 'running');

-- +goose StatementBegin
CREATE FUNCTION track_server_command() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' AND NEW.status = 'pending' THEN
        NEW.payload := coalesce(NEW.payload, '{}');
        NEW.run_id := (SELECT run_id FROM server_status WHERE server_id = NEW.server_id AND state <> 'offline');
        IF NEW.run_id IS NULL AND NEW.command <> 'setState' THEN
            NEW.status := 'expired';
            NEW.result := 'the server was not running';
        END IF;
    END IF;
    IF NEW.status NOT IN ('pending', 'running') THEN
        NEW.finished_at := coalesce(NEW.finished_at, clock_timestamp());
    END IF;
    PERFORM pg_notify('server_commands', left(NEW.server_id, 64));
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER track BEFORE INSERT OR UPDATE OF status ON server_commands
FOR EACH ROW EXECUTE FUNCTION track_server_command();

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
CREATE INDEX play_sessions_open ON play_sessions (character_id) WHERE left_at IS NULL;

CREATE TABLE chat_messages (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES characters ON DELETE CASCADE,
    server_id    text NOT NULL DEFAULT 'main',
    channel      text NOT NULL,
    text         text NOT NULL, -- Before the word filter, so that staff read what was meant.
    filtered     boolean NOT NULL DEFAULT false,
    said_at      timestamptz NOT NULL DEFAULT now(),
    x            real NOT NULL DEFAULT 0, -- Where the speaker stood, in metres.
    y            real NOT NULL DEFAULT 0,
    z            real NOT NULL DEFAULT 0,
    write_key    uuid -- Chosen by the game server, so a write that it repeats is stored once.
);
CREATE INDEX chat_messages_character ON chat_messages (character_id, id);
CREATE UNIQUE INDEX chat_messages_once ON chat_messages (write_key) WHERE write_key IS NOT NULL;
