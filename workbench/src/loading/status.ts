// Where a file stands, in a word or two.
import { type Entry, isKept, needsSymbol } from "./batch";

// In the order in which the summary has them, with the colour of each.
export const TONES = {
  Unknown: "bad",
  "Not kept": "bad",
  "Cannot be loaded": "bad",
  "Needs a symbol": "warm",
  Kept: "good",
  Loading: "busy",
  Waiting: "",
  Checking: "busy",
  Ready: "",
};

export type Status = keyof typeof TONES;

export function statusOf(entry: Entry): Status {
  if (entry.progress) return entry.progress;
  if (isKept(entry)) return "Kept";
  if (entry.outcome) return entry.outcome.fate === "unknown" ? "Unknown" : "Not kept";
  if (entry.stale) return "Checking";
  if (entry.preview?.fault) return "Cannot be loaded";
  return needsSymbol(entry) ? "Needs a symbol" : "Ready";
}
