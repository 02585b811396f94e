"""Defines the history's format. It is user data, so a released step is never edited: add another.

`PRAGMA user_version` counts the steps that a file has taken. Folders are stored as bytes, times
as seconds since the epoch, and lists of ops joined by spaces. A call is a JSON object with the
fields of `records.Call`, defaults left out, and its paths absolute as the log gave them, so that
moving a project rewrites only `places`.
"""

APPLICATION_ID = int.from_bytes(b"qcHy")

STEPS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE logs (
            key BLOB PRIMARY KEY,       -- a digest of the path, which may name a forgotten project
            fingerprint TEXT NOT NULL   -- the file's state, and the reader's, when last mined
        ) WITHOUT ROWID""",
        """CREATE TABLE moves (         -- every --map given so far, applied in this order
            position INTEGER PRIMARY KEY,
            old BLOB NOT NULL UNIQUE,
            new BLOB NOT NULL
        )""",
        """CREATE TABLE places (
            id INTEGER PRIMARY KEY,
            folder BLOB NOT NULL,       -- the working folder that the log recorded
            start BLOB NOT NULL,        -- the one in which its session began
            location BLOB NOT NULL,     -- `folder` after the moves
            root BLOB NOT NULL,         -- the top of the checkout, as the log would spell it
            checkout BLOB NOT NULL,     -- the clone or worktree that holds `location`
            repository BLOB NOT NULL,   -- what `checkout` belonged to when it was looked at
            project BLOB NOT NULL,      -- `repository` after the moves
            UNIQUE (folder, start)
        )""",
        "CREATE INDEX places_by_project ON places (project)",
        """CREATE TABLE revisions (
            project BLOB PRIMARY KEY,
            revision INTEGER NOT NULL   -- random, drawn anew when the project's pairs change
        ) WITHOUT ROWID""",
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY,
            family TEXT NOT NULL        -- the lowest id among its resumes and forks
        ) WITHOUT ROWID""",
        "CREATE INDEX sessions_by_family ON sessions (family)",
        """CREATE TABLE pairs (
            id TEXT NOT NULL PRIMARY KEY,
            place INTEGER NOT NULL REFERENCES places,
            session TEXT NOT NULL REFERENCES sessions,
            time REAL NOT NULL,
            position INTEGER NOT NULL,  -- in its log: orders equal times
            inherited INTEGER NOT NULL, -- forks that this copy may have come through: fewer wins
            extent INTEGER NOT NULL,    -- replies, calls and results seen: the fuller copy wins
            agent TEXT NOT NULL,
            branch TEXT,
            commit_id TEXT,
            turns INTEGER NOT NULL,
            input_tokens INTEGER NOT NULL,
            output_tokens INTEGER NOT NULL,
            seconds REAL NOT NULL,
            ops TEXT NOT NULL,
            intent TEXT NOT NULL,       -- empty when no person's prompt set the work off
            previous_id TEXT,
            previous_intent TEXT NOT NULL,
            previous_reply TEXT NOT NULL,
            previous_ops TEXT NOT NULL,
            calls TEXT NOT NULL         -- a JSON array; last, so that other reads stop before it
        )""",
        "CREATE INDEX pairs_by_place ON pairs (place)",
        """CREATE TABLE sightings (     -- every session whose log holds a copy of the pair
            pair TEXT NOT NULL REFERENCES pairs ON DELETE CASCADE,
            session TEXT NOT NULL REFERENCES sessions,
            time REAL NOT NULL,
            PRIMARY KEY (pair, session)
        ) WITHOUT ROWID""",
        "CREATE INDEX sightings_by_session ON sightings (session, time)",
        """CREATE TABLE delegated (     -- subagents' calls, which may be logged twice
            id TEXT NOT NULL PRIMARY KEY,
            place INTEGER NOT NULL REFERENCES places,
            session TEXT NOT NULL,
            time REAL NOT NULL,
            position INTEGER NOT NULL,
            since REAL,                 -- when its task began, if `pair` has to be told by time
            finished INTEGER NOT NULL,
            call TEXT NOT NULL,
            pair TEXT
        )""",
        "CREATE INDEX delegated_by_pair ON delegated (pair)",
        "CREATE INDEX delegated_by_session ON delegated (session) WHERE since IS NOT NULL",
        """CREATE TABLE forgotten (
            key BLOB PRIMARY KEY,       -- a digest of a record's id, a session's, or a project
            until REAL NOT NULL         -- nothing of it up to this time is stored again
        ) WITHOUT ROWID""",
    ),
    (
        # Format 1 let more secrets through. `database` supplies these functions.
        """UPDATE pairs SET intent = redact(intent), previous_intent = redact(previous_intent),
            previous_reply = redact(previous_reply), calls = scrub_calls(calls)""",
        "UPDATE delegated SET call = scrub_calls(call)",
        "UPDATE revisions SET revision = revision + 1",
        # For each of the model's turns: [input tokens, output tokens, seconds, [chores]].
        "ALTER TABLE pairs ADD COLUMN replies TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE searchable (    -- each pair's row in `search`
            id INTEGER PRIMARY KEY,
            pair TEXT NOT NULL UNIQUE,
            stale INTEGER NOT NULL      -- whether that row is behind the pair
        )""",
        "CREATE INDEX searchable_stale ON searchable (id) WHERE stale",
        "CREATE VIRTUAL TABLE search USING fts5(prompt, commands, files, tokenize = 'ascii')",
        "INSERT INTO searchable (pair, stale) SELECT id, 1 FROM pairs",
        """CREATE TRIGGER pair_added AFTER INSERT ON pairs BEGIN
            INSERT INTO searchable (pair, stale) VALUES (new.id, 1);
        END""",
        """CREATE TRIGGER pair_changed AFTER UPDATE OF place, intent, calls ON pairs BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = new.id;
        END""",
        """CREATE TRIGGER pair_removed AFTER DELETE ON pairs BEGIN
            DELETE FROM search WHERE rowid = (SELECT id FROM searchable WHERE pair = old.id);
            DELETE FROM searchable WHERE pair = old.id;
        END""",
        """CREATE TRIGGER call_added AFTER INSERT ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = new.pair;
        END""",
        """CREATE TRIGGER call_changed AFTER UPDATE ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair IN (old.pair, new.pair);
        END""",
        """CREATE TRIGGER call_removed AFTER DELETE ON delegated BEGIN
            UPDATE searchable SET stale = 1 WHERE pair = old.pair;
        END""",
    ),
    (
        # Format 2 knew a secret only by a list of shapes. The layout stays as it was.
        """UPDATE pairs SET intent = redact(intent), previous_intent = redact(previous_intent),
            previous_reply = redact(previous_reply), calls = scrub_calls(calls)""",
        "UPDATE delegated SET call = scrub_calls(call)",
        "UPDATE revisions SET revision = revision + 1",
    ),
    (
        # From now on each of `replies` goes on with: model, tokens written to the cache, read from
        # it, and written for an hour, and the seconds from the prompt to its end. Where either
        # applies, it ends with whether a compaction came before it, and {hook: characters added}.
        """CREATE TABLE subagent_turns (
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
        ) WITHOUT ROWID""",
    ),
)
