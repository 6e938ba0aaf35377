"""The formulas of Zura Kakushadze, "101 Formulaic Alphas" (2016), with the paper's own numbers."""

from reference.formulas import (
    cap,
    close,
    correlation,
    covariance,
    decay_linear,
    delay,
    delta,
    greater,
    high,
    lesser,
    log,
    low,
    mean,
    neutralize,
    open_,
    product,
    rank,
    scale,
    sign,
    stddev,
    ts_argmax,
    ts_argmin,
    ts_max,
    ts_min,
    ts_rank,
    ts_sum,
    volume,
    vwap,
    where,
)


def adv(days):
    return mean(volume, days)


def blend(x, y, weight):
    return x * weight + y * (1 - weight)


def alpha101(industry="sector", subindustry="sector"):
    """The formulas by name. The arguments name the columns that have the finer groups."""
    returns = close / delay(close, 1) - 1
    change = delta(close, 1)
    middle = (high + low) / 2
    bend = (delay(close, 20) - delay(close, 10)) / 10 - (delay(close, 10) - close) / 10
    pressure = rank(((close - low) - (high - close)) / (high - low) * volume)
    width = (high - low) / mean(close, 5)

    def trend(days):
        return where(
            ts_min(change, days) > 0, change, where(ts_max(change, days) < 0, change, -change)
        )

    formulas = {
        1: rank(ts_argmax(where(returns < 0, stddev(returns, 20), close) ** 2, 5)) - 0.5,
        2: -correlation(rank(delta(log(volume), 2)), rank((close - open_) / open_), 6),
        3: -correlation(rank(open_), rank(volume), 10),
        4: -ts_rank(rank(low), 9),
        5: rank(open_ - mean(vwap, 10)) * -abs(rank(close - vwap)),
        6: -correlation(open_, volume, 10),
        7: where(adv(20) < volume, -ts_rank(abs(delta(close, 7)), 60) * sign(delta(close, 7)), -1),
        8: -rank(
            ts_sum(open_, 5) * ts_sum(returns, 5) - delay(ts_sum(open_, 5) * ts_sum(returns, 5), 10)
        ),
        9: trend(5),
        10: rank(trend(4)),
        11: (rank(ts_max(vwap - close, 3)) + rank(ts_min(vwap - close, 3)))
        * rank(delta(volume, 3)),
        12: sign(delta(volume, 1)) * -change,
        13: -rank(covariance(rank(close), rank(volume), 5)),
        14: -rank(delta(returns, 3)) * correlation(open_, volume, 10),
        15: -ts_sum(rank(correlation(rank(high), rank(volume), 3)), 3),
        16: -rank(covariance(rank(high), rank(volume), 5)),
        17: -rank(ts_rank(close, 10)) * rank(delta(change, 1)) * rank(ts_rank(volume / adv(20), 5)),
        18: -rank(stddev(abs(close - open_), 5) + (close - open_) + correlation(close, open_, 10)),
        19: -sign(close - delay(close, 7) + delta(close, 7)) * (1 + rank(1 + ts_sum(returns, 250))),
        20: -rank(open_ - delay(high, 1))
        * rank(open_ - delay(close, 1))
        * rank(open_ - delay(low, 1)),
        21: where(
            mean(close, 8) + stddev(close, 8) < mean(close, 2),
            -1,
            where(
                mean(close, 2) < mean(close, 8) - stddev(close, 8),
                1,
                where(volume / adv(20) < 1, -1, 1),
            ),
        ),
        22: -delta(correlation(high, volume, 5), 5) * rank(stddev(close, 20)),
        23: where(mean(high, 20) < high, -delta(high, 2), 0),
        24: where(
            delta(mean(close, 100), 100) / delay(close, 100) > 0.05,
            -delta(close, 3),
            -(close - ts_min(close, 100)),
        ),
        25: rank(-returns * adv(20) * vwap * (high - close)),
        26: -ts_max(correlation(ts_rank(volume, 5), ts_rank(high, 5), 5), 3),
        27: where(rank(mean(correlation(rank(volume), rank(vwap), 6), 2)) > 0.5, -1, 1),
        28: scale(correlation(adv(20), low, 5) + middle - close),
        29: ts_min(rank(rank(scale(log(ts_min(rank(rank(-rank(delta(close - 1, 5)))), 2))))), 5)
        + ts_rank(delay(-returns, 6), 5),
        30: (
            1
            - rank(
                sign(change)
                + sign(delay(close, 1) - delay(close, 2))
                + sign(delay(close, 2) - delay(close, 3))
            )
        )
        * ts_sum(volume, 5)
        / ts_sum(volume, 20),
        31: rank(rank(rank(decay_linear(-rank(rank(delta(close, 10))), 10))))
        + rank(-delta(close, 3))
        + sign(scale(correlation(adv(20), low, 12))),
        32: scale(mean(close, 7) - close) + 20 * scale(correlation(vwap, delay(close, 5), 230)),
        33: rank(-(1 - open_ / close)),
        34: rank(1 - rank(stddev(returns, 2) / stddev(returns, 5)) + (1 - rank(change))),
        35: ts_rank(volume, 32)
        * (1 - ts_rank(close + high - low, 16))
        * (1 - ts_rank(returns, 32)),
        36: 2.21 * rank(correlation(close - open_, delay(volume, 1), 15))
        + 0.7 * rank(open_ - close)
        + 0.73 * rank(ts_rank(delay(-returns, 6), 5))
        + rank(abs(correlation(vwap, adv(20), 6)))
        + 0.6 * rank((mean(close, 200) - open_) * (close - open_)),
        37: rank(correlation(delay(open_ - close, 1), close, 200)) + rank(open_ - close),
        38: -rank(ts_rank(close, 10)) * rank(close / open_),
        39: -rank(delta(close, 7) * (1 - rank(decay_linear(volume / adv(20), 9))))
        * (1 + rank(ts_sum(returns, 250))),
        40: -rank(stddev(high, 10)) * correlation(high, volume, 10),
        41: (high * low) ** 0.5 - vwap,
        42: rank(vwap - close) / rank(vwap + close),
        43: ts_rank(volume / adv(20), 20) * ts_rank(-delta(close, 7), 8),
        44: -correlation(high, rank(volume), 5),
        45: -rank(mean(delay(close, 5), 20))
        * correlation(close, volume, 2)
        * rank(correlation(ts_sum(close, 5), ts_sum(close, 20), 2)),
        46: where(bend > 0.25, -1, where(bend < 0, 1, -change)),
        47: rank(1 / close) * volume / adv(20) * (high * rank(high - close) / mean(high, 5))
        - rank(vwap - delay(vwap, 5)),
        48: neutralize(
            correlation(change, delta(delay(close, 1), 1), 250) * change / close, subindustry
        )
        / ts_sum((change / delay(close, 1)) ** 2, 250),
        49: where(bend < -0.1, 1, -change),
        50: -ts_max(rank(correlation(rank(volume), rank(vwap), 5)), 5),
        51: where(bend < -0.05, 1, -change),
        52: (-ts_min(low, 5) + delay(ts_min(low, 5), 5))
        * rank((ts_sum(returns, 240) - ts_sum(returns, 20)) / 220)
        * ts_rank(volume, 5),
        53: -delta(((close - low) - (high - close)) / (close - low), 9),
        54: -((low - close) * open_**5) / ((low - high) * close**5),
        55: -correlation(
            rank((close - ts_min(low, 12)) / (ts_max(high, 12) - ts_min(low, 12))), rank(volume), 6
        ),
        56: -rank(ts_sum(returns, 10) / ts_sum(ts_sum(returns, 2), 3)) * rank(returns * cap),
        57: -(close - vwap) / decay_linear(rank(ts_argmax(close, 30)), 2),
        58: -ts_rank(
            decay_linear(correlation(neutralize(vwap, "sector"), volume, 3.92795), 7.89291), 5.50322
        ),
        59: -ts_rank(
            decay_linear(
                correlation(neutralize(blend(vwap, vwap, 0.728317), industry), volume, 4.25197),
                16.2289,
            ),
            8.19648,
        ),
        60: -(2 * scale(pressure) - scale(rank(ts_argmax(close, 10)))),
        61: rank(vwap - ts_min(vwap, 16.1219)) < rank(correlation(vwap, adv(180), 17.9282)),
        62: -(
            rank(correlation(vwap, ts_sum(adv(20), 22.4101), 9.91009))
            < rank(rank(open_) + rank(open_) < rank(middle) + rank(high))
        ),
        63: -(
            rank(decay_linear(delta(neutralize(close, industry), 2.25164), 8.22237))
            - rank(
                decay_linear(
                    correlation(blend(vwap, open_, 0.318108), ts_sum(adv(180), 37.2467), 13.557),
                    12.2883,
                )
            )
        ),
        64: -(
            rank(
                correlation(
                    ts_sum(blend(open_, low, 0.178404), 12.7054), ts_sum(adv(120), 12.7054), 16.6208
                )
            )
            < rank(delta(blend(middle, vwap, 0.178404), 3.69741))
        ),
        65: -(
            rank(correlation(blend(open_, vwap, 0.00817205), ts_sum(adv(60), 8.6911), 6.40374))
            < rank(open_ - ts_min(open_, 13.635))
        ),
        66: -(
            rank(decay_linear(delta(vwap, 3.51013), 7.23052))
            + ts_rank(
                decay_linear((blend(low, low, 0.96633) - vwap) / (open_ - middle), 11.4157), 6.72611
            )
        ),
        67: -(
            rank(high - ts_min(high, 2.14593))
            ** rank(
                correlation(neutralize(vwap, "sector"), neutralize(adv(20), subindustry), 6.02936)
            )
        ),
        68: -(
            ts_rank(correlation(rank(high), rank(adv(15)), 8.91644), 13.9333)
            < rank(delta(blend(close, low, 0.518371), 1.06157))
        ),
        69: -(
            rank(ts_max(delta(neutralize(vwap, industry), 2.72412), 4.79344))
            ** ts_rank(correlation(blend(close, vwap, 0.490655), adv(20), 4.92416), 9.0615)
        ),
        70: -(
            rank(delta(vwap, 1.29456))
            ** ts_rank(correlation(neutralize(close, industry), adv(50), 17.8256), 17.9171)
        ),
        71: greater(
            ts_rank(
                decay_linear(
                    correlation(ts_rank(close, 3.43976), ts_rank(adv(180), 12.0647), 18.0175),
                    4.20501,
                ),
                15.6948,
            ),
            ts_rank(decay_linear(rank(low + open_ - (vwap + vwap)) ** 2, 16.4662), 4.4388),
        ),
        72: rank(decay_linear(correlation(middle, adv(40), 8.93345), 10.1519))
        / rank(
            decay_linear(
                correlation(ts_rank(vwap, 3.72469), ts_rank(volume, 18.5188), 6.86671), 2.95011
            )
        ),
        73: -greater(
            rank(decay_linear(delta(vwap, 4.72775), 2.91864)),
            ts_rank(
                decay_linear(
                    -(delta(blend(open_, low, 0.147155), 2.03608) / blend(open_, low, 0.147155)),
                    3.33829,
                ),
                16.7411,
            ),
        ),
        74: -(
            rank(correlation(close, ts_sum(adv(30), 37.4843), 15.1365))
            < rank(correlation(rank(blend(high, vwap, 0.0261661)), rank(volume), 11.4791))
        ),
        75: rank(correlation(vwap, volume, 4.24304))
        < rank(correlation(rank(low), rank(adv(50)), 12.4413)),
        76: -greater(
            rank(decay_linear(delta(vwap, 1.24383), 11.8259)),
            ts_rank(
                decay_linear(
                    ts_rank(correlation(neutralize(low, "sector"), adv(81), 8.14941), 19.569),
                    17.1543,
                ),
                19.383,
            ),
        ),
        77: lesser(
            rank(decay_linear(middle + high - (vwap + high), 20.0451)),
            rank(decay_linear(correlation(middle, adv(40), 3.1614), 5.64125)),
        ),
        78: rank(
            correlation(
                ts_sum(blend(low, vwap, 0.352233), 19.7428), ts_sum(adv(40), 19.7428), 6.83313
            )
        )
        ** rank(correlation(rank(vwap), rank(volume), 5.77492)),
        79: rank(delta(neutralize(blend(close, open_, 0.60733), "sector"), 1.23438))
        < rank(correlation(ts_rank(vwap, 3.60973), ts_rank(adv(150), 9.18637), 14.6644)),
        80: -(
            rank(sign(delta(neutralize(blend(open_, high, 0.868128), industry), 4.04545)))
            ** ts_rank(correlation(high, adv(10), 5.11456), 5.53756)
        ),
        81: -(
            rank(
                log(
                    product(
                        rank(rank(correlation(vwap, ts_sum(adv(10), 49.6054), 8.47743)) ** 4),
                        14.9655,
                    )
                )
            )
            < rank(correlation(rank(vwap), rank(volume), 5.07914))
        ),
        82: -lesser(
            rank(decay_linear(delta(open_, 1.46063), 14.8717)),
            ts_rank(
                decay_linear(
                    correlation(
                        neutralize(volume, "sector"), blend(open_, open_, 0.634196), 17.4842
                    ),
                    6.92131,
                ),
                13.4283,
            ),
        ),
        83: rank(delay(width, 2)) * rank(rank(volume)) / (width / (vwap - close)),
        84: ts_rank(vwap - ts_max(vwap, 15.3217), 20.7127) ** delta(close, 4.96796),
        85: rank(correlation(blend(high, close, 0.876703), adv(30), 9.61331))
        ** rank(correlation(ts_rank(middle, 3.70596), ts_rank(volume, 10.1595), 7.11408)),
        86: -(
            ts_rank(correlation(close, ts_sum(adv(20), 14.7444), 6.00049), 20.4195)
            < rank(open_ + close - (vwap + open_))
        ),
        87: -greater(
            rank(decay_linear(delta(blend(close, vwap, 0.369701), 1.91233), 2.65461)),
            ts_rank(
                decay_linear(
                    abs(correlation(neutralize(adv(81), industry), close, 13.4132)), 4.89768
                ),
                14.4535,
            ),
        ),
        88: lesser(
            rank(decay_linear(rank(open_) + rank(low) - (rank(high) + rank(close)), 8.06882)),
            ts_rank(
                decay_linear(
                    correlation(ts_rank(close, 8.44728), ts_rank(adv(60), 20.6966), 8.01266),
                    6.65053,
                ),
                2.61957,
            ),
        ),
        89: ts_rank(
            decay_linear(correlation(blend(low, low, 0.967285), adv(10), 6.94279), 5.51607), 3.79744
        )
        - ts_rank(decay_linear(delta(neutralize(vwap, industry), 3.48158), 10.1466), 15.3012),
        90: -(
            rank(close - ts_max(close, 4.66719))
            ** ts_rank(correlation(neutralize(adv(40), subindustry), low, 5.38375), 3.21856)
        ),
        91: -(
            ts_rank(
                decay_linear(
                    decay_linear(correlation(neutralize(close, industry), volume, 9.74928), 16.398),
                    3.83219,
                ),
                4.8667,
            )
            - rank(decay_linear(correlation(vwap, adv(30), 4.01303), 2.6809))
        ),
        92: lesser(
            ts_rank(decay_linear(middle + close < low + open_, 14.7221), 18.8683),
            ts_rank(decay_linear(correlation(rank(low), rank(adv(30)), 7.58555), 6.94024), 6.80584),
        ),
        93: ts_rank(
            decay_linear(correlation(neutralize(vwap, industry), adv(81), 17.4193), 19.848), 7.54455
        )
        / rank(decay_linear(delta(blend(close, vwap, 0.524434), 2.77377), 16.2664)),
        94: -(
            rank(vwap - ts_min(vwap, 11.5783))
            ** ts_rank(
                correlation(ts_rank(vwap, 19.6462), ts_rank(adv(60), 4.02992), 18.0926), 2.70756
            )
        ),
        95: rank(open_ - ts_min(open_, 12.4105))
        < ts_rank(
            rank(correlation(ts_sum(middle, 19.1351), ts_sum(adv(40), 19.1351), 12.8742)) ** 5,
            11.7584,
        ),
        96: -greater(
            ts_rank(decay_linear(correlation(rank(vwap), rank(volume), 3.83878), 4.16783), 8.38151),
            ts_rank(
                decay_linear(
                    ts_argmax(
                        correlation(ts_rank(close, 7.45404), ts_rank(adv(60), 4.13242), 3.65459),
                        12.6556,
                    ),
                    14.0365,
                ),
                13.4143,
            ),
        ),
        97: -(
            rank(
                decay_linear(
                    delta(neutralize(blend(low, vwap, 0.721001), industry), 3.3705), 20.4523
                )
            )
            - ts_rank(
                decay_linear(
                    ts_rank(
                        correlation(ts_rank(low, 7.87871), ts_rank(adv(60), 17.255), 4.97547),
                        18.5925,
                    ),
                    15.7152,
                ),
                6.71659,
            )
        ),
        98: rank(decay_linear(correlation(vwap, ts_sum(adv(5), 26.4719), 4.58418), 7.18088))
        - rank(
            decay_linear(
                ts_rank(
                    ts_argmin(correlation(rank(open_), rank(adv(15)), 20.8187), 8.62571), 6.95668
                ),
                8.07206,
            )
        ),
        99: -(
            rank(correlation(ts_sum(middle, 19.8975), ts_sum(adv(60), 19.8975), 8.8136))
            < rank(correlation(low, volume, 6.28259))
        ),
        100: -(
            1.5 * scale(neutralize(neutralize(pressure, subindustry), subindustry))
            - scale(
                neutralize(
                    correlation(close, rank(adv(20)), 5) - rank(ts_argmin(close, 30)), subindustry
                )
            )
        )
        * (volume / adv(20)),
        101: (close - open_) / (high - low + 0.001),
    }
    return {f"alpha{number}": formula for number, formula in formulas.items()}
