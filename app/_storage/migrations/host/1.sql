-- Format 1: what the class server keeps for a whole course. Answers, times and extensions are in
-- each quiz's own store, since a grade depends on them.

CREATE TABLE course (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL,  -- links and cookies are signed with it
    url TEXT NOT NULL      -- where it was last hosted, without a final slash; empty before that
);

CREATE TABLE accounts (
    number INTEGER PRIMARY KEY,
    role TEXT NOT NULL,  -- student or staff
    id TEXT NOT NULL,    -- a student's is theirs in the quizzes
    name TEXT NOT NULL,
    revocations INTEGER NOT NULL DEFAULT 0,  -- each ends the link and the sessions before it
    extra_time INTEGER NOT NULL DEFAULT 0,   -- percent, on every time limit
    UNIQUE (role, id)
);

-- The released grade that listeners were last told of.
CREATE TABLE announced (
    quiz TEXT NOT NULL,
    student TEXT NOT NULL,
    basis TEXT NOT NULL,  -- a digest of all that it may depend on
    grade TEXT NOT NULL,  -- JSON
    PRIMARY KEY (quiz, student)
) WITHOUT ROWID;

-- The rest is for LTI 1.3.

CREATE TABLE lti_key (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    pem TEXT NOT NULL  -- the course's private RSA key
);

CREATE TABLE lti_platforms (
    number INTEGER PRIMARY KEY,
    issuer TEXT NOT NULL,
    client_id TEXT NOT NULL,  -- schools may share an issuer
    settings TEXT,            -- JSON; null once it is removed, which keeps its matches
    UNIQUE (issuer, client_id)
);

-- Those of the launches that are young enough to be repeated.
CREATE TABLE lti_nonces (nonce TEXT PRIMARY KEY, expires REAL NOT NULL) WITHOUT ROWID;

-- A platform's course, from which an instructor has launched.
CREATE TABLE lti_contexts (
    number INTEGER PRIMARY KEY,
    platform INTEGER NOT NULL REFERENCES lti_platforms,
    deployment TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    asked_by TEXT NOT NULL,                       -- that instructor's name
    access TEXT NOT NULL DEFAULT 'none',          -- none, connected, or assistants: as staff too
    roster_url TEXT NOT NULL DEFAULT '',
    roster_is_wanted INTEGER NOT NULL DEFAULT 0,
    roster_note TEXT NOT NULL DEFAULT '',         -- how the last reading went
    UNIQUE (platform, deployment, id)
);

-- A platform's user.
CREATE TABLE lti_members (
    number INTEGER PRIMARY KEY,
    platform INTEGER NOT NULL REFERENCES lti_platforms,
    sub TEXT NOT NULL,  -- the platform's own name for them, which never changes
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    id TEXT NOT NULL,   -- the school's number for them
    username TEXT NOT NULL,
    student TEXT,       -- their id in the quizzes
    UNIQUE (platform, sub),
    UNIQUE (platform, student)
);

CREATE TABLE lti_enrolments (
    context INTEGER NOT NULL REFERENCES lti_contexts,
    member INTEGER NOT NULL REFERENCES lti_members,
    role TEXT NOT NULL,  -- student or staff
    PRIMARY KEY (context, member)
) WITHOUT ROWID;

-- An activity that leads to a quiz and has a column in the platform's gradebook.
CREATE TABLE lti_links (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    context INTEGER NOT NULL REFERENCES lti_contexts,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    quiz TEXT NOT NULL,
    line_item TEXT NOT NULL,  -- the column's address
    UNIQUE (context, id)
);

-- The queue of grades. A row with a fault and no due time has failed.
CREATE TABLE lti_scores (
    link INTEGER NOT NULL REFERENCES lti_links,
    member INTEGER NOT NULL REFERENCES lti_members,
    announced TEXT NOT NULL,            -- the grade that it was last queued or settled with, as JSON
    held TEXT NOT NULL DEFAULT 'null',  -- the grade that the platform has; empty if unknown
    stamp REAL NOT NULL DEFAULT 0,      -- the time that the last try bore
    tries INTEGER NOT NULL DEFAULT 0,
    due REAL,
    fault TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (link, member)
) WITHOUT ROWID;

CREATE INDEX lti_scores_due ON lti_scores (due) WHERE due IS NOT NULL;
