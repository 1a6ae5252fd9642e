-- Times are seconds since 1970 in UTC. A column named *_due is a job for the tick, and NULL once
-- done; each has a partial index, so an idle tick costs the same however long the history.

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    channel_id INTEGER, -- NULL until /setup
    timezone TEXT NOT NULL DEFAULT 'UTC',
    moderator_role_id INTEGER,
    weekly TEXT NOT NULL DEFAULT 'mon 09:00',
    weekly_due REAL,
    application_id INTEGER, -- the Discord application that was last seen on the server
    purge_due REAL, -- set while the bot is removed from the server
    channel_problem TEXT,
    next_member INTEGER NOT NULL DEFAULT 0,
    next_question INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX servers_weekly_due ON servers (weekly_due) WHERE weekly_due IS NOT NULL;
CREATE INDEX servers_purge_due ON servers (purge_due) WHERE purge_due IS NOT NULL;

-- Other tables know a member only by `number`, which is small enough to index an array.
CREATE TABLE members (
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    user_id INTEGER, -- NULL for a name from an imported file
    imported_in INTEGER REFERENCES tournaments ON DELETE CASCADE,
    name TEXT NOT NULL,
    timezone TEXT,
    reminders INTEGER NOT NULL DEFAULT 0,
    digests INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_import ON members (imported_in) WHERE imported_in IS NOT NULL;
CREATE UNIQUE INDEX members_by_user ON members (user_id, guild_id) WHERE user_id IS NOT NULL;

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('running', 'finished', 'importing')),
    origin TEXT NOT NULL CHECK (origin IN ('starter', 'created', 'imported')),
    fingerprint TEXT, -- of an imported contest
    ends_at REAL,
    planned_questions INTEGER,
    score TEXT NOT NULL,
    basis TEXT NOT NULL,
    coverage TEXT NOT NULL,
    min_answers INTEGER,
    sealed INTEGER NOT NULL,
    prize TEXT NOT NULL,
    places INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0, -- rises with every public change
    roster_revision INTEGER NOT NULL DEFAULT 0, -- rises when forecasts are voided or erased
    week REAL, -- the weekly slot that still wants an edition
    edition_due REAL
) STRICT;
CREATE INDEX tournaments_by_server ON tournaments (guild_id);
CREATE INDEX tournaments_edition_due ON tournaments (edition_due) WHERE edition_due IS NOT NULL;

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    title TEXT NOT NULL,
    search_text TEXT NOT NULL, -- SQLite folds only ASCII letters
    criteria TEXT NOT NULL,
    options TEXT NOT NULL, -- JSON list
    tags TEXT NOT NULL, -- JSON list
    weight REAL NOT NULL CHECK (weight > 0),
    opens_at REAL, -- the times are NULL only in imported tournaments
    closes_at REAL,
    locked_at REAL, -- an early lock
    resolves_at REAL,
    opened INTEGER NOT NULL DEFAULT 0,
    revealed INTEGER NOT NULL DEFAULT 0,
    ruling_id INTEGER REFERENCES events DEFERRABLE INITIALLY DEFERRED,
    revision INTEGER NOT NULL DEFAULT 0,
    card_channel_id INTEGER,
    card_message_id INTEGER,
    card_changes INTEGER NOT NULL DEFAULT 0,
    open_due REAL,
    remind_due REAL,
    reveal_due REAL,
    overdue_due REAL,
    card_due REAL,
    UNIQUE (guild_id, number)
) STRICT;
CREATE INDEX questions_by_tournament ON questions (tournament_id, opened, revision);
CREATE INDEX questions_by_ruling ON questions (ruling_id) WHERE ruling_id IS NOT NULL;
CREATE INDEX questions_open_due ON questions (open_due) WHERE open_due IS NOT NULL;
CREATE INDEX questions_remind_due ON questions (remind_due) WHERE remind_due IS NOT NULL;
CREATE INDEX questions_reveal_due ON questions (reveal_due) WHERE reveal_due IS NOT NULL;
CREATE INDEX questions_overdue_due ON questions (overdue_due) WHERE overdue_due IS NOT NULL;
CREATE INDEX questions_card_due ON questions (card_due) WHERE card_due IS NOT NULL;

-- `packed` is little-endian float64s: member, time, then a probability per option (NaN for a
-- withdrawal). A question's rows then load as one buffer instead of a Python object each.
CREATE TABLE forecasts (
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    entry_id INTEGER NOT NULL, -- the interaction's id, or the place in an imported file
    guild_id INTEGER NOT NULL,
    member INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL,
    packed BLOB NOT NULL,
    reason TEXT,
    PRIMARY KEY (question_id, entry_id),
    FOREIGN KEY (guild_id, member) REFERENCES members ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX forecasts_by_member ON forecasts (guild_id, member, question_id, entry_id, withdrawn);
CREATE TRIGGER forecasts_are_appended BEFORE UPDATE ON forecasts
BEGIN SELECT RAISE(ABORT, 'forecasts are never overwritten'); END;

-- The public record: every moderator's action, and each question's history.
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    tournament_id INTEGER REFERENCES tournaments ON DELETE CASCADE,
    question_id INTEGER REFERENCES questions ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    actor INTEGER, -- member numbers; NULL once erased
    subject INTEGER,
    outcome INTEGER,
    known_at REAL,
    evidence TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL -- JSON object
) STRICT;
CREATE INDEX events_by_server ON events (guild_id);
CREATE INDEX events_by_tournament ON events (tournament_id);
CREATE INDEX events_by_question ON events (question_id);
CREATE TRIGGER rulings_are_appended BEFORE UPDATE OF kind, outcome, known_at, evidence ON events
BEGIN SELECT RAISE(ABORT, 'rulings are never overwritten'); END;

-- A result that is not public yet. Only the tick reads its contents.
CREATE TABLE held_results (
    question_id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
    release_due REAL NOT NULL,
    actor INTEGER,
    outcome INTEGER NOT NULL,
    known_at REAL,
    evidence TEXT NOT NULL,
    reason TEXT NOT NULL
) STRICT;
CREATE INDEX held_results_due ON held_results (release_due);

CREATE TABLE exclusions (
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    member INTEGER NOT NULL,
    mode TEXT NOT NULL CHECK (mode IN ('unranked', 'voided')),
    PRIMARY KEY (tournament_id, member),
    FOREIGN KEY (guild_id, member) REFERENCES members ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX exclusions_by_member ON exclusions (guild_id, member);

-- All that outlives an erasure, and only while the tournament runs.
CREATE TABLE erasure_marks (
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    mode TEXT NOT NULL CHECK (mode IN ('unranked', 'voided')),
    PRIMARY KEY (tournament_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE editions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('weekly', 'final', 'amended')),
    week REAL,
    at REAL NOT NULL,
    last_event INTEGER NOT NULL, -- it covers the events up to this id
    summary TEXT NOT NULL, -- JSON object: the denominator and the counts
    redactions INTEGER NOT NULL DEFAULT 0,
    week_top TEXT NOT NULL, -- JSON object
    board BLOB NOT NULL, -- packed rows: see storage/editions.py
    UNIQUE (tournament_id, number),
    UNIQUE (tournament_id, week)
) STRICT;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY, -- random
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    expiry_due REAL NOT NULL,
    plan BLOB NOT NULL -- JSON
) STRICT;
CREATE INDEX drafts_due ON drafts (expiry_due);
CREATE INDEX drafts_by_user ON drafts (user_id);

-- Posts that are owed. A row goes once its post is known to have arrived.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER, -- set for a direct message
    kind TEXT NOT NULL,
    ids TEXT NOT NULL, -- JSON list
    mark TEXT NOT NULL,
    send_due REAL, -- NULL while parked, or waiting behind an earlier post to the same place
    attempts INTEGER NOT NULL DEFAULT 0,
    tried_at REAL,
    tried_channel_id INTEGER,
    parked_because TEXT,
    FOREIGN KEY (guild_id, member) REFERENCES members ON DELETE CASCADE
) STRICT;
CREATE INDEX outbox_by_lane ON outbox (guild_id, member);
CREATE INDEX outbox_due ON outbox (send_due) WHERE send_due IS NOT NULL;

CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY, -- the interaction's id
    guild_id INTEGER NOT NULL,
    member INTEGER NOT NULL,
    title TEXT NOT NULL,
    criteria TEXT NOT NULL,
    options TEXT NOT NULL, -- JSON list
    closes_at REAL,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'approved', 'declined')),
    answer TEXT NOT NULL DEFAULT '', -- why it was declined
    asked_as INTEGER, -- the number of the question that it became
    FOREIGN KEY (guild_id, member) REFERENCES members ON DELETE CASCADE
) STRICT;
CREATE INDEX suggestions_by_member ON suggestions (guild_id, member);
CREATE INDEX suggestions_waiting ON suggestions (guild_id) WHERE state = 'waiting';

CREATE TABLE quiz_answers (
    guild_id INTEGER NOT NULL,
    member INTEGER NOT NULL,
    round INTEGER NOT NULL, -- the id of the interaction that began it, and its seed
    position INTEGER NOT NULL,
    probability REAL NOT NULL,
    was_true INTEGER NOT NULL,
    PRIMARY KEY (guild_id, member, round, position),
    FOREIGN KEY (guild_id, member) REFERENCES members ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- What the process remembers between runs, such as the commands it last gave Discord.
CREATE TABLE process_notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
