// One file in the dialog: its facts, its faults and checks, and its options.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Message } from "../api";
import { Note } from "../messages";
import { counted } from "../numbers";
import { type Batch, type Entry, isKept, needsSymbol } from "./batch";
import { Columns } from "./columns";
import { Facts, hasDays } from "./facts";
import { OptionFields, reworded, sharedOptions } from "./options";
import type { Doubt, Options, Report } from "./requests";
import { statusOf, TONES } from "./status";

interface Props {
  entry: Entry;
  batch: Batch;
}

const UNKNOWN: Message = {
  message: "The connection was lost, so this file may or may not have been kept.",
  hint: "It was kept whole or not at all. Loading it again is safe.",
};

const feedOf = (entry: Entry): string | undefined =>
  entry.options.feed || entry.preview?.outline?.feed;

function SymbolQuestion(props: {
  doubt: Doubt;
  symbol: string;
  onChange: (options: Options) => void;
}): JSX.Element {
  const { doubt, onChange } = props;
  return (
    <div class={props.symbol ? "question" : "question note"}>
      <p>Which symbol is this? The file has no column of symbols, and its name does not say.</p>
      <input
        aria-label="Symbol"
        placeholder="Symbol"
        value={props.symbol}
        spellcheck={false}
        onInput={(event) => onChange({ symbol: event.currentTarget.value })}
      />
      {doubt.guess && (
        <button onClick={() => onChange({ symbol: doubt.guess })}>Use {doubt.guess}</button>
      )}
    </div>
  );
}

// A dry run does not see the batch's other files, so it cannot tell that they overlap.
function earlierRival({ entry, batch }: Props): Entry | undefined {
  const onlySymbol = (each: Entry): string | undefined => {
    const report = each.preview?.report;
    if (report?.symbol_count !== 1 || isKept(each) || needsSymbol(each)) return undefined;
    return `${feedOf(each)} ${each.options.target ?? ""} ${report.symbols[0].symbol.toLowerCase()}`;
  };
  const own = onlySymbol(entry);
  const earlier = batch.entries.slice(0, batch.entries.indexOf(entry));
  return own ? earlier.find((other) => onlySymbol(other) === own) : undefined;
}

function warnings({ entry, batch }: Props, report: Report): string[] {
  const rows = counted(report.changed, hasDays(feedOf(entry)) ? "stored day" : "stored row");
  const of = report.symbol_count === 1 ? ` of ${report.symbols[0].symbol}` : "";
  const rival = earlierRival({ entry, batch });
  return [
    report.changed > 0 && `${rows}${of} would be ${entry.options.purge ? "deleted" : "replaced"}.`,
    rival && `${rival.name} is of the same symbol. Where their dates meet, this file wins.`,
  ].filter((text) => typeof text === "string");
}

function Findings({ entry, batch }: Props): JSX.Element {
  const { report, fault, notices = [] } = (isKept(entry) ? entry.outcome : entry.preview) ?? {};
  const lacksSymbol = needsSymbol(entry);
  const isAhead = report && !isKept(entry) && !lacksSymbol;
  return (
    <div class={entry.stale ? "findings stale" : "findings"}>
      {report && (
        <Facts
          report={report}
          feed={feedOf(entry)}
          isPurge={!!entry.options.purge}
          isKept={isKept(entry)}
          lacksSymbol={lacksSymbol}
        />
      )}
      {fault && <Note kind="error" {...reworded(fault, entry.name)} />}
      {isAhead &&
        warnings({ entry, batch }, report).map((text) => <Note kind="notice" message={text} />)}
      {report && !lacksSymbol && notices.length > 0 && (
        <ul class="checks" aria-label="Checks">
          {notices.map((notice) => (
            <li>{reworded(notice, entry.name).message}</li>
          ))}
        </ul>
      )}
      {isAhead && notices.length === 0 && <p class="passed">The checks found nothing wrong.</p>}
    </div>
  );
}

function Settings({ entry, batch }: Props): JSX.Element {
  const { options, preview } = entry;
  const onChange = (changed: Options): void => batch.change(entry, changed);
  const alike = batch.entries.filter(
    (other) => other !== entry && !isKept(other) && feedOf(other) === feedOf(entry),
  );
  return (
    <div class="settings">
      <OptionFields
        feed={feedOf(entry)}
        sheets={preview?.sheets ?? []}
        hasSymbolField={entry.doubt !== undefined}
        options={options}
        onChange={onChange}
      />
      <div class="actions">
        <button onClick={() => onChange({})}>Check again</button>
        {alike.length > 0 && (
          <button
            title="All but the symbol, feed, group, date, sheet, purge and columns"
            onClick={() => alike.forEach((other) => batch.change(other, sharedOptions(options)))}
          >
            Copy to {counted(alike.length, "similar file")}
          </button>
        )}
      </div>
      {preview?.outline && (
        <Columns
          feed={options.feed || preview.outline.feed}
          columns={preview.outline.columns}
          options={options}
          onChange={onChange}
        />
      )}
    </div>
  );
}

export function FileCard({ entry, batch }: Props): JSX.Element {
  const status = statusOf(entry);
  const { outcome, doubt } = entry;
  const [isOpen, setOpen] = useState(false);
  const hasFault = status === "Cannot be loaded";
  useEffect(() => setOpen((was) => was || hasFault), [hasFault]);
  return (
    <section class="file" id={`file-${entry.id}`} aria-label={entry.name}>
      <div class="title">
        <h3>{entry.name}</h3>
        <span class={`badge ${TONES[status]}`}>{status}</span>
        {!isKept(entry) && (
          <button
            class="quiet"
            aria-label={`Remove ${entry.name}`}
            disabled={batch.run !== undefined}
            onClick={() => batch.remove(entry)}
          >
            ✕
          </button>
        )}
      </div>
      {status === "Unknown" && <Note kind="error" {...UNKNOWN} />}
      {status === "Not kept" &&
        outcome?.fault &&
        outcome.fault.message !== entry.preview?.fault?.message && (
          <Note kind="error" {...reworded(outcome.fault, entry.name)} />
        )}
      <Findings entry={entry} batch={batch} />
      {!isKept(entry) && (
        <fieldset disabled={batch.run !== undefined}>
          {doubt && (
            <SymbolQuestion
              doubt={doubt}
              symbol={entry.options.symbol ?? ""}
              onChange={(options) => batch.change(entry, options)}
            />
          )}
          <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
            <summary>Options and columns</summary>
            {isOpen && <Settings entry={entry} batch={batch} />}
          </details>
        </fieldset>
      )}
    </section>
  );
}
