-- A history in format 4: format_1.sql, as it is migrated. Every later release must open it.
CREATE TABLE delegated (
            id TEXT NOT NULL PRIMARY KEY,
            place INTEGER NOT NULL REFERENCES places,
            session TEXT NOT NULL,
            time REAL NOT NULL,
            position INTEGER NOT NULL,
            since REAL,
            finished INTEGER NOT NULL,
            call TEXT NOT NULL,
            pair TEXT
        );
INSERT INTO delegated VALUES ('dbcd46103bc4c7385ca12c9b32489ae1', 1, 'session-1', 1772355603.0, 0, 1772355603.0, 1, '{"op":"search-text","tool":"Grep","patterns":["cart"],"succeeded":true}', 'fce5636d-f668-521b-97d0-da10aa982b0a');
CREATE TABLE forgotten (
            key BLOB PRIMARY KEY,
            until REAL NOT NULL
        ) WITHOUT ROWID;
INSERT INTO forgotten VALUES (X'2DF3930899B5F4FAD66605DA035FF747', 1e999);
INSERT INTO forgotten VALUES (X'3F9E91080323A81C1C565C69C35A15CB', 1e999);
CREATE TABLE logs (
            key BLOB PRIMARY KEY,
            fingerprint TEXT NOT NULL
        ) WITHOUT ROWID;
INSERT INTO logs VALUES (X'84E0FCBB309FBD7729D3C0AF30FFD90B', '837 1798186893550043136 1798186893550043136 2850952 0.1.0 d4cbb29');
INSERT INTO logs VALUES (X'92351AE3CF642544A0D332A3E0696AAD', '1117 1798186893562695106 1798186893562695106 2850953 0.1.0 d4cbb29');
INSERT INTO logs VALUES (X'B13D86023FF30EE17D36B672E383C19B', '3626 1798186893549863067 1798186893549863067 2850949 0.1.0 d4cbb29');
CREATE TABLE moves (
            position INTEGER PRIMARY KEY,
            old BLOB NOT NULL UNIQUE,
            new BLOB NOT NULL
        );
INSERT INTO moves VALUES (1, X'2F6F6C642F73686F70', X'2F776F726B2F73686F70');
CREATE TABLE pairs (
            id TEXT NOT NULL PRIMARY KEY,
            place INTEGER NOT NULL REFERENCES places,
            session TEXT NOT NULL REFERENCES sessions,
            time REAL NOT NULL,
            position INTEGER NOT NULL,
            inherited INTEGER NOT NULL,
            extent INTEGER NOT NULL,
            agent TEXT NOT NULL,
            branch TEXT,
            commit_id TEXT,
            turns INTEGER NOT NULL,
            input_tokens INTEGER NOT NULL,
            output_tokens INTEGER NOT NULL,
            seconds REAL NOT NULL,
            ops TEXT NOT NULL,
            intent TEXT NOT NULL,
            previous_id TEXT,
            previous_intent TEXT NOT NULL,
            previous_reply TEXT NOT NULL,
            previous_ops TEXT NOT NULL,
            calls TEXT NOT NULL
        , replies TEXT NOT NULL DEFAULT '[]');
INSERT INTO pairs VALUES ('fce5636d-f668-521b-97d0-da10aa982b0a', 1, 'session-1', 1772355601.0, 0, 0, 4, 'claude', 'main', NULL, 2, 200, 20, 3.0, 'delegate', 'find the cart', NULL, '', '', '', '[{"op":"delegate","tool":"Agent","turn":0,"succeeded":true}]', '[]');
INSERT INTO pairs VALUES ('ce8a3c3e-6e44-5c8c-9410-e62e04dbb82a', 1, 'session-1', 1772355605.0, 1, 0, 6, 'claude', 'main', NULL, 2, 200, 20, 3.0, 'edit read-file', 'fix it', 'fce5636d-f668-521b-97d0-da10aa982b0a', 'find the cart', 'In cart.py.', 'delegate', '[{"op":"edit","tool":"Edit","effect":"write","edits":["/old/shop/cart.py"],"turn":0,"succeeded":true},{"op":"read-file","tool":"Bash","reads":["/old/shop/cart.py"],"command":"cat cart.py","folder":"/old/shop","description":"Check the fix","turn":1,"succeeded":false}]', '[]');
CREATE TABLE places (
            id INTEGER PRIMARY KEY,
            folder BLOB NOT NULL,
            start BLOB NOT NULL,
            location BLOB NOT NULL,
            root BLOB NOT NULL,
            checkout BLOB NOT NULL,
            repository BLOB NOT NULL,
            project BLOB NOT NULL,
            UNIQUE (folder, start)
        );
INSERT INTO places VALUES (1, X'2F6F6C642F73686F70', X'2F6F6C642F73686F70', X'2F776F726B2F73686F70', X'2F6F6C642F73686F70', X'2F776F726B2F73686F70', X'2F776F726B2F73686F70', X'2F776F726B2F73686F70');
CREATE TABLE revisions (
            project BLOB PRIMARY KEY,
            revision INTEGER NOT NULL
        ) WITHOUT ROWID;
INSERT INTO revisions VALUES (X'2F776F726B2F73686F70', 62799962402491773);
CREATE TABLE sessions (
            id TEXT PRIMARY KEY,
            family TEXT NOT NULL
        ) WITHOUT ROWID;
INSERT INTO sessions VALUES ('session-1', 'session-1');
CREATE TABLE sightings (
            pair TEXT NOT NULL REFERENCES pairs ON DELETE CASCADE,
            session TEXT NOT NULL REFERENCES sessions,
            time REAL NOT NULL,
            PRIMARY KEY (pair, session)
        ) WITHOUT ROWID;
INSERT INTO sightings VALUES ('fce5636d-f668-521b-97d0-da10aa982b0a', 'session-1', 1772355601.0);
INSERT INTO sightings VALUES ('ce8a3c3e-6e44-5c8c-9410-e62e04dbb82a', 'session-1', 1772355605.0);
CREATE TABLE searchable (    -- each pair's row in `search`
            id INTEGER PRIMARY KEY,
            pair TEXT NOT NULL UNIQUE,
            stale INTEGER NOT NULL      -- whether that row is behind the pair
        );
INSERT INTO searchable VALUES (1, 'ce8a3c3e-6e44-5c8c-9410-e62e04dbb82a', 0);
INSERT INTO searchable VALUES (2, 'fce5636d-f668-521b-97d0-da10aa982b0a', 0);
CREATE VIRTUAL TABLE search USING fts5(prompt, commands, files, tokenize = 'ascii');
INSERT INTO search (rowid, prompt, commands, files) VALUES (1, 'fix it', ' ¶ cat cart py', 'cart py');
INSERT INTO search (rowid, prompt, commands, files) VALUES (2, 'find the cart', '', '');
CREATE INDEX places_by_project ON places (project);
CREATE INDEX sessions_by_family ON sessions (family);
CREATE INDEX pairs_by_place ON pairs (place);
CREATE INDEX sightings_by_session ON sightings (session, time);
CREATE INDEX delegated_by_pair ON delegated (pair);
CREATE INDEX delegated_by_session ON delegated (session) WHERE since IS NOT NULL;
CREATE INDEX searchable_stale ON searchable (id) WHERE stale;
CREATE TRIGGER pair_added AFTER INSERT ON pairs BEGIN
            INSERT INTO searchable (pair, stale) VALUES (new.id, 1);
        END;
CREATE TRIGGER pair_changed AFTER UPDATE OF place, intent, calls ON pairs BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = new.id;
        END;
CREATE TRIGGER pair_removed AFTER DELETE ON pairs BEGIN
            DELETE FROM search WHERE rowid = (SELECT id FROM searchable WHERE pair = old.id);
            DELETE FROM searchable WHERE pair = old.id;
        END;
CREATE TRIGGER call_added AFTER INSERT ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = new.pair;
        END;
CREATE TRIGGER call_changed AFTER UPDATE ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair IN (old.pair, new.pair);
        END;
CREATE TRIGGER call_removed AFTER DELETE ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = old.pair;
        END;
CREATE TABLE subagent_turns (
            id TEXT NOT NULL PRIMARY KEY,
            place INTEGER NOT NULL REFERENCES places,
            session TEXT NOT NULL,      -- the one that the subagent served
            time REAL NOT NULL,
            pair TEXT,                  -- known only where that session's own log has the turn
            model TEXT NOT NULL,
            input INTEGER NOT NULL,     -- these five are tokens, as in `usage.Usage`
            cache_write INTEGER NOT NULL,
            cache_read INTEGER NOT NULL,
            output INTEGER NOT NULL,
            hour_write INTEGER NOT NULL
        ) WITHOUT ROWID;
PRAGMA application_id = 1902332025;
PRAGMA user_version = 4;
