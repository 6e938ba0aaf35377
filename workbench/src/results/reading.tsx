// How the server read a question: the exact sentence, and its remarks.
import type { JSX } from "preact";

export function Reading(props: { text: string; onEdit: (text: string) => void }): JSX.Element {
  // A string in the sentence may itself hold a line that looks like a remark.
  const [sentence] = /^(?:"[^"]*"|'[^']*'|[^\n])*/.exec(props.text)!;
  const remarks = props.text.slice(sentence.length).split("\n-- ").slice(1);
  return (
    <section class="reading" aria-label="Reading">
      <span class="label">Read as</span>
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
