// The phrases that the builder offers. The server remains the judge of what they mean.
//
// In a template, {sort} is a part to fill, and {sort?} one that may be left out. {sort:4} puts the
// part in parentheses unless its phrase binds at level 4 or tighter.

export interface Slot {
  sort: string;
  optional: boolean;
  level: number;
}

export interface Form {
  label: string;
  /** The heading that it is offered under. */
  family: string;
  level: number;
  /** The words before each slot, and then those after the last. */
  words: string[];
  slots: Slot[];
}

/** How a part is filled. The title asks for it, and names an optional part's button. */
export type Sort = { title: string } & (
  | { forms: Form[] }
  | { words: string[] }
  | { kind: string; also?: string[]; except?: string[] }
  | { pad: "number" | "count" | "period" | "window" | "date" | "name" | "word" }
);

export const TIGHTEST = 7;
export const SIGN_LEVEL = 3;
const SLOT = /\{([^}?:]+)(\??)(?::(\d))?\}/g;

function form(label: string, template: string, level = TIGHTEST): Form {
  return {
    label,
    family: "Kinds",
    level,
    words: template.split(/\{[^}]+\}/),
    slots: [...template.matchAll(SLOT)].map(([, sort, optional, least]) => ({
      sort,
      optional: optional === "?",
      level: Number(least ?? 0),
    })),
  };
}

function family(name: string, forms: Form[]): Form[] {
  return forms.map((member) => ({ ...member, family: name }));
}

function phrase(title: string, template: string): Sort {
  return { title, forms: [form(title, template)] };
}

function choice(title: string, words: string): Sort {
  return { title, words: words.split(", ") };
}

const VALUES = [
  ...family("Data", [
    form("Series", "{property} of {symbol}"),
    form("Each stock's property", "{property}"),
    form("Number", "{number}"),
    form("Portfolio", "portfolio {portfolio property} of {portfolio}"),
    form("Bars", "{bar} {property} of {symbol}"),
    form("Raw series", "raw {property} of {symbol}"),
    form("Atom's variable", "{word}"),
  ]),
  ...family("Arithmetic", [
    form("A + B", "{value:1} + {value:2}", 1),
    form("A − B", "{value:1} - {value:2}", 1),
    form("A × B", "{value:2} * {value:3}", 2),
    form("A ÷ B", "{value:2} / {value:3}", 2),
    form("A ^ B", "{value:5} ^ {value:3}", 4),
    form("−A", "-{value:4}", SIGN_LEVEL),
    form("Function", "{function}({value})"),
    form("If", "if {condition} then {value:1} {else?}", 0),
    form("Definition with arguments", "{property}({value}{argument?})"),
  ]),
  ...family("Over time", [
    form("Aggregate", "the {window} {aggregate} of {value:6}", 6),
    form("Ago", "{value:5} {period} ago", 5),
    form("Later", "{value:5} {period} later", 5),
    form("Running aggregate", "the {aggregate} of ({value})", 6),
    form("Correlation or beta", "the {window} {pairing} of {value:7} with {value:7}", 5),
    form("True range", "the {window} atr of {symbol}", 6),
    form("Count of days", "the {window} count of ({condition})", 6),
    form("Last known", "the last known {value:7} {within?}", 0),
  ]),
  ...family("Research", [
    form("Rank", "the {rank} of {value:6} {among?}", 0),
    form("Across stocks", "the {aggregate} of {value:7} across stocks {universe?} {where?}", 0),
    form("Aggregate ahead", "the next {window} {aggregate} of {value:6}", 5),
    form("Since the event", "the {move} of {value:7} since the event", 5),
    form("Days since or until", "days {since} ({condition})"),
  ]),
];

const CONDITIONS = [
  ...family("Tests", [
    form("Comparison", "{value:1} {comparison} {value:1} {interval?}", 4),
    form("Change", "{value:1} {change} {amount?} {interval?}", 4),
    form("Cross", "{value:1} {cross} {value:1} {interval?}", 4),
    form("Date", "date {dates}", 4),
  ]),
  ...family("Logic", [
    form("A and B", "{condition:2} and {condition:3}", 2),
    form("A or B", "{condition:1} or {condition:2}", 1),
    form("Not", "not {condition:3}", 3),
    form("Parentheses", "({condition})"),
  ]),
  ...family("Others", [
    form("Missing", "{value:1} {missing}", 4),
    form("Held", "held from ({condition}) until ({condition})", 4),
    form("First day after", "the first day {after} ({condition})", 4),
    form("Defined condition", "{property} of {symbol}", 4),
    form("Atom", "{atom}", 4),
  ]),
];

const MONTHS =
  "january, february, march, april, may, june, july, august, september, october, november, december";
const SIZES = "more than, at least, less than, at most, exactly";

export const GRAMMAR: Record<string, Sort> = {
  query: phrase("query", "{each?} {verb} {attribute}{more?} {key?} {when?} {once?} {top?} {save?}"),
  each: phrase("for each stock", "for each stock {universe?}"),
  universe: {
    title: "in",
    forms: [
      form("A group", "in {group}"),
      form("A portfolio", "in portfolio {portfolio}"),
      form("Some symbols", "in ({symbol}{symbols?})"),
    ],
  },
  symbols: phrase("symbol", ", {symbol}{symbols?}"),
  verb: choice("verb", "select, graph, summarize"),
  attribute: phrase("attribute", "{value} {as?} {repeat?}"),
  more: {
    title: "attribute",
    forms: [form("A value", ", {attribute}{more?}"), form("An atom", ", {atom}{more?}")],
  },
  as: phrase("as", "as {name}"),
  repeat: {
    title: "repeat",
    forms: [
      form("For a period", "repeated for the {end}"),
      form("From … to …", "repeated from {end} to {end}"),
    ],
  },
  key: {
    title: "by",
    forms: [form("The calendar or stock", "by {grouping}"), form("A value", "by ({value})")],
  },
  grouping: choice("key", "year, month, weekday, stock"),
  when: phrase("when", "when {condition}"),
  once: phrase("at most once", "at most once in {period}"),
  top: phrase("top", "{extreme} {count} by {value}"),
  extreme: choice("end of the ranking", "top, bottom"),
  save: {
    title: "save",
    forms: [
      form("The result", "save as {name} {replacing?}"),
      form("A live view", "save as view {name} {replacing?}"),
    ],
  },
  replacing: phrase("replacing", "replacing"),

  value: { title: "value", forms: VALUES },
  property: { title: "property", kind: "property" },
  symbol: { title: "symbol", kind: "symbol", also: ["stock"] },
  // These three have phrases of their own.
  aggregate: { title: "aggregate", kind: "aggregate", except: ["atr", "beta", "correlation"] },
  function: { title: "function", kind: "function" },
  group: { title: "group", kind: "group" },
  portfolio: { title: "portfolio", kind: "portfolio" },
  "portfolio property": { title: "property", kind: "portfolio property" },
  pairing: choice("aggregate", "correlation, beta"),
  since: choice("direction", "since, until"),
  bar: choice("bar", "weekly, monthly, quarterly, yearly"),
  rank: choice("ranking", "rank, percentile, decile"),
  move: choice("move", "pcmove, move"),
  within: phrase("within", "within {period}"),
  else: phrase("else", "else {value:1}"),
  among: phrase("among", "among ({condition})"),
  where: phrase("where", "where ({condition})"),
  argument: phrase("argument", ", {value}{argument?}"),

  condition: { title: "condition", forms: CONDITIONS },
  comparison: choice("comparison", ">, >=, <, <=, =, !="),
  change: choice("direction", "is up, is down, is not up, is not down"),
  amount: {
    title: "amount",
    forms: [
      form("A percentage", "{size} {number}%"),
      form("Points", "{size} {number}"),
      form("Another series' move", "{size} {value:1}"),
      form("A series as the amount", "by {size} {value:1}"),
    ],
  },
  size: choice("comparison", SIZES),
  cross: choice(
    "cross",
    "crosses, crosses above, crosses below, does not cross, does not cross above, does not cross below",
  ),
  interval: {
    title: "interval",
    forms: [
      form("Over a period", "over {period}"),
      form("From … to …", "from the {end} to the {end}"),
    ],
  },
  end: {
    title: "end of the range",
    forms: [
      form("Previous", "previous {period}"),
      form("Current day", "current day"),
      form("Next", "next {period}"),
    ],
  },
  missing: choice("test", "is missing, is not missing"),
  after: choice("day", "after, on or after"),
  dates: {
    title: "dates",
    forms: [
      form("Is", "is {date}"),
      form("Is not", "is not {date}"),
      form("Before", "is before {date}"),
      form("After", "is after {date}"),
      form("After … and before …", "is after {date} and before {date}"),
      form("From … to …", "is from {date} to {date}"),
      form("On a weekday", "is on {weekday}"),
      form("In a month", "is in {month}"),
      form("In a year", "is in {count}"),
      form("Latest", "is latest"),
      form("In the last …", "is in the last {period}"),
      form("First or last day of …", "is the {edge} day of the {unit}"),
    ],
  },
  weekday: choice("weekday", "monday, tuesday, wednesday, thursday, friday, saturday, sunday"),
  month: choice("month", MONTHS),
  edge: choice("day", "first, last"),
  unit: choice("period", "week, month, quarter, year"),
  atom: phrase("atom", '"{word}({column}{columns?})"'),
  columns: phrase("column", ", {column}{columns?}"),
  column: {
    title: "column",
    forms: [
      form("The date", "Date"),
      form("The stock", "Symbol"),
      form("Anything", "_"),
      form("A variable", "{word}"),
      form("A number", "{number}"),
      form("Text", "'{word}'"),
    ],
  },

  number: { title: "number", pad: "number" },
  count: { title: "number", pad: "count" },
  period: { title: "period", pad: "period" },
  window: { title: "period", pad: "window" },
  date: { title: "date", pad: "date" },
  name: { title: "name", pad: "name" },
  word: { title: "name", pad: "word" },
};
