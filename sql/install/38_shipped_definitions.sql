-- The definitions that come with Mimsy. They have no owner, so nobody can change them.
INSERT INTO mimsy_catalog.object (dataset, kind, key, name, body)
SELECT 0, 'definition', name, name, body FROM (VALUES
  ('macd', 'the 12 day ema of close - the 26 day ema of close'),
  ('macd_signal', 'the 9 day ema of macd'),
  ('bollinger_upper', 'the 20 day average of close + 2 * the 20 day stdevp of close'),
  ('bollinger_lower', 'the 20 day average of close - 2 * the 20 day stdevp of close'),
  ('drawdown', '100 * (the max of close - close) / abs(the max of close)'),
  ('total_return', 'if the min of ret > -1 then the product of (1 + ret)')) AS shipped (name, body);
