-- Times are seconds since 1970. Ids are never used twice, so an old page cannot act on a new problem.

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mode TEXT NOT NULL,
    title TEXT NOT NULL,
    plan TEXT NOT NULL,  -- JSON
    started REAL NOT NULL,
    deadline REAL,
    ended REAL
);
CREATE INDEX mocks ON sessions (ended) WHERE deadline IS NOT NULL;

CREATE TABLE problems (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions,
    number INTEGER NOT NULL,
    topic TEXT NOT NULL,
    title TEXT NOT NULL,
    reason TEXT NOT NULL,
    traps TEXT NOT NULL,  -- JSON: by part, the student's past mistakes that this draw invites
    points REAL NOT NULL,
    tolerance REAL,
    score REAL,  -- NULL until it is finished
    family TEXT NOT NULL,
    level TEXT NOT NULL,
    version TEXT NOT NULL,
    givens TEXT NOT NULL,
    keys TEXT NOT NULL,
    view BLOB NOT NULL,
    solution BLOB NOT NULL,
    UNIQUE (session, number)
);

-- All that the student did. A problem's state follows from its events.
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    problem INTEGER NOT NULL REFERENCES problems,
    part TEXT NOT NULL,
    at REAL NOT NULL,
    action TEXT NOT NULL,  -- answer, hint, reveal, skip, or late: an answer to a part not open
    typed TEXT,
    status TEXT,
    read_as TEXT,
    mistake TEXT,
    feedback TEXT,
    score REAL
);
CREATE INDEX events_by_problem ON events (problem);

CREATE TABLE drafts (
    problem INTEGER NOT NULL REFERENCES problems,
    part TEXT NOT NULL,
    at REAL NOT NULL,
    typed TEXT NOT NULL,
    PRIMARY KEY (problem, part)
);

-- The rest are running totals, so that nothing has to go through the events again.

CREATE TABLE topics (
    topic TEXT PRIMARY KEY,
    credit REAL NOT NULL,
    weight REAL NOT NULL,
    level TEXT NOT NULL,
    card TEXT  -- JSON, as fsrs writes it
);

CREATE TABLE families (
    family TEXT PRIMARY KEY,
    problems INTEGER NOT NULL,
    last_share REAL NOT NULL
);

CREATE TABLE mistakes (
    family TEXT NOT NULL,
    mistake TEXT NOT NULL,
    part TEXT NOT NULL,
    level TEXT NOT NULL,
    title TEXT NOT NULL,
    feedback TEXT NOT NULL,
    at REAL NOT NULL,
    times INTEGER NOT NULL,
    mended INTEGER NOT NULL,
    PRIMARY KEY (family, mistake)
);

CREATE TABLE days (
    day TEXT NOT NULL,
    topic TEXT NOT NULL,
    parts INTEGER NOT NULL,
    credit REAL NOT NULL,
    mastery REAL NOT NULL,
    PRIMARY KEY (day, topic)
);
