// Errors and notices, as the server words them.
import type { JSX } from "preact";
import type { Failure, Message } from "./api";
import { tokenAt } from "./editor/tokens";

type OnEdit = (text: string) => void;

// An error's place may be in text that the editor does not have, such as the question's reading.
function Detail({ detail = "", source, position = 0 }: Message): JSX.Element | null {
  const place = source && tokenAt(source, position);
  if (!place) return detail ? <p>{detail}</p> : null;
  const lead = detail.endsWith(source) ? detail.slice(0, -source.length) : `${detail} In: `;
  return (
    <p>
      {lead.trimStart()}
      <code>
        {source.slice(0, place.from)}
        <mark>{source.slice(place.from, place.to)}</mark>
        {source.slice(place.to)}
      </code>
    </p>
  );
}

// The hint for a question that can be read in two ways has each reading on an indented line.
function Hint({ hint, onEdit }: { hint: string; onEdit?: OnEdit }): JSX.Element {
  const [, ...readings] = /^Write\n {2}(.+)(?:\nor\n {2}(.+))?$/.exec(hint) ?? [];
  if (!onEdit || readings.length === 0) return <p>{hint}</p>;
  return (
    <>
      {readings.filter(Boolean).map((reading, i) => (
        <p class="offer">
          <span>{i === 0 ? "Write" : "or"}</span>
          <code>{reading}</code>
          <button onClick={() => onEdit(reading)}>Put in editor</button>
        </p>
      ))}
    </>
  );
}

export function Note(
  props: { kind: "error" | "notice" | "success"; onEdit?: OnEdit } & Message,
): JSX.Element {
  return (
    <div class={`note ${props.kind}`} role={props.kind === "error" ? "alert" : "status"}>
      <p class="headline">{props.message}</p>
      <Detail {...props} />
      {props.hint && <Hint hint={props.hint} onEdit={props.onEdit} />}
    </div>
  );
}

export function Messages(props: {
  notices?: Message[];
  failure?: Failure;
  onEdit?: OnEdit;
}): JSX.Element {
  const { failure, notices = failure?.notices ?? [] } = props;
  return (
    <div class="notes">
      {failure && <Note kind="error" {...failure.reason} onEdit={props.onEdit} />}
      {notices.map((notice) => (
        <Note kind="notice" {...notice} />
      ))}
    </div>
  );
}
