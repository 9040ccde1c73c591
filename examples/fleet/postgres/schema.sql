CREATE TABLE tickets (key text PRIMARY KEY, last_outcome text);
CREATE TABLE inbox (id bigserial PRIMARY KEY, key text NOT NULL REFERENCES tickets, text text NOT NULL);
CREATE INDEX ON inbox (key, id);
CREATE TABLE journal (id bigserial PRIMARY KEY, record json NOT NULL);
