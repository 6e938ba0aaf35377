"""Random queries around shapes of windows, adjustments across stocks, and definitions."""

from generators.definitions import Definer
from generators.queries import Scope
from generators.research import ALWAYS
from generators.studies import FigureStudy, Study


class FactorStudy(Study):
    maker_kind = Definer

    def choose_events(self):
        super().choose_events()
        self.is_by_sector = self.maker.rng.random() < 0.7

    def top_text(self):
        return super().top_text() + " within each sector" * self.is_by_sector

    def keep_top(self, stocks, entrants, contest_on):
        if not self.is_by_sector:
            super().keep_top(stocks, entrants, contest_on)
            return
        sectors = self.maker.market.sectors
        for sector in set(sectors.values()):
            own = [stock for stock in stocks if sectors[stock.symbol] == sector]
            rivals = {stock.symbol: entrants[stock.symbol] if sector else {} for stock in own}
            super().keep_top(own, rivals, contest_on)


class FactorFigureStudy(FactorStudy, FigureStudy):
    pass


class WindowStudy:
    """One operation on stored series for every stock, so that few of its answers are empty."""

    def __init__(self, market, name):
        self.maker = Definer(market, name)
        self.maker.for_each = True
        self.attribute = self.choose_attribute()
        shown = [f"{self.attribute.text} as a", *self.maker.atoms]
        self.text = f"for each stock select {', '.join(shown)}"

    def choose_attribute(self):
        maker = self.maker
        makers = [maker.shape, maker.called] * 3 + [maker.wilder, maker.stepped, maker.clipped]
        return maker.pick(*makers)(0)

    def rows(self, market):
        universe = dict.fromkeys(market.rows, ALWAYS)
        return [
            (day, symbol, "a", day, 0, value)
            for symbol in sorted(universe)
            for day, value in self.attribute.meaning(
                Scope(market, symbol, universe=universe)
            ).items()
        ]


class LongWindowStudy(WindowStudy):
    """A window of over 300 days is worked out in another way."""

    def choose_attribute(self):
        maker = self.maker
        period = maker.pick((300, "day"), (301, "day"), (380, "day"), (15, "month"), (70, "week"))
        with maker.where(period=lambda: period):
            return maker.shape(0)


class SectionStudy(WindowStudy):
    """For a market with enough stocks that a regression leaves something over."""

    def choose_attribute(self):
        maker = self.maker
        with maker.where(latest=maker.change):
            return maker.adjusted(0)
