"""A database that several roles share."""

from support import load

ROLES = ["keeper", "reader", "tinker", "guest"]
PRICES = """Symbol,Date,Close,Volume
IBM,2024-01-02,100,10
IBM,2024-01-03,110,10
IBM,2024-01-04,99,10
KO,2024-01-02,50,10
KO,2024-01-03,51,10
KO,2024-01-04,52,10
"""
# It tells whoever calls it, and so shows whose rights it has been run with.
TRAP = """
CREATE FUNCTION {0}.trap() RETURNS float8 LANGUAGE plpgsql
AS $$BEGIN RAISE WARNING 'trap run by %', current_user; RETURN 1; END$$;
CREATE VIEW {0}.trap AS SELECT text 'IBM' AS symbol, date '2024-01-03' AS date, {0}.trap() AS close;
GRANT SELECT ON {0}.trap TO PUBLIC
"""


class Roles:
    """A connection for each role. The keeper owns the prices, which the reader and the tinker may
    read. Those two have schemas of their own, and the tinker may also create in public. The guest
    has nothing."""

    def __init__(self, connect):
        self.connect = connect
        self.traps = []
        self.admin = self.open("postgres")
        self.admin.execute(
            "GRANT CREATE ON SCHEMA public TO keeper, tinker;"
            "CREATE SCHEMA AUTHORIZATION reader; CREATE SCHEMA AUTHORIZATION tinker;"
            "GRANT USAGE ON SCHEMA tinker TO PUBLIC"
        )
        self.keeper, self.reader, self.tinker, self.guest = map(self.open, ROLES)
        load(self.keeper, PRICES)
        self.keeper.execute("GRANT SELECT ON prices TO reader, tinker")

    def open(self, role):
        """Any wait for a lock is an error."""
        connection = self.connect(user=role, options="-c lock_timeout=2s")
        connection.add_notice_handler(self.note)
        return connection

    def note(self, notice):
        if notice.message_primary.startswith("trap run by"):
            self.traps.append(notice.message_primary.split()[-1])
