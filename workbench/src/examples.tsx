// The empty screen: questions to try on the symbols that exist.
import type { JSX } from "preact";
import { type Catalog, spelled } from "./catalog";

function examplesFor(catalog: Catalog): [title: string, query: string][] {
  const longest = [...catalog.stocks].sort((x, y) => y.days - x.days).slice(0, 2);
  const [a, b = a] = longest.map(({ symbol }) => `close of ${spelled(symbol, catalog)}`);
  const [slow, fast] = longest[0].days > 400 ? [200, 50] : [5, 2];
  const average = (days: number): string => `the ${days} day average of ${a}`;
  return [
    ["A price and its averages", `graph ${a}, ${average(fast)} as fast, ${average(slow)} as slow`],
    ["When did it cross its average?", `select ${a} when ${a} crosses above ${average(slow)}`],
    [
      "The latest day's leaders",
      "for each stock select close, the pcmove of close as gain\n  when date is latest top 10 by the pcmove of close",
    ],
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
      <h2>Type a question, build one, or try one of these</h2>
      {examplesFor(props.catalog).map(([title, query]) => (
        <button class="card" onClick={() => props.onAsk(query)}>
          <strong>{title}</strong>
          <code>{query}</code>
        </button>
      ))}
    </section>
  );
}
