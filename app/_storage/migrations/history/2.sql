-- A mock exam that began before there was partial credit is marked without it.
UPDATE sessions SET plan = json_set(plan, '$.partial_credit', json('false'));

-- An event may now be a "repeat": a wrong answer that was tried before, and cost nothing.
-- A draft's time is now when it was typed, which may be long before it arrived.

CREATE INDEX open_problems ON problems (session) WHERE score IS NULL;

-- Of the problem that it was last made in, for a retry that no new draw would serve.
ALTER TABLE mistakes ADD COLUMN givens TEXT;

-- A wrong option was listed by its letter, whatever the question. Now it goes by what it was told.
INSERT INTO mistakes (family, mistake, part, level, title, feedback, at, times, mended, givens)
SELECT
    p.family, 'option: ' || e.feedback, e.part, p.level, p.title, e.feedback,
    max(e.at), count(DISTINCT p.id), listed.mended, p.givens
FROM events AS e
JOIN problems AS p ON p.id = e.problem
JOIN mistakes AS listed ON (listed.family, listed.mistake) = (p.family, e.mistake)
WHERE e.mistake GLOB 'option-[a-z]'
GROUP BY p.family, e.feedback;
DELETE FROM mistakes WHERE mistake GLOB 'option-[a-z]';
