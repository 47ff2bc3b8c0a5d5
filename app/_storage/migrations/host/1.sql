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
