"""The backtests as Numba loops that are written for the job, and follow Mimsy's rules."""

from typing import NamedTuple

import numpy as np
from numba import njit, prange

FEE = 0.001
STATISTICS = ("total_return", "cagr", "volatility", "sharpe", "max_drawdown", "trades")
# NumPy's model spares each division a test for zero.
compiled = njit(error_model="numpy")


class Prices(NamedTuple):
    """Every stock's rows, end to end."""

    calendar: np.ndarray
    bounds: np.ndarray  # where each stock's rows begin, and then where the last one's end
    rows: np.ndarray  # by day and stock, or -1 where it did not trade
    day: np.ndarray  # since 1970
    open: np.ndarray
    close: np.ndarray


def prices_of(stocks):
    dates, opens, closes = (
        np.concatenate([stock[name] for stock in stocks]) for name in ("date", "open", "close")
    )
    calendar = np.unique(dates)
    counts = [len(stock["date"]) for stock in stocks]
    rows = np.full((len(calendar), len(stocks)), -1, np.int32)
    rows[calendar.searchsorted(dates), np.arange(len(stocks)).repeat(counts)] = range(len(dates))
    return Prices(calendar, np.cumsum([0, *counts]), rows, dates.view("i8"), opens, closes)


def month_ends(calendar):
    months = calendar.astype("datetime64[M]")
    return np.flatnonzero(months[1:] != months[:-1])


def by_threads(function):
    """Keyed by whether the function's prange is spread over the cores."""
    return {on: njit(function, error_model="numpy", parallel=on) for on in (False, True)}


@compiled
def moved(account, equity):
    """An account is its equity, its peak, the least ratio of those, and two sums of its returns."""
    previous, peak, worst, total, squares = account
    change = equity / previous - 1
    peak = max(peak, equity)
    if equity < worst * peak:
        worst = equity / peak
    return equity, peak, worst, total + change, squares + change * change


@compiled
def statistics_of(account, count, days, trades):
    equity, _, worst, total, squares = account
    mean = total / count
    volatility = np.sqrt(252 * (squares - total * mean) / (count - 1))
    cagr = equity ** (365.25 / days) - 1
    return equity - 1, cagr, volatility, 252 * mean / volatility, 1 - worst, float(trades)


@compiled
def trade_cross(opens, closes, fast, slow):
    """One pass, in which the gap between the averages is kept as two running sums."""
    account, shares, trades = (1.0, 1.0, 1.0, 0.0, 0.0), 0.0, 0
    if len(closes) <= slow:
        return account, trades
    fast_sum, slow_sum = closes[slow - fast : slow].sum(), closes[:slow].sum()
    fast_scale, slow_scale = 1 / fast, 1 / slow
    gap, earlier_gap = fast_sum * fast_scale - slow_sum * slow_scale, np.nan
    # Indexes that start at 0 spare Numba its test for negative ones.
    leaving_fast, later_opens, later_closes = closes[slow - fast :], opens[slow:], closes[slow:]
    for i in range(len(later_closes)):
        close = later_closes[i]
        if shares > 0:
            if gap < 0:
                account, shares = moved(account, shares * later_opens[i] * (1 - FEE)), 0.0
            else:
                account = moved(account, shares * close)
        elif gap > 0 >= earlier_gap:
            shares = account[0] / (later_opens[i] * (1 + FEE))
            account = moved(account, shares * close)
            trades += 1
        fast_sum += close - leaving_fast[i]
        slow_sum += close - closes[i]
        gap, earlier_gap = fast_sum * fast_scale - slow_sum * slow_scale, gap
    return account, trades


@by_threads
def sweep(prices, fasts, slows):
    bounds = prices.bounds
    found = np.empty((len(fasts), len(slows), len(bounds) - 1, len(STATISTICS)))
    for stock in prange(len(bounds) - 1):
        begin, end = bounds[stock], bounds[stock + 1]
        opens, closes = prices.open[begin:end], prices.close[begin:end]
        span = prices.day[end - 1] - prices.day[begin]
        for i in range(len(fasts)):
            for j in range(len(slows)):
                account, trades = trade_cross(opens, closes, fasts[i], slows[j])
                found[i, j, stock] = statistics_of(account, len(closes) - 1, span, trades)
    return found


def crosses(prices, fasts, slows, parallel):
    """A row of statistics for each fast window, slow window and stock."""
    return sweep[parallel](prices, np.array(fasts), np.array(slows)).reshape(-1, len(STATISTICS))


@compiled
def strongest(prices, rows, lag, top):
    """The stocks that have gained the most, with -1 for any that are lacking."""
    gains = np.full(len(rows), -np.inf)
    for stock, row in enumerate(rows):
        if row - lag >= prices.bounds[stock]:
            gains[stock] = prices.close[row] / prices.close[row - lag]
    best, chosen = np.full(top, -np.inf), np.full(top, -1)
    for stock, gain in enumerate(gains):
        if gain > best[-1]:
            place = top - 1
            while place > 0 and gain > best[place - 1]:
                best[place], chosen[place] = best[place - 1], chosen[place - 1]
                place -= 1
            best[place], chosen[place] = gain, stock
    return chosen


@by_threads
def choose(prices, judged, lag, top):
    chosen = np.empty((len(judged), top), np.int64)
    for i in prange(len(judged)):
        chosen[i] = strongest(prices, prices.rows[judged[i]], lag, top)
    return chosen


class Book(NamedTuple):
    """By stock. Its purchases wait in `lots`, from `oldest` to `newest`, to count the trades."""

    shares: np.ndarray
    price: np.ndarray
    weight: np.ndarray
    is_due: np.ndarray
    lots: np.ndarray
    oldest: np.ndarray
    newest: np.ndarray


@compiled
def sell_down(book, stock, shares):
    """Gives the proceeds, and 1 if a purchase is cut in two and so makes a further trade."""
    sold = left = book.shares[stock] - shares
    book.shares[stock] = shares
    if shares == 0:
        book.oldest[stock] = book.newest[stock] = 0
    else:
        while left > book.lots[stock, book.oldest[stock]]:
            left -= book.lots[stock, book.oldest[stock]]
            book.oldest[stock] += 1
        book.lots[stock, book.oldest[stock]] -= left
    return sold * book.price[stock] * (1 - FEE), int(shares > 0)


@compiled
def rebalance(book, held, due, cash):
    """Gives the cash that is left, and the number of new trades."""
    equity = cash
    for stock in held:
        equity += book.shares[stock] * book.price[stock]
    weights, values = book.weight[due], book.shares[due] * book.price[due]
    # The costs depend on what remains after them, and each round gains three digits.
    remaining = equity
    for _ in range(5):
        remaining = equity - FEE * np.abs(weights * remaining - values).sum()
    changes = weights * remaining - values
    trades = 0
    # An order that is mere rounding would count as a trade.
    changes[np.abs(changes) < 1e-11 * values] = 0
    for i in np.flatnonzero(changes < 0):
        proceeds, cuts = sell_down(book, due[i], weights[i] * remaining / book.price[due[i]])
        cash += proceeds
        trades += cuts
    purchases = np.flatnonzero(changes > 0)
    scale = min(1, cash / (changes[purchases].sum() * (1 + FEE)))
    for i in purchases:
        stock, value = due[i], changes[i] * scale
        book.lots[stock, book.newest[stock]] = value / book.price[stock]
        book.newest[stock] += 1
        book.shares[stock] += value / book.price[stock]
        cash -= value * (1 + FEE)
    book.is_due[due] = False
    return cash, trades + len(purchases)


@compiled
def set_targets(book, held, chosen):
    """Gives the stocks that are held or chosen."""
    book.weight[held], book.is_due[held] = 0, True
    added = chosen[~book.is_due[chosen]]
    book.weight[chosen], book.is_due[chosen] = 1 / max(len(chosen), 1), True
    return np.concatenate((held, added))


@compiled
def hold(prices, judged, chosen):
    bounds, rows, opens, closes = prices.bounds, prices.rows, prices.open, prices.close
    days, stocks = rows.shape
    shares, price, weight = np.zeros(stocks), np.zeros(stocks), np.zeros(stocks)
    is_due, lots = np.zeros(stocks, np.bool_), np.empty((stocks, len(judged)))
    oldest, newest = np.zeros(stocks, np.int64), np.zeros(stocks, np.int64)
    book = Book(shares, price, weight, is_due, lots, oldest, newest)
    account, cash, trades, month = (1.0, 1.0, 1.0, 0.0, 0.0), 1.0, 0, 0
    held, is_waiting = np.empty(0, np.int64), False
    for day in range(days):
        if is_waiting:
            trading = held[rows[day][held] >= 0]
            price[trading] = opens[rows[day][trading]]
            cash, opened = rebalance(book, held, trading[is_due[trading]], cash)
            trades += opened
            held = held[(shares[held] > 0) | is_due[held]]
            is_waiting = is_due[held].any()
        value = 0.0
        for stock in held:
            row = rows[day, stock]
            if row >= 0:
                price[stock] = closes[row]
            if row == bounds[stock + 1] - 1 and day < days - 1:
                cash += shares[stock] * price[stock] * (1 - FEE)
                shares[stock] = 0
            value += shares[stock] * price[stock]
        account = moved(account, cash + value)
        if month < len(judged) and day == judged[month]:
            # Orders that still wait, as for a stock that was delisted, give way to the new ones.
            is_due[held] = False
            held = set_targets(book, held[shares[held] > 0], chosen[month][chosen[month] >= 0])
            month, is_waiting = month + 1, True
    span = np.int64(prices.calendar[-1] - prices.calendar[0])
    return statistics_of(account, days - 1, span, trades)


def momentum(prices, lag, top, parallel):
    """One row of statistics. Only the ranking can be spread over the cores."""
    judged = month_ends(prices.calendar)
    return np.array([hold(prices, judged, choose[parallel](prices, judged, lag, top))])
