-- The reports of a backtest. mimsy() gives its equity.

CREATE FUNCTION mimsy.backtest(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (parameters jsonb, sample text, symbol text, first_date date, last_date date,
                 final_equity double precision, total_return double precision, cagr double precision,
                 volatility double precision, sharpe double precision, sortino double precision,
                 max_drawdown double precision, exposure double precision, turnover double precision,
                 costs double precision, trades bigint, win_rate double precision,
                 profit_factor double precision, benchmark_cagr double precision,
                 alpha double precision, beta double precision, deflated_sharpe double precision)
  AS 'MODULE_PATHNAME', 'mimsy_backtest' LANGUAGE c STABLE ROWS 20 SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.backtest IS 'the statistics of a backtest, for each set of parameters, sample and separate stock';

CREATE FUNCTION mimsy.trades(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (symbol text, side text, entry_date date, entry_price double precision,
                 shares double precision, exit_date date, exit_price double precision,
                 costs double precision, dividends double precision, profit double precision, reason text)
  AS 'MODULE_PATHNAME', 'mimsy_trades' LANGUAGE c STABLE SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.trades IS 'the trades of a backtest';

CREATE FUNCTION mimsy.orders(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (date date, symbol text, action text, shares double precision, type text,
                 price double precision, reason text)
  AS 'MODULE_PATHNAME', 'mimsy_orders' LANGUAGE c STABLE ROWS 20 SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.orders IS 'what the rules of a backtest would do on the day after its last';
