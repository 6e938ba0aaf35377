// What the less obvious names in a report mean.
export const MEANINGS = new Map(
  Object.entries({
    baseline: "the mean if every day were an event",
    t: "how many standard errors the mean lies from 0",
    dropped: "events with no value, as when a stock is delisted first",
    cagr: "growth a year",
    sharpe: "the mean return over its deviation, for a year",
    sortino: "the same, counting only losses as risk",
    exposure: "the mean share of the equity that is held",
    turnover: "how much of the holdings is replaced",
    profit_factor: "the profits over the losses of closed trades",
    deflated_sharpe: "the chance that the Sharpe ratio is more than luck, given all the sets tried",
    ic: "the mean daily rank correlation with the forward return",
    ic_ir: "the IC over its deviation",
    ic_t: "how many standard errors the IC lies from 0",
    spread: "the top quantile's mean return less the bottom's",
    coverage: "the share of the stocks that have a value",
  }),
);
