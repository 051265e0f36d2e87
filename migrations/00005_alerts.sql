-- +goose Up

-- Trouble that an operator should hear of. A key has at most one unresolved row.
CREATE TABLE alerts (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key         text NOT NULL,
    message     text NOT NULL,
    raised_at   timestamptz NOT NULL DEFAULT now(),
    resolved_at timestamptz
);
CREATE UNIQUE INDEX alerts_unresolved ON alerts (key) WHERE resolved_at IS NULL;
