-- The functions in these views run as the caller, and show only what the caller may read.
CREATE VIEW mimsy.symbols AS
SELECT stock AS symbol, first_date, last_date, days,
       (SELECT details ->> 'name' FROM mimsy.master WHERE symbol = stock) AS name
FROM mimsy.stocks() AS stock, mimsy.days(stock);

CREATE VIEW mimsy.groups AS
SELECT group_name AS name, symbol, pg_catalog.lower(stay) AS start_date, pg_catalog.upper(stay) AS end_date,
       NULL::text AS master_column
FROM mimsy.member, pg_catalog.unnest(days) AS stay
UNION ALL
SELECT value, symbol, NULL, NULL, key FROM mimsy.master, pg_catalog.jsonb_each_text(details) WHERE key <> 'name';

CREATE VIEW mimsy.definitions AS
SELECT name, kind = 'portfolio property' AS of_portfolio, body AS definition, nullif(owner, '') AS owner
FROM mimsy.object WHERE kind IN ('definition', 'portfolio property');

CREATE VIEW mimsy.properties AS
SELECT name, kind FROM mimsy.property_names()
UNION ALL
SELECT name, 'defined' FROM mimsy.object WHERE kind = 'definition';

CREATE VIEW mimsy.aggregates AS
SELECT name, NULL::text AS function, NULL::name AS owner FROM mimsy.words() WHERE kind = 'aggregate'
UNION ALL
SELECT name, body, owner FROM mimsy.object WHERE kind = 'aggregate';

CREATE VIEW mimsy.portfolios AS
SELECT name, owner, ROW(name, holdings)::mimsy.portfolio AS portfolio
FROM mimsy.object WHERE kind = 'portfolio';

CREATE VIEW mimsy.holdings AS
SELECT o.name AS portfolio, h.symbol, h.shares, h.price, h.date
FROM mimsy.object o, pg_catalog.unnest(o.holdings) AS h WHERE o.kind = 'portfolio';

CREATE VIEW mimsy.saved AS
SELECT o.name, o.body AS kind, o.relation, pg_catalog.pg_get_userbyid(c.relowner) AS owner
FROM mimsy.object o JOIN pg_catalog.pg_class c ON c.oid = o.relation AND c.relname = o.name
WHERE o.kind = 'saved';

CREATE VIEW mimsy.names AS
SELECT kind, name FROM mimsy.words()
UNION ALL SELECT 'symbol', mimsy.stocks()
UNION ALL SELECT 'symbol', name FROM mimsy.saved WHERE kind = 'series'
UNION ALL SELECT 'property', name FROM mimsy.properties
UNION ALL SELECT DISTINCT 'group', name COLLATE "default" FROM mimsy.groups
UNION ALL SELECT kind, name FROM mimsy.object WHERE kind IN ('portfolio', 'portfolio property', 'aggregate');

GRANT SELECT ON mimsy.names, mimsy.symbols, mimsy.groups, mimsy.definitions, mimsy.properties, mimsy.aggregates,
  mimsy.portfolios, mimsy.holdings, mimsy.saved TO PUBLIC;
