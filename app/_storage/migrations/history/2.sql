-- A mock exam that began before there was partial credit is marked without it.
UPDATE sessions SET plan = json_set(plan, '$.partial_credit', json('false'));
