// Ways to enter a number, a period, a date or a name with the mouse alone.
import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Pad {
  onPick: (text: string) => void;
}

export function Choices(
  props: Pad & { label: string; texts: string[]; tips?: string[]; current?: string },
): JSX.Element {
  return (
    <div class="choices" role="group" aria-label={props.label}>
      <small>{props.label}</small>
      <div>
        {props.texts.map((text, i) => (
          <button
            title={props.tips?.[i]}
            aria-pressed={props.current === undefined ? undefined : text === props.current}
            onClick={() => props.onPick(text)}
          >
            {text}
          </button>
        ))}
      </div>
    </div>
  );
}

/** The keyboard works too. */
function Keys(props: Pad & { keys: string; valid: RegExp }): JSX.Element {
  const [text, setText] = useState("");
  function submit(event: Event): void {
    event.preventDefault();
    props.onPick(text);
  }
  return (
    <form class="choices" role="group" aria-label="Keys" onSubmit={submit}>
      <small>Keys</small>
      <div>
        {[...props.keys].map((key) => (
          <button type="button" onClick={() => setText(text + key)}>
            {key}
          </button>
        ))}
        <button type="button" aria-label="Delete" onClick={() => setText(text.slice(0, -1))}>
          ←
        </button>
        <input aria-label="Entry" value={text} onInput={(e) => setText(e.currentTarget.value)} />
        <button class="primary" disabled={!props.valid.test(text)}>
          OK
        </button>
      </div>
    </form>
  );
}

const DIGITS = "1234567890";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const USUAL_NUMBERS = "0 0.5 1 2 3 5 10 20 30 50 70 100 1000 1000000".split(" ");
const USUAL_COUNTS = "1 2 3 5 10 14 20 30 50 60 100 200 252".split(" ");

export function NumberPad({ onPick }: Pad): JSX.Element {
  return (
    <>
      <Choices label="Usual" texts={USUAL_NUMBERS} onPick={onPick} />
      <Keys keys={`${DIGITS}.-`} valid={/^-?\d*\.?\d+$/} onPick={onPick} />
    </>
  );
}

export function CountPad({ onPick }: Pad): JSX.Element {
  return (
    <>
      <Choices label="Usual" texts={USUAL_COUNTS} onPick={onPick} />
      <Keys keys={DIGITS} valid={/^\d+$/} onPick={onPick} />
    </>
  );
}

/** A window is "30 day", and other periods are "30 days". */
export function PeriodPad({ onPick, isWindow }: Pad & { isWindow: boolean }): JSX.Element {
  const [unit, setUnit] = useState("day");
  const units = ["day", "week", "month", "quarter", "year"];
  return (
    <>
      <Choices label="Unit" texts={units} current={unit} onPick={setUnit} />
      <CountPad onPick={(n) => onPick(`${n} ${unit}${isWindow || n === "1" ? "" : "s"}`)} />
    </>
  );
}

export function NamePad({ onPick }: Pad): JSX.Element {
  const keys = `${LETTERS}_.${LETTERS.toUpperCase()}${DIGITS}`;
  return <Keys keys={keys} valid={/^[\p{L}_][\p{L}\p{N}_.]*$/u} onPick={onPick} />;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const RELATIVE = [
  "today",
  "yesterday",
  "last week",
  "last month",
  "last quarter",
  "last year",
  "a month ago",
  "a year ago",
];

export function DatePad({ onPick, latest }: Pad & { latest: Date }): JSX.Element {
  const [year, setYear] = useState(latest.getUTCFullYear());
  const [month, setMonth] = useState(MONTHS[latest.getUTCMonth()]);
  const length = new Date(year, MONTHS.indexOf(month) + 1, 0).getDate();
  const days = Array.from({ length }, (_, i) => `${i + 1}`);
  const years = [-10, -3, -2, -1, 0, 1, 2, 3, 10].map((step) => `${year + step}`);
  return (
    <>
      <Choices
        label="Year"
        texts={years}
        current={`${year}`}
        onPick={(text) => setYear(Number(text))}
      />
      <Choices label="Month" texts={MONTHS} current={month} onPick={setMonth} />
      <Choices label="Day" texts={days} onPick={(day) => onPick(`${day} ${month} ${year}`)} />
      <Choices label="Or" texts={[`${month} ${year}`, `${year}`, ...RELATIVE]} onPick={onPick} />
    </>
  );
}

const MOST_NAMES = 60;

/** Too many names to show are narrowed down a character at a time. */
export function NameList({ names, onPick }: Pad & { names: string[] }): JSX.Element {
  const [start, setStart] = useState("");
  if (names.length === 0) return <p class="aside">This database has none yet.</p>;
  const matches = names.filter((name) => name.toUpperCase().startsWith(start));
  const longer = new Set(matches.map((name) => name.toUpperCase().slice(0, start.length + 1)));
  const starts = [
    ...(start ? ["Any"] : []),
    ...(matches.length > MOST_NAMES ? [...longer].sort() : []),
  ];
  const label = matches.length > MOST_NAMES ? `First ${MOST_NAMES}` : "Names";
  return (
    <>
      {starts.length > 0 && (
        <Choices
          label="Starts with"
          texts={starts}
          onPick={(text) => setStart(text === "Any" ? "" : text)}
        />
      )}
      <Choices label={label} texts={matches.slice(0, MOST_NAMES)} onPick={onPick} />
    </>
  );
}
