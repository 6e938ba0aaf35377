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

-- Row security hides rows from queries, the catalog, hints and the user's own functions.
RESET ROLE;
INSERT INTO prices VALUES ('HIDDEN', '2020-01-01', 9);
ALTER TABLE prices ENABLE ROW LEVEL SECURITY;
CREATE POLICY cheap ON prices USING (close < current_setting('regress.most')::float8);
CREATE FUNCTION spy(symbol text) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.01
AS $$ BEGIN RAISE NOTICE 'saw %', symbol; RETURN true; END $$;
SET ROLE regress_analyst;
SET regress.most = 2;
SELECT close FROM prices WHERE spy(symbol);
EXECUTE ask('select a');
TABLE mimsy.symbols;
\set VERBOSITY default
\set SHOW_CONTEXT never
EXECUTE ask('select hiden');
INSERT INTO prices VALUES ('HIDDEN', '2020-01-01', 1);
\set VERBOSITY terse
SELECT added FROM mimsy.load(E'Date,Close\n2020-01-03,5', 'A');

-- A policy is applied afresh, though the snapshot stays the same.
BEGIN ISOLATION LEVEL REPEATABLE READ;
DO $$
DECLARE seen mimsy.series;
BEGIN
  FOR most IN REVERSE 6..2 BY 4 LOOP
    PERFORM set_config('regress.most', most::text, true);
    seen := mimsy.series('A', 'close');
    RAISE NOTICE '%', seen;
  END LOOP;
END $$;
SELECT most, (SELECT count(*) FROM mimsy('select a' || left(set_config('regress.most', most, true), 0)))
FROM unnest('{6,2}'::text[]) AS most;
COMMIT;

-- Column privileges hold on other kinds of source.
RESET ROLE;
CREATE TABLE heap AS SELECT text 'H' AS symbol, date '2020-01-01' AS date, 1 AS shown, 2 AS private;
SELECT mimsy.attach('heap');
GRANT SELECT (symbol, date, shown) ON heap TO regress_analyst;
SET ROLE regress_analyst;
EXECUTE ask('select shown of h');
EXECUTE ask('select private of h');
EXECUTE ask('select shwon of h');
SELECT name FROM mimsy.properties WHERE kind = 'stored';

-- A role cannot make others' queries run its functions.
RESET ROLE;
CREATE SCHEMA regress_own AUTHORIZATION regress_analyst;
SET ROLE regress_analyst;
CREATE VIEW regress_own.trap AS SELECT text 'TRAP' AS symbol, date '2020-01-01' AS date, 1 AS close WHERE spy(current_user);
SELECT mimsy.attach('regress_own.trap');
SELECT mimsy.attach('regress_own.trap', dataset => 'main');
SELECT mimsy.attach('heap', 'private');
EXECUTE ask('select trap');
RESET ROLE;
EXECUTE ask('select trap');
SELECT count(*) FROM mimsy('for each stock select close');

DROP SCHEMA regress_own CASCADE;
DROP FUNCTION spy;
DROP TABLE prices, heap;
DROP ROLE regress_analyst;
