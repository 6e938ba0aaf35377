// A file's options: which bear on its feed, their fields, and their names in the server's messages.
import type { JSX } from "preact";
import type { Message } from "../api";
import type { Options } from "./requests";

const BARS = "prices wide crsp crsp-index";
const ACTIONS = "splits dividends";

interface Option {
  /** As the server's actions name it. */
  name: string;
  /** As mimsy load does, if that differs. */
  flags?: string;
  label: string;
  /** The feeds on which it bears, if not all. */
  feeds?: string;
  /** The label of each value. With none, the value is typed. */
  choices?: Record<string, string>;
  placeholder?: string;
  isFlag?: boolean;
  /** Whether it is about one file alone, and so is never given to the others. */
  isOwn?: boolean;
}

const selfNamed = (values: string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));

const FEEDS = `${BARS} ${ACTIONS} fundamentals rates master aliases members holdings trades`;
const KINDS = "stock fund index rate factor currency future series";

const OPTIONS: Option[] = [
  { name: "symbol", label: "Symbol", feeds: `${BARS} ${ACTIONS} fundamentals`, isOwn: true },
  { name: "feed", label: "Feed", choices: selfNamed(FEEDS.split(" ")), isOwn: true },
  { name: "sheet", label: "Sheet", isOwn: true },
  {
    name: "group_name",
    flags: "group portfolio",
    label: "Group or portfolio",
    feeds: "members holdings trades",
    isOwn: true,
  },
  { name: "kind", label: "Kind", feeds: `${BARS} rates`, choices: selfNamed(KINDS.split(" ")) },
  {
    name: "currency",
    label: "Currency",
    feeds: "prices wide crsp holdings trades",
    placeholder: "such as EUR",
  },
  { name: "base", label: "Base currency", feeds: "rates", placeholder: "EUR" },
  { name: "lag", label: "Lag", feeds: "fundamentals", placeholder: "such as 45 days" },
  { name: "expires", label: "Expiry", feeds: "fundamentals", placeholder: "1 year, or never" },
  {
    name: "basis",
    flags: "adjusted raw",
    label: "Splits",
    feeds: `prices wide crsp ${ACTIONS} fundamentals`,
    choices: { adjusted: "adjusted for them", raw: "raw, as traded" },
  },
  {
    name: "dividends",
    label: "Dividends",
    feeds: "prices wide",
    choices: { included: "included in the closes", apart: "apart from the closes" },
  },
  {
    name: "date",
    label: "Date of all rows",
    feeds: `prices wide ${ACTIONS} rates fundamentals members holdings`,
    placeholder: "YYYY-MM-DD",
    isOwn: true,
  },
  {
    name: "date_order",
    flags: "date-order",
    label: "Date order",
    feeds: `${BARS} ${ACTIONS} rates fundamentals members holdings trades`,
    choices: { mdy: "mdy: month first", dmy: "dmy: day first", ymd: "ymd: year first" },
  },
  {
    name: "decimal_mark",
    flags: "decimal",
    label: "Decimal mark",
    feeds: `${BARS} ${ACTIONS} rates fundamentals holdings trades`,
    choices: { point: "point: 1,234.5", comma: "comma: 1.234,5" },
  },
  {
    name: "time_zone",
    flags: "time-zone",
    label: "Time zone",
    feeds: `prices wide ${ACTIONS} rates fundamentals trades`,
    placeholder: "such as Europe/Paris",
  },
  { name: "encoding", label: "Encoding", placeholder: "UTF-8" },
  {
    name: "target",
    flags: "table",
    label: "Table",
    feeds: `${BARS} ${ACTIONS} rates`,
    placeholder: "prices",
  },
  { name: "skip_bad", flags: "skip-bad", label: "Skip bad rows", isFlag: true },
  { name: "purge", label: "Purge: delete these rows instead", isFlag: true, isOwn: true },
];

/** The values that other files of the same feed may be given. */
export function sharedOptions(options: Options): Options {
  const shared = OPTIONS.filter(({ isOwn }) => !isOwn);
  return Object.fromEntries(shared.map(({ name }) => [name, options[name] ?? ""]));
}

function fieldFor(flag: string, value?: string): string | undefined {
  if (flag === "map") return value ? `“Columns” (${value})` : "“Columns”";
  const option = OPTIONS.find(({ name, flags = name }) => flags.split(" ").includes(flag));
  if (!option) return undefined;
  const choice = option.name === "basis" ? flag : value;
  return `“${option.label}”${choice ? ` as ${choice}` : ""}`;
}

// Text in quotes is matched first, since it comes from the file and must stay as it is.
const MENTION = new RegExp(
  [
    '"[^"]*"',
    "(?:--map, as in )?--(map) [^=,]*=(\\w*)",
    `--(feed) (${FEEDS.replaceAll(" ", "|")})\\b`,
    "(?<!\\S)--([a-z-]+)(?: \\(in SQL, \\w+\\))?",
  ].join("|"),
  "g",
);

function withFields(text: string): string {
  return text.replace(MENTION, (whole, ...groups: (string | undefined)[]) => {
    const [flag, value] = groups.slice(0, 5).filter(Boolean);
    return (flag && fieldFor(flag, value)) ?? whole;
  });
}

/** The message without the file's name, and with the dialog's fields for the command's options. */
export function reworded(reason: Message, file: string): Message {
  const reword = (text = ""): string =>
    withFields(text.replaceAll(`${file}, line`, "line").replaceAll(`${file}: `, ""));
  return {
    message: reword(reason.message),
    detail: reword(reason.detail),
    hint: reword(reason.hint),
  };
}

function Field(props: {
  option: Option;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  const { option, value, onChange } = props;
  if (option.isFlag) {
    return (
      <label class="check">
        <input
          type="checkbox"
          checked={value !== ""}
          onChange={(event) => onChange(event.currentTarget.checked ? "true" : "")}
        />
        {option.label}
      </label>
    );
  }
  return (
    <label>
      <span>{option.label}</span>
      {option.choices ? (
        <select
          aria-label={option.label}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value)}
        >
          <option value="">automatic</option>
          {Object.entries(option.choices).map(([choice, label]) => (
            <option value={choice}>{label}</option>
          ))}
        </select>
      ) : (
        <input
          value={value}
          placeholder={option.placeholder}
          spellcheck={false}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </label>
  );
}

export function OptionFields(props: {
  /** With none, the file could not be read far enough to tell. */
  feed?: string;
  sheets: string[];
  /** Whether the symbol has a field elsewhere. */
  hasSymbolField: boolean;
  options: Options;
  onChange: (options: Options) => void;
}): JSX.Element {
  const { feed, sheets, options } = props;
  function isShown({ name, feeds }: Option): boolean {
    if (name === "symbol" && props.hasSymbolField) return false;
    // A field that has a value stays, whatever the feed, so that it can be emptied.
    if (options[name]) return true;
    if (name === "sheet") return sheets.length > 1;
    if (name === "encoding") return sheets.length === 0;
    return !feeds || (feed !== undefined && feeds.split(" ").includes(feed));
  }
  return (
    <div class="options">
      {OPTIONS.filter(isShown).map((option) => (
        <Field
          key={option.name}
          option={option.name === "sheet" ? { ...option, choices: selfNamed(sheets) } : option}
          value={options[option.name] ?? ""}
          onChange={(value) => props.onChange({ [option.name]: value })}
        />
      ))}
    </div>
  );
}
