// What a file is about, and what its load does or did.
import type { JSX } from "preact";
import { counted } from "../numbers";
import type { Dates, Report } from "./requests";

const MOST_NAMED = 3;

export type Counts = Pick<Report, "added" | "changed" | "unchanged" | "rejected">;

const DONE = { added: "added", changed: "changed", deleted: "deleted", rejected: "rejected" };
const AHEAD = { added: "to add", changed: "to change", deleted: "to delete", rejected: "to skip" };

/** A purge counts the rows that it deletes as changed. */
export function countsText(counts: Counts, load: { isPurge: boolean; isKept: boolean }): string {
  const words = { ...(load.isKept ? DONE : AHEAD), unchanged: "unchanged" };
  const others = (["changed", "unchanged", "rejected"] as const)
    .filter((name) => counts[name] > 0 && !(load.isPurge && name === "changed"))
    .map((name) => `${counts[name].toLocaleString("en-US")} ${words[name]}`);
  const first = load.isPurge
    ? `${counted(counts.changed, "row")} ${words.deleted}`
    : `${counted(counts.added, "row")} ${words.added}`;
  return [first, ...others].join(", ");
}

function datesText({ first, last }: Dates): string {
  if (first && last) return first === last ? first : `${first} to ${last}`;
  return first ? `from ${first}` : last ? `until ${last}` : "";
}

/** Whether the feed's rows are days of the table of prices. */
export const hasDays = (feed = ""): boolean => /^(prices|wide|rates|crsp.*)$/.test(feed);

function novelty({ symbol_count: all, new_count: fresh }: Report, feed?: string): string {
  if (fresh === 0) return all === 1 ? "already stored" : "all already stored";
  const word = hasDays(feed) ? "new" : "with no prices yet";
  if (all === 1) return word;
  return `${fresh === all ? "all" : fresh.toLocaleString("en-US")} ${word}`;
}

function Fact(props: { name: string; children: JSX.Element | string }): JSX.Element | null {
  if (props.children === "") return null;
  return (
    <div>
      <dt>{props.name}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}

function SymbolList({ report }: { report: Report }): JSX.Element {
  const unlisted = report.symbol_count - report.symbols.length;
  return (
    <details>
      <summary>Each symbol</summary>
      <ul class="symbols">
        {report.symbols.map((each) => (
          <li>
            <b>{each.symbol}</b>{" "}
            {[each.kind, datesText(each), each.new && "new"].filter(Boolean).join(" · ")}
          </li>
        ))}
        {unlisted > 0 && <li>and {unlisted.toLocaleString("en-US")} more</li>}
      </ul>
    </details>
  );
}

export function Facts(props: {
  report: Report;
  feed?: string;
  isPurge: boolean;
  isKept: boolean;
  /** If so, all that depends on the symbol is left out. */
  lacksSymbol: boolean;
}): JSX.Element {
  const { report, feed, lacksSymbol } = props;
  const { symbols, symbol_count: count } = report;
  const named =
    count > MOST_NAMED ? counted(count, "symbol") : symbols.map(({ symbol }) => symbol).join(", ");
  return (
    <>
      <dl class="facts">
        {!lacksSymbol && count > 0 && (
          <Fact name={count === 1 ? "Symbol" : "Symbols"}>
            <>
              <b>{named}</b> {!props.isPurge && <small>{novelty(report, feed)}</small>}
            </>
          </Fact>
        )}
        <Fact name={feed === "members" ? "Group" : "Portfolio"}>{report.groups.join(", ")}</Fact>
        <Fact name="Kind">{[...new Set(symbols.map(({ kind }) => kind))].join(", ")}</Fact>
        <Fact name="Feed">{feed ?? ""}</Fact>
        <Fact name={feed === "fundamentals" ? "Known" : "Dates"}>{datesText(report)}</Fact>
        <Fact name="Rows">{lacksSymbol ? "" : countsText(report, props)}</Fact>
      </dl>
      {count > 1 && <SymbolList report={report} />}
    </>
  );
}
