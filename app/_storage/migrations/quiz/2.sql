-- Format 2: persons, papers, responses and judgements.
-- The tables quiz, reissues, numberings, formats and history carry on from format 1.

ALTER TABLE issued RENAME TO old_issued;
ALTER TABLE sittings RENAME TO old_sittings;
ALTER TABLE printed RENAME TO old_printed;
ALTER TABLE exported RENAME TO old_exported;
ALTER TABLE verdicts RENAME TO old_verdicts;
ALTER TABLE scores RENAME TO old_scores;
ALTER TABLE notices RENAME TO old_notices;
ALTER TABLE feedback RENAME TO old_feedback;

-- Work is done outside transactions. These two tell a process that another has overtaken it.
-- Counts the changes to the settings, the class and the papers.
ALTER TABLE quiz ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
-- Counts the runs of grading that have begun.
ALTER TABLE quiz ADD COLUMN runs INTEGER NOT NULL DEFAULT 0;

-- Of the course that hosts it, so that grading finds the same deadlines. Empty for the machine's.
ALTER TABLE quiz ADD COLUMN timezone TEXT NOT NULL DEFAULT '';

CREATE TABLE persons (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    lms TEXT NOT NULL  -- JSON: the roster's Canvas or Moodle identity columns
);

CREATE TABLE papers (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,  -- what its draws are seeded with, such as v001 or a person's first id
    kind TEXT NOT NULL   -- own or make-up (drawn for one person), version or spare
);

-- One working of a paper. A version that is handed out unnamed has one without a person.
CREATE TABLE sittings (
    number INTEGER PRIMARY KEY,
    paper INTEGER NOT NULL REFERENCES papers,
    person INTEGER REFERENCES persons,
    file TEXT UNIQUE,  -- the name of its files, without an ending; NULL once it is withdrawn
    ended TEXT         -- NULL while it counts; replaced (by another of theirs) or dropped
);
CREATE INDEX sittings_by_person ON sittings (person);

-- A drawn problem. Responses name it, so none is marked against a draw it was not written for.
-- Of a question that is written in the quiz file, it holds only the order of the options.
CREATE TABLE draws (
    number INTEGER PRIMARY KEY,
    problem TEXT NOT NULL,
    family TEXT NOT NULL,
    level TEXT NOT NULL,
    version TEXT NOT NULL,  -- of the PencilML that made the keys
    givens TEXT NOT NULL,   -- JSON
    keys TEXT NOT NULL,     -- JSON, at the family's own tolerance and marks
    solved_again INTEGER NOT NULL DEFAULT 0,  -- how often new keys were taken
    -- Where a platform drew each question by itself, their codes, between spaces. The problem is
    -- then made up from those questions' draws, and has no givens, keys or texts of its own.
    codes TEXT
);
CREATE INDEX draws_by_codes ON draws (codes) WHERE codes IS NOT NULL;

CREATE TABLE texts (
    draw INTEGER PRIMARY KEY REFERENCES draws,
    view BLOB NOT NULL,     -- JSON compressed with zlib: what the student sees
    solution BLOB NOT NULL  -- likewise
);

-- One reading of a file or a folder, or one decision about scanned pages. Append-only.
CREATE TABLE imports (
    number INTEGER PRIMARY KEY,
    time TEXT,                 -- ISO 8601, in UTC; NULL for what format 1 held
    path TEXT,                 -- absolute; likewise
    way TEXT NOT NULL,         -- table, report (from Moodle or Canvas), trial (of the keys), marks,
                               -- scan, or online (one import holds all that the class server takes)
    replaces INTEGER NOT NULL  -- 1 if the earlier imports' responses no longer count
);
CREATE INDEX imports_that_replace ON imports (number) WHERE replaces;

-- What is on each paper. A platform's report may put another draw over an earlier one.
CREATE TABLE issued (
    number INTEGER PRIMARY KEY,
    paper INTEGER NOT NULL REFERENCES papers,
    draw INTEGER NOT NULL REFERENCES draws,
    import INTEGER REFERENCES imports
);
CREATE INDEX issued_by_paper ON issued (paper);
CREATE INDEX issued_by_draw ON issued (draw);

-- Each question that was exported to a learning platform, by the code in its text.
CREATE TABLE exported (
    code TEXT PRIMARY KEY,
    lms TEXT NOT NULL,
    version TEXT NOT NULL,
    draw INTEGER NOT NULL REFERENCES draws,
    layout TEXT NOT NULL  -- JSON: for each box, its part, entry, scale and options
);

-- What came in for one part. Append-only: a later one supersedes it.
CREATE TABLE responses (
    number INTEGER PRIMARY KEY,
    import INTEGER NOT NULL REFERENCES imports,
    sitting INTEGER NOT NULL REFERENCES sittings,
    draw INTEGER NOT NULL REFERENCES draws,
    part TEXT NOT NULL,
    text TEXT NOT NULL,  -- as typed; empty for a blank cell, which supersedes nothing
    flag TEXT NOT NULL,  -- empty, or what a spreadsheet made of it, such as date
    file TEXT NOT NULL,  -- the absolute path that it was read from
    place TEXT NOT NULL, -- the file, sheet and row, for people
    -- If it was scanned, the judgements or the written reading that it counts only as long as.
    basis TEXT NOT NULL DEFAULT '',
    timestamp TEXT NOT NULL DEFAULT '',  -- of its row, as the file has it
    -- Online: save, try, photos (whose names are the text) or refused (it came too late to count).
    act TEXT NOT NULL DEFAULT '',
    time REAL NOT NULL DEFAULT 0,  -- online, when it came, in seconds since 1970
    stamp REAL NOT NULL DEFAULT 0  -- and when the browser says that it was typed
);
CREATE INDEX responses_by_sitting ON responses (sitting);

-- What happened to a hosted quiz, with times in seconds since 1970. Append-only.
--   start, hand-in            by the sitting's student
--   seal                      they gave up the grace after their end
--   solutions                 they were shown them
--   extend                    opens, due, closes, and extra minutes and tries; the latest counts
--   reopen                    undoes a hand-in, and gives time at least until closes
--   release, hold, schedule   the results of the whole class, so with no sitting; likewise
CREATE TABLE timeline (
    number INTEGER PRIMARY KEY,
    sitting INTEGER REFERENCES sittings,
    kind TEXT NOT NULL,
    time REAL NOT NULL,
    who TEXT NOT NULL,  -- of the staff; empty for the student
    opens REAL,
    due REAL,
    closes REAL,
    minutes INTEGER NOT NULL,
    tries INTEGER NOT NULL
);
CREATE INDEX timeline_by_sitting ON timeline (sitting);
CREATE INDEX timeline_of_extensions ON timeline (sitting) WHERE kind = 'extend';
CREATE TRIGGER timeline_never_changes BEFORE UPDATE ON timeline
BEGIN SELECT RAISE(ABORT, 'the timeline is append-only'); END;
CREATE TRIGGER timeline_never_goes BEFORE DELETE ON timeline
BEGIN SELECT RAISE(ABORT, 'the timeline is append-only'); END;

-- One page of a scanned file. Its images are in instructor/scans/. Append-only.
CREATE TABLE scans (
    number INTEGER PRIMARY KEY,
    import INTEGER NOT NULL REFERENCES imports,
    file TEXT NOT NULL,          -- the absolute path that it was read from
    file_digest TEXT NOT NULL,
    file_page INTEGER NOT NULL,
    digest TEXT NOT NULL,        -- of its pixels
    kind TEXT NOT NULL,          -- page, blank, repeat (of the same pixels), foreign or unidentified
    note TEXT NOT NULL,          -- why it is foreign or unidentified
    picture TEXT NOT NULL,       -- what its images are named after
    printed_for INTEGER REFERENCES sittings,  -- this and the next four are what its codes tell
    printing TEXT NOT NULL,
    page INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    is_unnamed INTEGER NOT NULL,
    replaces INTEGER REFERENCES scans  -- the same pixels, when they were unidentified or not read
);
CREATE INDEX scans_by_digest ON scans (digest);
CREATE INDEX scans_by_sitting ON scans (printed_for);
CREATE INDEX scans_by_replaced ON scans (replaces) WHERE replaces IS NOT NULL;

-- What the machine made of one box. Append-only. No response comes of it without a judgement.
CREATE TABLE readings (
    number INTEGER PRIMARY KEY,
    scan INTEGER NOT NULL REFERENCES scans,
    label TEXT NOT NULL,       -- as it was printed
    problem TEXT NOT NULL,
    draw INTEGER NOT NULL REFERENCES draws,
    part TEXT NOT NULL,
    entry INTEGER NOT NULL,    -- from 1
    entries INTEGER NOT NULL,  -- how many boxes the part has
    kind TEXT NOT NULL,        -- number, text, tick or written
    option TEXT,               -- the label that a tick answers with
    text TEXT NOT NULL,
    state TEXT NOT NULL,       -- sure, doubtful or blank
    doubt TEXT NOT NULL
);
CREATE INDEX readings_by_scan ON readings (scan);
CREATE INDEX readings_by_part ON readings (problem, part);

-- Review items that came of an import. The others are found again in every run.
CREATE TABLE notices (
    import INTEGER NOT NULL REFERENCES imports,
    file TEXT NOT NULL,
    kind TEXT NOT NULL,
    student TEXT NOT NULL,
    label TEXT NOT NULL,
    place TEXT NOT NULL,
    message TEXT NOT NULL,
    action TEXT NOT NULL,
    about TEXT NOT NULL
);

-- What a person decided. Append-only: of those about one thing, the latest counts.
--   kind            about
--   score, unscore  sitting, draw, part; a score also has max, reason and seen, score or rubric
--                   or both or (for a comment alone) neither, and any import that brought it
--   void, unvoid    problem, part
--   dismiss, undismiss
--                   item
--   reply           sitting, request and reason, which is NULL to open the request again
--   undo            import
--   confirm, accept (without looking), unconfirm
--                   reading and import; the first two have the box's text as seen
--   attach, place (one that was unidentified), discard, restore
--                   scan and import; all but the last have the sitting that it then belongs to
CREATE TABLE judgements (
    number INTEGER PRIMARY KEY,
    time TEXT,  -- ISO 8601, in UTC; NULL for what format 1 held
    who TEXT,   -- likewise
    kind TEXT NOT NULL,
    sitting INTEGER REFERENCES sittings,
    draw INTEGER REFERENCES draws,
    problem TEXT,
    part TEXT,
    score REAL,
    max REAL,   -- what the part was worth at the time
    rubric TEXT,  -- JSON: the ids of the items that apply, whose present points make the score
    reason TEXT,  -- or comment
    seen TEXT,  -- the answer at the time
    item TEXT,
    import INTEGER REFERENCES imports,
    scan INTEGER REFERENCES scans,
    reading INTEGER REFERENCES readings,
    request INTEGER REFERENCES requests
);
CREATE INDEX judgements_by_scan ON judgements (scan) WHERE scan IS NOT NULL;
CREATE INDEX judgements_by_reading ON judgements (reading) WHERE reading IS NOT NULL;
CREATE INDEX judgements_by_kind ON judgements (kind, sitting);

CREATE TRIGGER imports_never_change BEFORE UPDATE ON imports
BEGIN SELECT RAISE(ABORT, 'imports are append-only'); END;
CREATE TRIGGER imports_never_go BEFORE DELETE ON imports
BEGIN SELECT RAISE(ABORT, 'imports are append-only'); END;
CREATE TRIGGER responses_never_change BEFORE UPDATE ON responses
BEGIN SELECT RAISE(ABORT, 'responses are append-only'); END;
CREATE TRIGGER responses_never_go BEFORE DELETE ON responses
BEGIN SELECT RAISE(ABORT, 'responses are append-only'); END;
CREATE TRIGGER scans_never_change BEFORE UPDATE ON scans
BEGIN SELECT RAISE(ABORT, 'scans are append-only'); END;
CREATE TRIGGER scans_never_go BEFORE DELETE ON scans
BEGIN SELECT RAISE(ABORT, 'scans are append-only'); END;
CREATE TRIGGER readings_never_change BEFORE UPDATE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
CREATE TRIGGER readings_never_go BEFORE DELETE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
CREATE TRIGGER judgements_never_change BEFORE UPDATE ON judgements
BEGIN SELECT RAISE(ABORT, 'judgements are append-only'); END;
CREATE TRIGGER judgements_never_go BEFORE DELETE ON judgements
BEGIN SELECT RAISE(ABORT, 'judgements are append-only'); END;

-- Those that were not taken back.
CREATE VIEW kept_imports AS
SELECT number, time, path, way, replaces FROM imports
WHERE number NOT IN (SELECT import FROM judgements WHERE kind = 'undo');

-- Those that count. Any later import of responses ends a trial. Marks and online answers
-- outlast them all.
CREATE VIEW counted_imports AS
SELECT number, time, path, way, replaces FROM kept_imports
WHERE (way IN ('marks', 'online')
    OR number >= (SELECT coalesce(max(number), 0) FROM kept_imports WHERE replaces))
AND (way != 'trial' OR number = (SELECT max(number) FROM kept_imports WHERE way != 'marks'));

CREATE VIEW kept_issued AS
SELECT number, paper, draw FROM issued
WHERE import IS NULL OR import IN (SELECT number FROM kept_imports);

-- The marker's verdicts on one set of answers. They stand, whatever the release.
CREATE TABLE verdicts (
    sitting INTEGER NOT NULL REFERENCES sittings,
    draw INTEGER NOT NULL REFERENCES draws,
    basis TEXT NOT NULL,  -- a digest of the problem's answers, tolerance and follow-through shares
    part TEXT NOT NULL,
    status TEXT NOT NULL,
    share REAL NOT NULL,  -- of the part's marks
    read_as TEXT,
    mistake TEXT,
    feedback TEXT NOT NULL,
    undiagnosed INTEGER NOT NULL,
    entries TEXT NOT NULL DEFAULT '',  -- the end of the feedback, which names the wrong entries
    PRIMARY KEY (sitting, draw, basis, part)
) WITHOUT ROWID;

-- As last graded, to tell what the next run changes. A missing student has no rows.
CREATE TABLE scores (
    sitting INTEGER NOT NULL REFERENCES sittings,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    score REAL NOT NULL,
    max REAL NOT NULL,
    pending INTEGER NOT NULL DEFAULT 0,  -- 1 if it waits for a person to mark it
    PRIMARY KEY (sitting, problem, part)
) WITHOUT ROWID;

-- The next two only save work. A row serves while its stamp, which names all that it was made
-- from, is the present one. Any row may be deleted.

-- What a run of grading keeps of one student. It goes when their rows of `scores` change.
CREATE TABLE summaries (
    sitting INTEGER PRIMARY KEY REFERENCES sittings,
    stamp TEXT NOT NULL,
    cells TEXT NOT NULL,   -- a digest of their answers, with where each was read
    content BLOB NOT NULL  -- JSON compressed with zlib
);

-- Every sheet's keys to one problem, in order of size, to look copied answers up in.
CREATE TABLE key_indexes (
    problem TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    content BLOB NOT NULL  -- likewise
);

-- Where the boxes are on each PDF sheet with corner codes that was ever written. Append-only,
-- since any of them may come back.
CREATE TABLE printings (
    sitting INTEGER NOT NULL REFERENCES sittings,
    name TEXT NOT NULL,    -- as its codes give it
    layout BLOB NOT NULL,  -- JSON compressed with zlib: the rectangles, and what each label asks
    PRIMARY KEY (sitting, name)
);
CREATE TRIGGER printings_never_change BEFORE UPDATE ON printings
BEGIN SELECT RAISE(ABORT, 'printings are append-only'); END;
CREATE TRIGGER printings_never_go BEFORE DELETE ON printings
BEGIN SELECT RAISE(ABORT, 'printings are append-only'); END;

-- A student asks for a part to be marked again. Append-only.
CREATE TABLE requests (
    number INTEGER PRIMARY KEY,
    time TEXT NOT NULL,  -- ISO 8601, in UTC
    who TEXT NOT NULL,   -- who filed or recorded it
    sitting INTEGER NOT NULL REFERENCES sittings,
    problem TEXT NOT NULL,
    part TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX requests_by_sitting ON requests (sitting);
CREATE TRIGGER requests_never_change BEFORE UPDATE ON requests
BEGIN SELECT RAISE(ABORT, 'requests are append-only'); END;
CREATE TRIGGER requests_never_go BEFORE DELETE ON requests
BEGIN SELECT RAISE(ABORT, 'requests are append-only'); END;

-- Who may mark at `pencilml desk`.
CREATE TABLE staff (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,          -- as their judgements give it
    is_instructor INTEGER NOT NULL,
    token TEXT NOT NULL UNIQUE,  -- the SHA-256 digest of the secret in their link
    added TEXT NOT NULL,         -- ISO 8601, in UTC
    revoked TEXT                 -- likewise
);

-- The desk's settings, such as whether names are hidden.
CREATE TABLE desk (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- The papers on disk.
CREATE TABLE printed (
    sitting INTEGER NOT NULL REFERENCES sittings,
    format TEXT NOT NULL,
    files TEXT NOT NULL,       -- JSON: paths within the folder
    current INTEGER NOT NULL,  -- 0 when they must be written again
    printing TEXT,             -- the name of the sheet's, if it has corner codes
    PRIMARY KEY (sitting, format)
);

-- The feedback sheets on disk.
CREATE TABLE feedback (
    sitting INTEGER NOT NULL REFERENCES sittings,
    format TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of what the sheet says; empty when it must be written again
    PRIMARY KEY (sitting, format)
);

-- From format 1, where a version was a student with no name and an id such as v001.
-- A student's position becomes the number of their person, their paper and their sitting.

INSERT INTO persons (number, id, name, email, lms)
SELECT position, id, name, email, lms FROM students
WHERE NOT (name = '' AND id GLOB 'v[0-9][0-9][0-9]*' AND substr(id, 2) NOT GLOB '*[^0-9]*');

INSERT INTO papers (number, name, kind)
SELECT position, id, CASE WHEN position IN (SELECT number FROM persons) THEN 'own' ELSE 'version' END
FROM students;

INSERT INTO sittings (number, paper, person, file)
SELECT position, position, (SELECT number FROM persons WHERE number = position), file
FROM students;

CREATE TEMP TABLE moved (
    student TEXT, problem TEXT, sitting INTEGER, draw INTEGER, codes TEXT,
    PRIMARY KEY (student, problem)
);
INSERT INTO moved (student, problem, sitting, draw, codes)
SELECT old_issued.student, old_issued.problem, position, old_issued.rowid, (
    SELECT codes FROM old_sittings AS sat
    JOIN old_exported ON code = substr(codes, 1, instr(codes || ' ', ' ') - 1)
    WHERE sat.student = old_issued.student AND sat.problem = old_issued.problem
    AND json_array_length(layout, '$.slots') > 0
)
FROM old_issued JOIN students ON students.id = old_issued.student;

INSERT INTO draws (number, problem, family, level, version, givens, keys, codes)
SELECT draw, problem, family, level, version,
    CASE WHEN codes IS NULL THEN givens ELSE '{}' END,
    CASE WHEN codes IS NULL THEN keys ELSE '[]' END,
    codes
FROM old_issued JOIN moved USING (student, problem);

INSERT INTO texts (draw, view, solution)
SELECT draw, view, solution FROM old_issued JOIN moved USING (student, problem) WHERE codes IS NULL;

INSERT INTO issued (paper, draw) SELECT sitting, draw FROM moved ORDER BY draw;

INSERT INTO exported (code, lms, version, draw, layout)
SELECT code, lms, student, draw, layout FROM old_exported JOIN moved USING (student, problem)
ORDER BY old_exported.rowid;

-- The real answers become import 1, and those of a trial with the keys import 2.
CREATE TEMP VIEW imported AS
SELECT rowid AS position, student, problem, part, text, flag, file, place,
    1 + (replace(file, '\', '/') GLOB '*/instructor/keys.csv') AS import
FROM answers;

INSERT INTO imports (number, way, replaces)
SELECT 1, CASE WHEN EXISTS (SELECT 1 FROM old_sittings) THEN 'report' ELSE 'table' END, 0
WHERE EXISTS (SELECT 1 FROM imported WHERE import = 1)
OR EXISTS (SELECT 1 FROM old_sittings) OR EXISTS (SELECT 1 FROM old_notices);

INSERT INTO imports (number, way, replaces)
SELECT 2, 'trial', 0 WHERE EXISTS (SELECT 1 FROM imported WHERE import = 2);

INSERT INTO responses (import, sitting, draw, part, text, flag, file, place)
SELECT import, sitting, draw, part, text, flag, file, place
FROM imported JOIN moved USING (student, problem) ORDER BY position;

-- An answer that came after its override is now told by what the judgement has seen.
INSERT INTO notices (import, file, kind, student, label, place, message, action, about)
SELECT 1, file, kind, student, label, place, message, action, about FROM old_notices
WHERE kind != 'overridden' ORDER BY rowid;

INSERT INTO judgements (kind, sitting, draw, part, score, max, reason, seen)
SELECT 'score', sitting, draw, part, score, max, reason, coalesce((
    SELECT text FROM answers
    WHERE (student, problem, part) = (overrides.student, overrides.problem, overrides.part)
    AND (student, place, text) NOT IN (
        SELECT student, place, about FROM old_notices WHERE kind = 'overridden'
    )
), '')
FROM overrides JOIN moved USING (student, problem) ORDER BY overrides.rowid;

INSERT INTO judgements (kind, problem, part) SELECT 'void', problem, part FROM voids;

INSERT INTO judgements (kind, item) SELECT 'dismiss', id FROM dismissed;

-- Provisional verdicts were reached without their family, and every run marks them again.
INSERT INTO verdicts
    (sitting, draw, basis, part, status, share, read_as, mistake, feedback, undiagnosed)
SELECT sitting, draw, basis, part, status, share, read_as, mistake, feedback, undiagnosed
FROM old_verdicts JOIN moved USING (student, problem) WHERE basis != 'provisional';

INSERT INTO scores (sitting, problem, part, score, max)
SELECT position, problem, part, score, max FROM old_scores JOIN students ON id = student;

INSERT INTO printed (sitting, format, files, current)
SELECT position, format, files, current FROM old_printed JOIN students ON id = student;

INSERT INTO feedback (sitting, format, digest)
SELECT position, format, digest FROM old_feedback JOIN students ON id = student;

DROP VIEW imported;
DROP TABLE moved;
DROP TABLE answers;
DROP TABLE overrides;
DROP TABLE voids;
DROP TABLE dismissed;
DROP TABLE old_verdicts;
DROP TABLE old_scores;
DROP TABLE old_notices;
DROP TABLE old_feedback;
DROP TABLE old_printed;
DROP TABLE old_exported;
DROP TABLE old_sittings;
DROP TABLE old_issued;
DROP TABLE students;
