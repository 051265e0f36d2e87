-- +goose Up

CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- Text without its case and accents. ASCII skips the slow part.
CREATE FUNCTION search_fold(t text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length(t) = length(t) THEN lower(t COLLATE "C") COLLATE "default"
    ELSE lower(normalize(regexp_replace(normalize(t, NFKD), '[\u0300-\u036f]', '', 'g'), NFC)) END;

-- Each searched text has an ordered index for its beginning and a trigram index for any part of it.
-- Without fastupdate no search has to read through a list of pending entries.
CREATE INDEX characters_name_start ON characters (search_fold(name) COLLATE "C");
CREATE INDEX characters_name_part ON characters USING gin (search_fold(name) gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX characters_leased ON characters (lease_server_id) WHERE lease_server_id IS NOT NULL;
CREATE INDEX former_names_start ON former_names (search_fold(name) COLLATE "C");
CREATE INDEX former_names_part ON former_names USING gin (search_fold(name) gin_trgm_ops) WITH (fastupdate = off);

-- Domains stay out of the trigram index: most accounts share a few, whose trigrams would match them all.
CREATE INDEX accounts_email_start ON accounts (email COLLATE "C");
CREATE INDEX accounts_email_part ON accounts USING gin (split_part(email, '@', 1) gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX accounts_email_domain ON accounts (split_part(email, '@', 2) COLLATE "C");

-- What counts as one place: an IPv4 address, or an IPv6 /64.
CREATE FUNCTION address_network(address inet) RETURNS cidr LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN network(set_masklen(address, least(masklen(address), 64)));

CREATE INDEX play_sessions_network ON play_sessions (address_network(address), account_id);

-- The newest accounts that have played from a place. It hops from one to the next in the index, where
-- DISTINCT would read every visit of each.
-- +goose StatementBegin
CREATE FUNCTION accounts_at(place cidr, most integer) RETURNS SETOF bigint LANGUAGE sql STABLE ROWS 10
BEGIN ATOMIC
    WITH RECURSIVE seen (id) AS (
        SELECT max(account_id) FROM play_sessions WHERE address_network(address) = place
        UNION ALL
        SELECT (SELECT max(account_id) FROM play_sessions WHERE address_network(address) = place AND account_id < seen.id)
        FROM seen WHERE id IS NOT NULL)
    SELECT id FROM seen WHERE id IS NOT NULL LIMIT most;
END;
-- +goose StatementEnd

-- A text index finds every match before it can name the newest, which for a common word is most of
-- the table. So each key starts with its line's page of the log, and a search reads the pages from
-- the newest back until it has enough.
CREATE FUNCTION chat_page(id bigint) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN id / 32768;

CREATE FUNCTION chat_page_start(page bigint) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN page * 32768;

-- The words of a line, each after prefix. In scripts without spaces every character is a word, as is
-- an emoji, and a run too long for an index key is cut up.
CREATE FUNCTION chat_words(prefix text, t text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_remove(string_to_array(prefix || regexp_replace(
    CASE WHEN octet_length(t) = length(t) AND length(t) <= 500 THEN search_fold(t)
    ELSE regexp_replace(search_fold(left(t, 1000)),
        '[\u0e00-\u0eff\u2600-\u27bf\u3040-\u9fff\U0001f000-\U0003ffff]|[^ \u0e00-\u0eff\u3040-\u9fff]{60}', ' \& ', 'g') END,
    '[^a-z0-9\u00c0-\u1fff\u2600-\u27bf\u3040-\ufdff\U00010000-\U0003ffff]+', ' ' || prefix, 'g'), ' '), prefix);

-- The speaker and the filter's mark are keys too, so that a narrowed search reads only its matches.
CREATE FUNCTION chat_keys(id bigint, character_id bigint, filtered boolean, t text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
RETURN array_to_tsvector(chat_words(chat_page(id)::text || ':', t)
    || (chat_page(id)::text || '@' || character_id::text)
    || CASE WHEN filtered THEN ARRAY[chat_page(id)::text || '*'] END);

CREATE INDEX chat_messages_search ON chat_messages USING gin (chat_keys(id, character_id, filtered, text)) WITH (fastupdate = off);
CREATE INDEX chat_messages_filtered ON chat_messages (id) WHERE filtered;
