// How each of a file's columns is read, and the choice of another name for it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../numbers";
import type { FileColumn, Options } from "./requests";

const FIRST_SHOWN = 40;
const PRICES = "date symbol open high low close volume adj_close dividend split";

const NAMES: Record<string, string> = {
  prices: PRICES,
  crsp: `${PRICES} ret shares`,
  "crsp-index": "date close ret",
  wide: PRICES,
  rates: "date",
  splits: "date symbol split split_to split_from",
  dividends: "date symbol dividend split",
  fundamentals: "symbol period known frequency start item",
  master: "symbol name sector industry kind currency",
  aliases: "symbol alias scheme",
  members: "group symbol start end date symbols",
  holdings: "portfolio symbol shares price cost date",
  trades: "date action symbol shares price fee amount currency id portfolio",
};

// These feeds keep a column under any name, as a property or a description.
const TAKES_ANY_NAME = ["prices", "crsp", "crsp-index", "fundamentals", "master", "aliases"];

// These are values of the menu that no column's name can be.
const AUTOMATIC = "(automatic)";
const OTHER = "(other)";

/** The option `map` has a line PLACE=NAME for each column, with no name for one that is left out. */
function parseMap(text = ""): Map<number, string> {
  const lines = text.split("\n").filter(Boolean);
  return new Map(lines.map((line) => [parseInt(line), line.slice(line.indexOf("=") + 1)]));
}

function readingOf({ name, symbol }: FileColumn, feed: string): string {
  if (!name) return "not loaded";
  if (feed === "fundamentals" && name === "date") return "period";
  return symbol ? `${name} of ${symbol}` : name;
}

function Choice(props: {
  label: string;
  column: FileColumn;
  feed: string;
  mapped?: string;
  onMap: (name?: string) => void;
}): JSX.Element {
  const { label, column, feed, mapped, onMap } = props;
  const names = NAMES[feed].split(" ");
  const [wantsOther, setWantsOther] = useState(false);
  const isOther = wantsOther || (!!mapped && !names.includes(mapped));
  function choose(choice: string): void {
    setWantsOther(choice === OTHER);
    onMap(choice === AUTOMATIC || choice === OTHER ? undefined : choice);
  }
  return (
    <>
      <select
        aria-label={`Read ${label} as`}
        class={mapped === undefined ? "" : "mapped"}
        value={isOther ? OTHER : (mapped ?? AUTOMATIC)}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value={AUTOMATIC}>
          {mapped === undefined ? readingOf(column, feed) : "automatic"}
        </option>
        <optgroup label="Read it as">
          {names.map((name) => (
            <option value={name}>{name}</option>
          ))}
          {(TAKES_ANY_NAME.includes(feed) || isOther) && (
            <option value={OTHER}>another name…</option>
          )}
          <option value="">nothing: leave it out</option>
        </optgroup>
      </select>
      {isOther && (
        <input
          aria-label={`Name for ${label}`}
          value={mapped ?? ""}
          spellcheck={false}
          onInput={(event) => onMap(event.currentTarget.value.replaceAll("=", "") || undefined)}
        />
      )}
    </>
  );
}

export function Columns(props: {
  feed: string;
  columns: FileColumn[];
  options: Options;
  onChange: (options: Options) => void;
}): JSX.Element {
  const { feed, columns } = props;
  const [shown, setShown] = useState(FIRST_SHOWN);
  const map = parseMap(props.options.map);
  function setName(place: number, name?: string): void {
    if (name === undefined) map.delete(place);
    else map.set(place, name);
    const text = [...map].map((pair) => pair.join("=")).join("\n");
    // Any mapping stops a file from being taken for wide, but only one such as "close" should.
    const staysWide = feed === "wide" && (name === "" || name === "date");
    props.onChange(staysWide ? { map: text, feed } : { map: text });
  }
  return (
    <>
      <table class="columns">
        <caption>Columns</caption>
        <thead>
          <tr>
            <th>Heading</th>
            <th>First row</th>
            <th>Read as</th>
          </tr>
        </thead>
        <tbody>
          {columns.slice(0, shown).map((column, i) => (
            <tr>
              <th scope="row">{column.heading}</th>
              <td>{column.sample}</td>
              <td>
                <Choice
                  label={column.heading || `column ${i + 1}`}
                  column={column}
                  feed={feed}
                  mapped={map.get(i + 1)}
                  onMap={(name) => setName(i + 1, name)}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {columns.length > shown && (
        <button onClick={() => setShown(columns.length)}>
          Show all {counted(columns.length, "column")}
        </button>
      )}
    </>
  );
}
