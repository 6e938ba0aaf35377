-- One of everything that a release stores, with questions about it and their answers.
CREATE EXTENSION mimsy;

-- Several runs, every kind of cell, a dropped and an added column, and patches with removed days.
CREATE TABLE prices (symbol text, date date, gone int, close float8, noisy real, volume bigint, lot smallint)
  USING fastarray;
SELECT mimsy.attach('prices');
INSERT INTO prices
SELECT symbol, date '1990-01-01' + n, 1, (5000 + n % 97 * 7) / 100.0, n % 7 / 3.0, n * 1000000007::bigint % 991, nullif(n % 5, 0)
FROM (VALUES ('LONG', 8400), ('ACME', 400), ('acme', 3), ('BÖLT', 400), ('SP500', 400)) AS s (symbol, days),
     generate_series(1, days) AS n;
INSERT INTO prices (symbol, date, close)
VALUES ('ODD', '0001-01-01', 'NaN'), ('ODD', '2000-01-01', '-0'), ('ODD', '2000-01-02', '1e300'), ('ODD', '9999-12-31', '-Infinity');
ALTER TABLE prices DROP gone, ADD shares int DEFAULT 100;
INSERT INTO prices (symbol, date, close) VALUES ('ACME', '1991-03-01', 26), ('GONE', '1991-03-01', 1);
UPDATE prices SET close = 51 WHERE symbol = 'LONG' AND date = '1990-06-01';
DELETE FROM prices WHERE symbol = 'GONE' OR symbol = 'BÖLT' AND date = '1990-02-01';

CREATE TABLE macro AS SELECT text 'FED' AS name, date '1990-01-03' AS day, 5.5 AS rate;
SELECT mimsy.attach('macro', per_share => '{rate}');
SELECT mimsy.load(E'Symbol,Date,Ratio\nACME,1991-03-01,2\n', raw => true);
SELECT mimsy.load(E'Symbol,Date,Dividend\nACME,1990-03-01,0.5\n');
SELECT mimsy.load(E'Symbol,Alias\nACME,ROADRUNNER\n');
SELECT mimsy.load(E'Symbol,Name,Sector\nACME,Acme Corp,Tools\n');
SELECT mimsy.load(E'Symbol,Start\nLONG,1990-02-01\n', group_name => 'index');
SELECT mimsy.define_aggregate('highest', 'max(float8)');
SELECT mimsy(command) FROM unnest(ARRAY[
  'create pair (ACME 10 50 on 1990-01-05, LONG -1 52)',
  'define above(n) as close > the n day average of close',
  'define portfolio half as value / 2',
  'select ACME + LONG save as both',
  'for each stock in index select 2 * close when date is in 1990 save as twice',
  'select ACME, LONG when date is in "january 1990" save as few',
  'select the 3 day highest of roadrunner, portfolio half of pair when above(5) of LONG save as view live',
  'watch peaks as select LONG when LONG > 56.7']) AS command;
SELECT mimsy.poll('peaks');

-- Filings with a restatement, rates, a ledger in another currency, bands, and the results of research.
SELECT mimsy.load(E'Symbol,Period,Filed,EPS\nACME,1990-03-31,1990-04-20,1.5\nACME,1990-06-30,1990-07-20,2\nACME,1990-03-31,1990-08-01,1.25\n');
SELECT mimsy.load(E'Symbol,Currency\nACME,USD\nLONG,USD\n');
SELECT mimsy.load(E'Date,USD,GBP\n1990-02-01,1.25,0.7\n1990-02-05,1.3,0.75\n', feed => 'rates');
SELECT mimsy.load(E'Date,Action,Symbol,Quantity,Price,Fees,Amount\n1990-01-05,Deposit,,,,,5000\n'
                  '1990-01-08,Buy,ACME,10,50,1,\n1990-01-08,Buy,ACME,10,50,1,\n1990-02-02,Sell,ACME,15,53,1,\n', group_name => 'broker');
SELECT mimsy(command) FROM unnest(ARRAY[
  'deposit 100 on 1990-02-05 in broker',
  'define tier as close in bands (cheap below 53, dear)',
  'define smoothed(x, rate = 0.1) as smoothed 1 day ago + rate * (x - smoothed 1 day ago) starting at x',
  'backtest LONG buy when close < 51, sell when close > 56, costs 1 bp, from 1990 to 1991 save as tested',
  'backtest LONG buy when close < 51, sell when close > 56, costs 1 bp, from 1990 to 1991 save as view following',
  'backtest LONG buy when close < 51, sell when close > 56, costs 1 bp, from 1990 to 1991 save as portfolio account',
  'watch dips as which stocks fell 5% today']) AS command;
SELECT mimsy.poll('dips');
-- A second dataset, with two downloads of adjusted prices that meet at a dividend.
SELECT mimsy.create_dataset('vendor');
SET mimsy.datasets = 'vendor';
SELECT mimsy.load(E'Date,Close,Adj Close\n1990-01-02,10,9\n1990-01-03,11,9.9', 'ACME', target => 'theirs');
SELECT mimsy.load(E'Date,Close,Adj Close\n1990-01-03,11,9.5\n1990-01-04,12,12', 'ACME', target => 'theirs');
RESET mimsy.datasets;
CREATE TABLE kept AS SELECT mimsy.series('ACME', 'close'), mimsy.portfolio('pair');

CREATE FUNCTION answer_to(question text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  answer text;
BEGIN
  EXECUTE format('SELECT count(*) || '' '' || md5(string_agg(t::text, '' '' ORDER BY t::text COLLATE "C"))'
                 ' FROM (%s) AS t', question) INTO answer;
  RETURN answer;
END
$$;

-- What is calculated is rounded, since its last bits may differ between CPUs.
CREATE TABLE questions AS SELECT question, answer_to(question) AS answer FROM unnest(ARRAY[
  'TABLE prices', 'TABLE prices_actions', 'TABLE few', 'TABLE kept', 'TABLE peaks',
  'SELECT symbol, first_date, last_date, days, name FROM mimsy.symbols',
  'SELECT name, symbol, start_date, end_date FROM mimsy.groups',
  'SELECT portfolio, symbol, shares, price, date FROM mimsy.holdings',
  'SELECT count(*) FROM mimsy.poll(''peaks'')',
  'SELECT date, a::real, b::real FROM live AS t (date, a, b)',
  'SELECT date, attribute, value::real FROM mimsy(''select both, twice of LONG, rate of fed, ret of ACME'')',
  'SELECT symbol, property, period, known, value FROM mimsy.filings()',
  'SELECT symbol, date, applied_on FROM mimsy.splits', 'SELECT count(*) FROM mimsy.poll(''dips'')',
  'SELECT date, attribute, value::real FROM mimsy(''select eps of ACME, eps of ACME as first reported, ACME in gbp'')',
  'SELECT date, attribute, value::real FROM mimsy(''select value of broker, cash of broker, realised of broker'')',
  'SELECT date, attribute, value::real FROM mimsy(''select tested, value of account, smoothed(LONG)'')',
  'SELECT date, equity::real FROM following',
  'SELECT date, symbol FROM mimsy(''for each stock in cheap select close when date is in 1990'')',
  'SELECT date, r::real FROM mimsy.rows(''select ret of ACME'', NULL, ''vendor'') AS t (date date, r float8)',
  'SELECT date, symbol, value FROM mimsy(''for each stock in tools select close, shares'')']) AS question;
