-- A database that several roles share, with questions that each asks and their answers.
CREATE EXTENSION mimsy;
CREATE ROLE keeper LOGIN;
CREATE ROLE reader LOGIN;
CREATE ROLE tinker LOGIN;
CREATE ROLE guest LOGIN;
CREATE SCHEMA AUTHORIZATION reader;
CREATE SCHEMA AUTHORIZATION tinker;
CREATE SCHEMA AUTHORIZATION guest;
GRANT CREATE ON SCHEMA public TO keeper, guest;

-- The first table of all is a scratch one.
SET ROLE tinker;
SELECT mimsy.load(E'Date,Close\n2024-01-02,7', 'ZZ', 'tinker.play');

SET ROLE keeper;
SELECT mimsy.load(E'Symbol,Date,Close\nIBM,2024-01-02,100\nIBM,2024-01-03,110\nKO,2024-01-02,50\nKO,2024-01-03,51');
SELECT mimsy.load(E'Symbol,Date,Split\nKO,2024-01-04,2');
SELECT mimsy.load(E'Symbol,Alias\nKO,COKE');
SELECT mimsy.load(E'Symbol,Name,Sector\nKO,Coca-Cola,Drinks');
SELECT mimsy.load(E'Group,Symbol\ndow,IBM');
SELECT mimsy('define twice as 2 * close'), mimsy('select ibm / ko save as ratio');
CREATE VIEW sectors WITH (security_barrier) AS SELECT symbol, details ->> 'sector' AS sector FROM mimsy.master;
ALTER TABLE prices SET (vacuum_truncate = off);
GRANT SELECT ON prices, ratio, sectors TO reader, tinker;

-- A second owner of shared data, whose column takes the keeper's splits.
SET ROLE guest;
CREATE TABLE public.earnings AS SELECT text 'KO' AS symbol, date '2024-01-03' AS date, 3 AS eps;
GRANT SELECT ON earnings TO reader;

RESET ROLE;
SELECT mimsy.attach('earnings', per_share => '{eps}', dataset => 'main');
SELECT mimsy('define half as close / 2');
SELECT mimsy.publish('half');

SET ROLE reader;
SELECT mimsy('create book (ko 10 20)'), mimsy('watch edge as select ibm');
SELECT mimsy.poll('edge');

SET ROLE tinker;
SELECT mimsy('define gain as 7 * close'), mimsy('select 7 * ibm save as sevenfold');
GRANT USAGE ON SCHEMA tinker TO PUBLIC;
GRANT SELECT ON sevenfold TO PUBLIC;

RESET ROLE;
CREATE FUNCTION answer_to(asker name, question text) RETURNS text LANGUAGE plpgsql SET role = none AS $$
DECLARE
  answer text;
BEGIN
  PERFORM set_config('role', asker, true);
  EXECUTE format('SELECT string_agg(t::text, '' '' ORDER BY t::text COLLATE "C") FROM (%s) AS t', question) INTO answer;
  RETURN answer;
END
$$;

CREATE TABLE questions AS SELECT asker, question, answer_to(asker, question) AS answer FROM (VALUES
  ('reader', 'SELECT * FROM mimsy(''select coke, twice of ibm, half of ibm, ratio, eps of ko'')'),
  ('reader', 'SELECT * FROM mimsy(''for each stock in dow select close'')'),
  ('reader', 'SELECT * FROM mimsy(''for each stock in drinks select close'')'),
  ('reader', 'SELECT * FROM mimsy(''select portfolio position of book'')'),
  ('reader', 'SELECT count(*) FROM mimsy.poll(''edge'')'),
  ('reader', 'TABLE sectors'),
  ('reader', 'TABLE mimsy.symbols'),
  ('keeper', 'SELECT * FROM mimsy(''select coke, twice of ibm, ratio'')'),
  ('tinker', 'SELECT * FROM mimsy(''select zz, gain of coke, sevenfold'')')) AS q (asker, question);
