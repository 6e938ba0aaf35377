// The sentence that an answer is to, such as the reading of a question, and any remarks on it.
import type { JSX } from "preact";

export function Reading(props: {
  label: string;
  text: string;
  hasRemarks?: boolean;
  onEdit: (text: string) => void;
}): JSX.Element {
  // A string in the sentence may itself hold a line that looks like a remark.
  const [sentence] = props.hasRemarks
    ? /^(?:"[^"]*"|'[^']*'|[^\n])*/.exec(props.text)!
    : [props.text];
  const remarks = props.text.slice(sentence.length).split("\n-- ").slice(1);
  return (
    <section class="reading" aria-label={props.hasRemarks ? "Reading" : props.label}>
      <span class="label">{props.label}</span>
      <div>
        <code>{sentence}</code>
        {remarks.map((remark) => (
          <p class="remark">{remark}</p>
        ))}
      </div>
      <button title="Ctrl+Z brings back what you typed" onClick={() => props.onEdit(sentence)}>
        Put in editor
      </button>
    </section>
  );
}
