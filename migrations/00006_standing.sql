-- +goose Up

-- Whatever changes a player's right to be in the world wakes the game servers, whoever wrote it.
-- They also look at every heartbeat, so a lost notification only delays the effect.

-- +goose StatementBegin
CREATE FUNCTION notify_standing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('player_standing', '');
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER standing AFTER INSERT OR DELETE OR UPDATE OF reason, expires_at, lifted_at ON sanctions
FOR EACH ROW EXECUTE FUNCTION notify_standing();

CREATE TRIGGER standing AFTER DELETE ON sessions
FOR EACH ROW EXECUTE FUNCTION notify_standing();

CREATE TRIGGER standing AFTER UPDATE OF role ON accounts
FOR EACH ROW EXECUTE FUNCTION notify_standing();

CREATE TRIGGER standing AFTER DELETE OR UPDATE OF name, color, must_rename, deleted_at ON characters
FOR EACH ROW EXECUTE FUNCTION notify_standing();
