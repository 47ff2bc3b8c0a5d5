-- Format 1 of instructor/quiz.sqlite. The format's number is the file's user_version.
-- Statements are separated by a semicolon at the end of a line.

CREATE TABLE quiz (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL,
    source TEXT NOT NULL,    -- the quiz file's path when it was last built
    settings TEXT NOT NULL   -- JSON: what that file said
);

CREATE TABLE students (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    lms TEXT NOT NULL,         -- JSON: the roster's Canvas or Moodle identity columns
    file TEXT NOT NULL UNIQUE  -- the name of their files, without an ending
);

-- A reissue copies the whole file aside and then deletes the problem's rows here. A table that
-- holds answers has FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE, so that
-- no answer is ever marked against a draw that it was not written for.
CREATE TABLE issued (
    student TEXT NOT NULL REFERENCES students (id),
    problem TEXT NOT NULL,
    family TEXT NOT NULL,
    level TEXT NOT NULL,
    version TEXT NOT NULL,   -- of the PencilML that made the keys
    givens TEXT NOT NULL,    -- JSON
    keys TEXT NOT NULL,      -- JSON, at the family's own tolerance and marks
    view BLOB NOT NULL,      -- JSON compressed with zlib: what the student sees
    solution BLOB NOT NULL,  -- likewise
    PRIMARY KEY (student, problem)
);

-- How often each problem was reissued, which goes into its draws.
CREATE TABLE reissues (
    problem TEXT PRIMARY KEY,
    times INTEGER NOT NULL
);

-- The orders that problems were printed in before a build changed their numbers.
CREATE TABLE numberings (
    problems TEXT PRIMARY KEY  -- JSON: problem ids
);

-- The formats that every build keeps up to date.
CREATE TABLE formats (
    format TEXT PRIMARY KEY
);

-- The papers on disk.
CREATE TABLE printed (
    student TEXT NOT NULL REFERENCES students (id),
    format TEXT NOT NULL,
    files TEXT NOT NULL,       -- JSON: paths within the folder
    current INTEGER NOT NULL,  -- 0 when they must be written again
    PRIMARY KEY (student, format)
);

-- Each question that was exported to a learning platform, by the code in its text.
CREATE TABLE exported (
    code TEXT PRIMARY KEY,
    lms TEXT NOT NULL,
    student TEXT NOT NULL,  -- the version
    problem TEXT NOT NULL,
    layout TEXT NOT NULL,   -- JSON: for each box, its part, entry, scale and options
    FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE
);

-- What a platform drew for a student. Their row in issued is a copy of the first code's version.
CREATE TABLE sittings (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    codes TEXT NOT NULL,  -- separated by spaces: one, or one for each question drawn by itself
    PRIMARY KEY (student, problem),
    FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE
);

-- Each cell as it was typed. Empty text is a part left blank; no row is a part never read.
CREATE TABLE answers (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    text TEXT NOT NULL,
    flag TEXT NOT NULL,   -- empty, or what a spreadsheet made of it: date, time, error or formula
    file TEXT NOT NULL,   -- the absolute path that it was read from
    place TEXT NOT NULL,  -- the file, sheet and row, for people
    PRIMARY KEY (student, problem, part),
    FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE
);

-- A verdict stands, whatever the release, until its basis changes.
CREATE TABLE verdicts (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    basis TEXT NOT NULL,  -- a digest of the problem's answers, tolerance and follow-through shares
    status TEXT NOT NULL,
    share REAL NOT NULL,  -- of the part's marks
    read_as TEXT,
    mistake TEXT,
    feedback TEXT NOT NULL,
    undiagnosed INTEGER NOT NULL,
    PRIMARY KEY (student, problem, part),
    FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE
);

CREATE TABLE overrides (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    score REAL NOT NULL,
    max REAL NOT NULL,  -- what the part was worth at the time
    reason TEXT NOT NULL,
    PRIMARY KEY (student, problem, part),
    FOREIGN KEY (student, problem) REFERENCES issued ON DELETE CASCADE
);

CREATE TABLE voids (
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    PRIMARY KEY (problem, part)
);

-- As last graded, to tell what the next run changes. A missing student has no rows.
CREATE TABLE scores (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    score REAL NOT NULL,
    max REAL NOT NULL,
    PRIMARY KEY (student, problem, part)
);

-- Review items that came of reading a file. The others are found again in every run.
CREATE TABLE notices (
    id TEXT PRIMARY KEY,
    file TEXT NOT NULL,
    kind TEXT NOT NULL,
    student TEXT NOT NULL,
    label TEXT NOT NULL,
    place TEXT NOT NULL,
    message TEXT NOT NULL,
    action TEXT NOT NULL,
    about TEXT NOT NULL
);

-- Review items that the instructor has accepted.
CREATE TABLE dismissed (
    id TEXT PRIMARY KEY
);

-- The feedback sheets on disk.
CREATE TABLE feedback (
    student TEXT NOT NULL,
    format TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of what the sheet says; empty when it must be written again
    PRIMARY KEY (student, format)
);

CREATE TABLE history (
    time TEXT NOT NULL,  -- ISO 8601, in UTC
    event TEXT NOT NULL,
    student TEXT NOT NULL,
    label TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    note TEXT NOT NULL
);
