-- The functions in these views show only what the caller's queries would use.
CREATE OR REPLACE VIEW mimsy.symbols AS
SELECT stock AS symbol, first_date, last_date, days, name
FROM mimsy.stocks() AS stock CROSS JOIN mimsy.days(stock) LEFT JOIN (
  SELECT DISTINCT ON (symbol) symbol, details ->> 'name' AS name FROM mimsy.list_master() WITH ORDINALITY
  WHERE details ? 'name' ORDER BY symbol, ordinality) AS names ON symbol = stock
ORDER BY stock COLLATE "C";

CREATE OR REPLACE VIEW mimsy.groups AS
SELECT group_name AS name, symbol, pg_catalog.lower(stay) AS start_date, pg_catalog.upper(stay) AS end_date,
       NULL::text AS master_column, dataset
FROM mimsy.list_member(), pg_catalog.unnest(days) AS stay
UNION ALL
SELECT value, symbol, NULL, NULL, key, dataset
FROM mimsy.list_master(), pg_catalog.jsonb_each_text(details) WHERE key <> 'name';

CREATE OR REPLACE VIEW mimsy.definitions AS
SELECT name, kind = 'portfolio property' AS of_portfolio, body AS definition, owner, dataset
FROM mimsy.list_objects() WHERE kind IN ('definition', 'portfolio property');

CREATE OR REPLACE VIEW mimsy.indicators AS SELECT name, help, definition FROM mimsy.list_indicators();

CREATE OR REPLACE VIEW mimsy.properties AS
SELECT name, kind FROM mimsy.property_names()
UNION ALL
SELECT name, 'defined' FROM mimsy.list_objects() WHERE kind = 'definition';

CREATE OR REPLACE VIEW mimsy.aggregates AS
SELECT name, NULL::text AS function, NULL::name AS owner, NULL::text AS dataset FROM mimsy.words()
WHERE kind IN ('aggregate', 'statistic')
UNION ALL
SELECT name, body, owner, dataset FROM mimsy.list_objects() WHERE kind = 'aggregate';

-- Without the CASE, a caller's condition on the portfolio could be tried on an object of another kind.
CREATE OR REPLACE VIEW mimsy.portfolios AS
SELECT name, owner, CASE WHEN kind = 'portfolio' THEN mimsy.portfolio(name) END AS portfolio, dataset,
       nullif(body, '') AS currency
FROM mimsy.list_objects() WHERE kind = 'portfolio';

CREATE OR REPLACE VIEW mimsy.holdings AS
SELECT o.name AS portfolio, h.symbol, h.shares, h.price, h.date
FROM mimsy.list_objects() o, pg_catalog.unnest(o.holdings) AS h WHERE o.kind = 'portfolio';

CREATE OR REPLACE VIEW mimsy.saved AS
SELECT name, body AS kind, relation, owner, dataset FROM mimsy.list_objects() WHERE kind = 'saved';

CREATE OR REPLACE VIEW mimsy.names AS
SELECT kind, name FROM mimsy.words()
UNION ALL SELECT 'symbol', mimsy.stocks()
UNION ALL SELECT 'symbol', name FROM mimsy.saved WHERE kind = 'series'
UNION ALL SELECT 'property', name FROM mimsy.properties
UNION ALL SELECT 'property', name FROM mimsy.indicators WHERE name NOT IN (SELECT name FROM mimsy.properties)
UNION ALL SELECT DISTINCT 'group', name COLLATE "default" FROM mimsy.groups
UNION ALL SELECT kind, name FROM mimsy.list_objects() WHERE kind IN ('portfolio', 'portfolio property', 'aggregate');

GRANT SELECT ON mimsy.names, mimsy.symbols, mimsy.groups, mimsy.definitions, mimsy.properties, mimsy.aggregates,
  mimsy.indicators, mimsy.portfolios, mimsy.holdings, mimsy.saved TO PUBLIC;

