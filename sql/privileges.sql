-- Mimsy reads and writes with the caller's rights, checked on every execution.
\set VERBOSITY terse
SET datestyle = iso;
SELECT added FROM mimsy.load(E'Date,Close,Secret\n2020-01-01,1,2', 'A');
CREATE ROLE regress_analyst;
PREPARE ask (text) AS SELECT value FROM mimsy($1);
PREPARE read AS SELECT mimsy.series('A', 'close');

BEGIN;
EXECUTE read;
SET ROLE regress_analyst;
EXECUTE read;
ROLLBACK;

SET ROLE regress_analyst;
EXECUTE ask('select b');
SELECT * FROM mimsy.stocks();
SELECT mimsy.detach('prices');
SELECT mimsy.load(E'Date,Close\n2020-01-01,5', 'A');

RESET ROLE;
GRANT SELECT (symbol, date, close) ON prices TO regress_analyst;
SET ROLE regress_analyst;
EXECUTE ask('select a');
EXECUTE ask('select secret of a');

RESET ROLE;
GRANT SELECT, INSERT ON prices TO regress_analyst;
SET ROLE regress_analyst;
SELECT added FROM mimsy.load(E'Date,Close\n2020-01-02,5', 'A');
SELECT added FROM mimsy.load(E'Date,Close\n2020-01-01,5', 'A');

RESET ROLE;
ALTER TABLE prices ENABLE ROW LEVEL SECURITY;
CREATE POLICY cheap ON prices USING (close < 2);
SET ROLE regress_analyst;
SELECT close FROM prices;
EXECUTE ask('select a');
SELECT added FROM mimsy.load(E'Date,Close\n2020-01-03,5', 'A');

RESET ROLE;
DROP TABLE prices;
DROP ROLE regress_analyst;
