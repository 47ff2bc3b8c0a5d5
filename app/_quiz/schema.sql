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

-- The papers on disk.
CREATE TABLE printed (
    student TEXT NOT NULL REFERENCES students (id),
    format TEXT NOT NULL,
    files TEXT NOT NULL,       -- JSON: paths within the folder
    current INTEGER NOT NULL,  -- 0 when they must be written again
    PRIMARY KEY (student, format)
);
