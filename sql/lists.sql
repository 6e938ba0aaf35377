-- The feeds that are lists, and purges.
\set SHOW_CONTEXT never
SET datestyle = iso;
SELECT * FROM mimsy.load(E'Symbol,Date,Close\nA,2020-01-02,1\nA,2020-01-03,2\nB,2020-01-02,3\n14593,2020-01-02,4');

-- Each value of a master column is a group. A column that a file lacks is left alone.
SELECT * FROM mimsy.load(E'Symbol,Name,Sector,Country\nA,Acme,Tech,US\nB,Bolt,Tech,');
SELECT * FROM mimsy.load(E'Symbol,Sector\nA,Tech\nB,Energy\nC,Energy');
TABLE mimsy.symbols;
SELECT name, symbol, master_column FROM mimsy.groups ORDER BY 1, 2;
SELECT changed FROM mimsy.load('* *', feed => 'master', purge => true);

-- An alias works wherever its symbol does, and never hides a symbol.
\set aliases 'Symbol,Alias,Scheme\nA,037833100,CUSIP\nA,OLD,\nA,B,\nAPPL,14593,PERMNO\nA,X,one\nB,X,two'
SELECT * FROM mimsy.load(:'aliases');
SELECT * FROM mimsy.load(:'aliases');
SELECT * FROM mimsy.load(E'Symbol,Date,Close\nOLD,2020-01-06,5\nA,2020-01-07,6');
SELECT attribute, sum(value) FROM mimsy('select close of 037833100, old, b, appl') GROUP BY 1 ORDER BY 1;
SELECT mimsy('create mine (old 1 1)');
SELECT mimsy.series('old', 'close'), (SELECT symbol FROM mimsy.holdings WHERE portfolio = 'mine');
SELECT mimsy('select x');
SELECT changed FROM mimsy.load('x *', feed => 'aliases', purge => true);

-- Intervals replace those that they overlap.
SELECT * FROM mimsy.load(E'Symbol,Start,End\nA,2000-01-01,2005-01-01\nA,2010-01-01,\nB,,', group_name => 'Big');
SELECT * FROM mimsy.load(E'Group,Symbol,Start,End\nbig,A,2010-01-01,2020-01-01\nbig,B,,');
SELECT name, symbol, start_date, end_date FROM mimsy.groups ORDER BY 1, 2, 3;
SELECT changed FROM mimsy.load('* *', group_name => 'big', purge => true);

-- Full lists may come in any order.
SELECT * FROM mimsy.load(E'Date,Tickers\n2020-03-01,"A,C"', group_name => 'index');
SELECT * FROM mimsy.load(E'Date,Tickers\n2020-01-01,"A,B"\n2020-02-01,B', group_name => 'index');
SELECT * FROM mimsy.load(E'Date,Tickers\n2020-01-01,"A,B"\n2020-02-01,B', group_name => 'index');
SELECT * FROM mimsy.load(E'Symbol\nC', group_name => 'index', date => '2020-04-01');
SELECT symbol, start_date, end_date FROM mimsy.groups ORDER BY 1, 2;

-- Holdings.
SELECT * FROM mimsy.load(E'Portfolio,Symbol,Shares,Price,Date\nMine,A,10,1,\nmine,B,5,2,2020-01-02\nmine,B,1,3,2020-01-02');
SELECT * FROM mimsy.load(E'Symbol,Shares,Price\nA,10,1', group_name => 'mine');
SELECT * FROM mimsy.holdings WHERE portfolio = 'mine';
SELECT changed FROM mimsy.load('b *', feed => 'holdings', group_name => 'mine', purge => true);
SELECT value FROM mimsy('select portfolio value of mine');

-- A dataset's lists are for those who may change its prices. Others have lists of their own.
CREATE ROLE regress_loader;
SET ROLE regress_loader;
SELECT * FROM mimsy.load(E'Symbol,Alias\nB,NEW');
SELECT * FROM mimsy.load(E'Symbol,Shares,Price\nA,1,1', group_name => 'mine');
TABLE mimsy.alias;
SELECT mimsy.drop_dataset('own');
RESET ROLE;
GRANT SELECT, INSERT ON prices TO regress_loader;
SET ROLE regress_loader;
SELECT added FROM mimsy.load(E'Symbol,Alias\nB,NEW');
SELECT * FROM mimsy.load('* *', purge => true);
RESET ROLE;

-- Purging prices.
SELECT changed FROM mimsy.load('* *', purge => true, dry_run => true);
SELECT changed FROM mimsy.load(E'old 2020-01-06:\n* :2020-01-02\nnone *', purge => true);
TABLE prices;

DROP TABLE prices;
DROP ROLE regress_loader;
SELECT mimsy('drop mine');
SELECT mimsy.drop_dataset('main');
