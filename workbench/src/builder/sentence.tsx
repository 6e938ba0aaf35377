// Draws the query under construction as a sentence whose every part can be clicked.
import type { JSX } from "preact";
import { GRAMMAR, type Slot } from "./grammar";
import { isPhrase, needsParentheses, type Part, type Path, type Phrase } from "./tree";

interface Place {
  path: Path;
  selected?: Path;
  onSelect: (path: Path) => void;
}

function Piece({ part, slot, ...place }: Place & { part: Part; slot: Slot }): JSX.Element {
  const { title } = GRAMMAR[slot.sort];
  const isSelected = place.selected?.join() === place.path.join();
  const select = (): void => place.onSelect(place.path);
  if (!isPhrase(part)) {
    const kind = part !== null ? "word" : slot.optional ? "extra" : "gap";
    return (
      <button class={`${kind} ${slot.sort}`} aria-pressed={isSelected} onClick={select}>
        {part ?? (slot.optional ? `+ ${title}` : title)}
      </button>
    );
  }
  const isBoxed = slot.sort === "value" || slot.sort === "condition";
  const hasWords = part.form.words.some((words) => words.trim());
  const parenthesized = needsParentheses(part, slot);
  return (
    <span class={`phrase ${slot.sort} ${isBoxed ? "boxed" : ""} ${isSelected ? "selected" : ""}`}>
      {parenthesized && "("}
      <Sentence phrase={part} {...place} />
      {parenthesized && ")"}
      {(isBoxed || (slot.optional && !hasWords)) && (
        <button class="handle" aria-label={`Change ${title}: ${part.form.label}`} onClick={select}>
          ▾
        </button>
      )}
    </span>
  );
}

export function Sentence({ phrase, ...place }: Place & { phrase: Phrase }): JSX.Element {
  return (
    <>
      {phrase.form.words.map((words, i) => (
        <>
          {words.trim() && (
            <button class="fixed" onClick={() => place.onSelect(place.path)}>
              {words.trim()}
            </button>
          )}
          {i < phrase.parts.length && (
            <Piece
              {...place}
              part={phrase.parts[i]}
              slot={phrase.form.slots[i]}
              path={[...place.path, i]}
            />
          )}
        </>
      ))}
    </>
  );
}
