// Lists the server's offers for the selected part, with a field and keys for a value of one's own.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Offer } from "./tree";

const DIGITS = "1234567890";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const NO_KEYS = ["property", "aggregate", "function", "date", "year", "portfolio property"];

/** The sorts that can be typed, and the keys that do so with the mouse alone. */
const KEYS = new Map([
  ...NO_KEYS.map((sort) => [sort, ""] as const),
  ...["count", "period", "window"].map((sort) => [sort, DIGITS] as const),
  ...["symbol", "property or symbol", "group", "label", "name"].map(
    (sort) => [sort, `${LETTERS}${DIGITS}_`] as const,
  ),
  ["number", `${DIGITS}.-`],
  ["atom", `${LETTERS}${DIGITS}_.(),'`],
]);

const PLACEHOLDERS = new Map([
  ["atom", "news(Symbol, Date, _)"],
  ["date", "2019-01-02"],
  ["symbol", "Find a symbol"],
  ["group", "Find a group"],
]);

interface Props {
  sort: string;
  offers: Offer[];
  isStale: boolean;
  entry: string;
  onEntry: (entry: string) => void;
  onPick: (offer: Offer) => void;
}

function Entry({ keys, ...props }: Props & { keys: string }): JSX.Element {
  const { entry, onEntry, isStale, sort } = props;
  // Enter takes the first offer for what has been typed, which may still be on its way.
  const [isSubmitted, setSubmitted] = useState(false);
  useEffect(() => {
    if (!isSubmitted || isStale) return;
    setSubmitted(false);
    if (entry.trim() && props.offers.length > 0) props.onPick(props.offers[0]);
  }, [isSubmitted, isStale]);
  return (
    <div class="choices" role="group" aria-label="Keys">
      <small>Type</small>
      <div>
        <input
          aria-label="Entry"
          placeholder={PLACEHOLDERS.get(sort) ?? sort}
          value={entry}
          onInput={(event) => onEntry(event.currentTarget.value)}
          onKeyDown={(event) => setSubmitted(event.key === "Enter")}
        />
        {[...keys].map((key) => (
          <button class="key" onClick={() => onEntry(entry + key)}>
            {key}
          </button>
        ))}
        {keys && (
          <button class="key" aria-label="Delete" onClick={() => onEntry(entry.slice(0, -1))}>
            ←
          </button>
        )}
      </div>
    </div>
  );
}

function Family({ name, offers, isStale, onPick }: Props & { name: string }): JSX.Element {
  return (
    <div class="choices" role="group" aria-label={name} aria-disabled={isStale}>
      <small>{name}</small>
      <div>
        {offers
          .filter(({ family }) => family === name)
          .map((offer) =>
            offer.refusal ? (
              <span class="refusal">{offer.refusal}</span>
            ) : (
              <button
                title={offer.result}
                aria-pressed={offer.isCurrent || undefined}
                onClick={() => onPick(offer)}
              >
                {offer.label}
              </button>
            ),
          )}
      </div>
    </div>
  );
}

export function Palette(props: Props): JSX.Element {
  const keys = KEYS.get(props.sort);
  const families = new Set(props.offers.map(({ family }) => family));
  return (
    <div class="palette" role="group" aria-label="Palette">
      {keys !== undefined && <Entry {...props} keys={keys} />}
      {[...families].map((name) => (
        <Family {...props} name={name} key={name} />
      ))}
    </div>
  );
}
