-- Research on a market small enough to check by eye. C is delisted, and X trades on Sunday too.
\set SHOW_CONTEXT never
SET DateStyle = ISO;
SELECT added FROM mimsy.load('date,A,B,C,X
2024-01-25,10,20,30,
2024-01-26,11,20,27,
2024-01-29,12,18,24,
2024-01-30,9,18,,
2024-01-31,10,21,,5
2024-02-01,12,21,,6
2024-02-09,13,22,,7
2024-02-11,,,,8');
SELECT added FROM mimsy.load('group,symbol,start,end
idx,A,,
idx,B,2024-01-29,
idx,C,,2024-01-29
ghosts,NOBODY,,');
SELECT added FROM mimsy.load('symbol,name,sector
A,Acme,Tech
B,Bolt,Tech
C,Coal,Mining');
CREATE FUNCTION ask(query text, params jsonb DEFAULT NULL) RETURNS TABLE (symbol text, attribute text, answer text)
BEGIN ATOMIC
  SELECT symbol, attribute, string_agg(to_char(date, 'MM-DD') || '=' || round(value::numeric, 2)::float8, ' ' ORDER BY event, step)
  FROM mimsy(query, params) GROUP BY 1, 2 ORDER BY 1, 2;
END;

-- Rows and ranks cover members only, but windows use earlier prices.
SELECT * FROM ask('for each stock in idx select move of close, rank of close when date is before 2024-01-30');
SELECT * FROM ask('for each stock in tech select percentile of close, decile of close among (close > 10) when date is 2024-01-30');
SELECT * FROM ask('select the count of (close is up) across stocks, the median of close across stocks in idx, the count across stocks where (close > 25)');
SELECT * FROM ask('for each stock in (a, b) select the max of close across stocks as own, the max of close across all stocks as every, the sum of close across its sector as peers when date is 2024-01-25');
SELECT mimsy('define standing as the rank of close');
SELECT * FROM ask('select standing of b when date is in the last 2 days');

-- Neither a delisted stock nor a Sunday row sets the latest date.
SELECT * FROM ask('for each stock select close when date is latest');
SELECT * FROM ask('select c when date is latest');
SELECT * FROM ask('for each stock select close when date is the last day of the month');
SELECT * FROM ask('select weekly a, monthly a, the last known weekly a as known');

-- A tie goes by symbol. A stock is chosen whether or not it has a future.
SELECT * FROM ask('for each stock select close when date is before 2024-01-30 top 1 by (close * 0)');
SELECT key, count, dropped, round(mean::numeric, 2) AS mean, round(baseline::numeric, 2) AS baseline FROM mimsy.summary('
  for each stock summarize the next 1 day pcmove of close by stock when date is 2024-01-29 top 2 by close');
SELECT * FROM ask('for each stock in (a, c) select the next 2 day move of close or until delisted as m');

-- A bar ends early, but its stock is not delisted.
SELECT * FROM ask('for each stock select the next 1 bar move of monthly close or until delisted');

-- An event may fall on a weekend.
SELECT * FROM ask('select a when the first day on or after (date is 2024-01-27)');
SELECT * FROM ask('select a when held from (date is 2024-01-26) until (date is 2024-02-03)');
SELECT * FROM ask('select a, the last known weekly a 1 bar ago as before when date is 2024-02-09');

-- Other ways to say things, and two that would mislead.
SELECT * FROM ask('for each stock in the idx select the next day move of close as gain when gain is 2 and date is on the last bar of the month at most once a month');
SELECT * FROM ask('select the 1 week move of weekly a, weekly ret of a when date is in last 2 days');

-- Steps of a calendar span: C is dropped, but a weekend is not.
SELECT step, count, dropped, mean, min, max, pct_positive, baseline FROM mimsy.summary('
  for each stock in (a, c) summarize the move of close since the event repeated for 1 week when date is 2024-01-26');
SELECT * FROM ask('select 100 * log(1 + (pcmove of a since the event - pcmove of b since the event) / 100) as excess repeated for 2 days when date is 2024-01-26');
SELECT key, attribute, count, dropped, mean FROM mimsy.summary('for each stock summarize close by sector when date is 2024-01-31');
SELECT key, count FROM mimsy.summary('summarize a by (a is up)');
SELECT count, mean, baseline FROM mimsy.summary('summarize a when a > 99');

SELECT mimsy('for each stock summarize close by sector when date is 2024-01-31 save as sectors');
SELECT key, count, mean FROM sectors;

-- Looking ahead is allowed, and pointed out, unless an offset undoes it.
SELECT * FROM ask('select a when the next 2 day pcmove of a > 20');
SELECT * FROM ask('select a when a is up from the current day to the next 1 week and date is 2024-01-25');
SELECT * FROM ask('for each stock in (a) select close when date is 2024-01-25 top 1 by close 1 day later');
SELECT * FROM ask('select a when (a 1 day later) 2 days ago > 12');

-- Definitions with arguments.
SELECT mimsy('define gap(x, y, n) as the n day average of x - close of y');
SELECT mimsy('define since(c, d) as days since (c and date is after d)');
SELECT * FROM ask('select gap(gap(a, b, 1), b, 2) as twice, gap(2 * close, stock, 1) of c as own, since(a is down, "2024-01-01") as since');
SELECT name, definition FROM mimsy.definitions WHERE owner IS NOT NULL ORDER BY 1;

-- Parameters are data, and are written into what is stored.
SELECT * FROM ask('for each stock in :list select the :n day sum of close -:minus as s when date is :day and close of :s > 0',
  '{"list": ["A", "b"], "N": 2, "minus": -1, "day": "2024-01-26", "s": "c"}');
SELECT * FROM ask('select :s', '{"s": "prices(Symbol, Date, V)"}');
SELECT * FROM ask('select close of :s', '{"s": "a when a > 0"}');
SELECT mimsy('watch "Mine" as for each stock in :g select close when move of close <:low', '{"g": "idx", "low": -2.5}');
SELECT name, query FROM mimsy.watches;
SELECT * FROM mimsy.poll('mine');
SELECT mimsy('watch mine as for each stock in idx select close when close is down more than 9% replacing');
SELECT * FROM mimsy.poll('mine');

-- A role with no rights is told so. Only its owner polls a watch, or sees its rows.
CREATE ROLE regress_other;
SET ROLE regress_other;
SELECT * FROM mimsy('select the count across stocks');
SELECT * FROM mimsy.poll('mine');
SELECT * FROM "Mine";
SELECT mimsy('drop watch mine');
RESET ROLE;
DROP ROLE regress_other;

-- Mistakes.
CREATE FUNCTION mistake(query text, params jsonb DEFAULT NULL) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  hint text;
BEGIN
  PERFORM FROM mimsy(query, params);
  RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
  RETURN rtrim(concat_ws(' ', SQLSTATE, SQLERRM || '.', hint));
END
$$;
\pset format unaligned
\pset fieldsep '\n    '
\pset tuples_only
SELECT query, mistake(query, '{"none": null, "minus": -3}') FROM unnest(ARRAY[
  'for each stock in idz select close',
  'for each stock in a select close',
  'for each stock in ghosts select close',
  'for each stock in select close',
  'for each stock select the average of close across its sectr',
  'for each stock summarize close by sectr',
  'summarize a by stock',
  'select the rank of a',
  'select the average of a across stocks',
  'for each stock select the 5 day average of close across stocks',
  'for each stock select the 5 day rank of close',
  'select a top 3 by a',
  'for each stock select close top 0 by close',
  'select the 1 month ema of a',
  'select the next 5 day rsi of a',
  'select the 5 day atr of (a + b)',
  'select the 5 day correlation of a',
  'select the pcmove of a since the event',
  'select a repeated for 2 days when the pcmove of a since the event > 0',
  'select days since (a)',
  'select the 5 day sum of (a is up)',
  'select lg(a)',
  'select gap(a)',
  'select gap(a, a + b, 2)',
  'select gap(a, b, 1 + 1)',
  'select close of weekly a',
  'define loop(x) as loop(x) + 1',
  'define twice(x, x) as x',
  'define macd as 1',
  'drop macd',
  'select a when a > :limit',
  'select a when a > :none',
  'select the :minus day sum of a',
  'watch mine as select a',
  'watch other as select a + b save as c']) AS query;
\pset format aligned
\pset tuples_only off
SELECT * FROM mimsy('select a', '[1]');
SELECT * FROM mimsy.poll('nothing');
SELECT mimsy.pick(1::bigint, 'A');
SELECT mimsy.section_agg('top', 0, 'A', '{}', '-infinity', 'infinity');
SELECT mimsy.bar_last('{}', interval '2 days');
SELECT * FROM mimsy.repeat('{}', '{}', '{}'::mimsy.series, text 'add', 0, 1);

SELECT mimsy('drop "' || name || '"') FROM mimsy.object WHERE owner <> '';
SELECT to_regclass('"Mine"');
DELETE FROM mimsy.member;
DELETE FROM mimsy.master;
DROP FUNCTION ask, mistake;
DROP TABLE prices;
