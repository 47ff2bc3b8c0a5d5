-- One row for each message that was handed to a mail server, or may have been.
CREATE TABLE letters (
    digest TEXT PRIMARY KEY,  -- of its address and what it carries
    student TEXT NOT NULL,
    what TEXT NOT NULL,       -- link, sheet or feedback
    time TEXT NOT NULL,       -- ISO 8601, in UTC
    confirmed INTEGER NOT NULL  -- 0 until the server has said that it took the message
);
