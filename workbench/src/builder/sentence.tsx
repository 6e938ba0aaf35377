// Draws a statement's tree as a sentence whose every part can be clicked.
import type { JSX } from "preact";
import type { Part } from "./tree";

interface Props {
  part: Part;
  selected?: number;
  onSelect: (part: number) => void;
}

export function Sentence({ part, ...rest }: Props): JSX.Element {
  const { id, sort, words, isGap, children } = part;
  const isSelected = id === rest.selected;
  if (sort === "keyword") {
    return (
      <button class="fixed" onClick={() => rest.onSelect(part.parent)}>
        {words}
      </button>
    );
  }
  const select = (): void => rest.onSelect(id);
  if (children.length === 0) {
    return (
      <button
        class={isGap ? "gap" : "leaf"}
        data-sort={sort}
        aria-pressed={isSelected}
        onClick={select}
      >
        {isGap ? sort : words}
      </button>
    );
  }
  const isBoxed = sort === "series" || sort === "condition";
  return (
    <span class={`phrase ${isBoxed ? "boxed" : ""} ${isSelected ? "selected" : ""}`}>
      {children.map((child) => (
        <Sentence part={child} {...rest} />
      ))}
      {isBoxed && (
        <button class="handle" aria-label={`Change ${words}`} onClick={select}>
          ▾
        </button>
      )}
    </span>
  );
}
