// The empty screen: questions to try on the symbols that exist.
import type { JSX } from "preact";
import { type Catalog, spelledSymbol } from "./catalog";

function longestSymbols(catalog: Catalog): [first: string, second: string] {
  const longest = [...catalog.stocks].sort((x, y) => y.days - x.days).slice(0, 2);
  const [a, b = a] = longest.map(({ symbol }) => spelledSymbol(symbol, catalog));
  return [a, b];
}

// The windows must fit into the prices that there are.
function hasLongHistory(catalog: Catalog): boolean {
  return catalog.stocks.some(({ days }) => days > 400);
}

function questionsFor(catalog: Catalog): string[] {
  const [symbol] = longestSymbols(catalog);
  const [days, span] = hasLongHistory(catalog) ? [200, "6 month"] : [5, "2 day"];
  return [
    `Which stocks are above their ${days} day moving average`,
    `Top 5 stocks by ${span} return`,
    `Chart ${symbol} and its ${days} day moving average`,
    `What was the return of ${symbol} by year`,
    `Show me the 10 worst days of ${symbol}`,
    `How many days did ${symbol} fall more than 2%`,
  ];
}

function studiesFor(catalog: Catalog): [title: string, query: string][] {
  const [a, b] = longestSymbols(catalog).map((symbol) => `close of ${symbol}`);
  return [
    [
      "What follows a fall?",
      "for each stock summarize the next 5 day pcmove of close as gain\n  when close is down more than 2%",
    ],
    [
      "The days around a jump",
      `graph the pcmove of ${a} since the event as gain\n  repeated from previous 5 days to next 20 days when ${a} is up more than 1%`,
    ],
    a === b
      ? ["Are some weekdays better?", `summarize the pcmove of ${a} as gain by weekday`]
      : ["One against another", `graph ${a} / ${b} as ratio`],
  ];
}

export function Examples(props: {
  catalog: Catalog;
  onAsk: (query: string) => void;
  onLoad: () => void;
}): JSX.Element {
  if (props.catalog.stocks.length === 0) {
    return (
      <section class="welcome">
        <h2>This database has no prices yet</h2>
        <p>Drop a file of daily prices anywhere on this page, just as you downloaded it.</p>
        <button class="primary" onClick={props.onLoad}>
          Choose files…
        </button>
      </section>
    );
  }
  return (
    <section class="examples" aria-label="Examples">
      <h2>Ask in your own words, or try one of these</h2>
      {questionsFor(props.catalog).map((question) => (
        <button class="card question" onClick={() => props.onAsk(question)}>
          {question}
        </button>
      ))}
      <h2>Or study something in the exact language, which the builder also writes</h2>
      {studiesFor(props.catalog).map(([title, query]) => (
        <button class="card" onClick={() => props.onAsk(query)}>
          <strong>{title}</strong>
          <code>{query}</code>
        </button>
      ))}
    </section>
  );
}
