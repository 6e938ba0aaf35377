// Errors and notices, as the server words them.
import type { JSX } from "preact";
import type { Failure, Message } from "./api";

export function Note(props: { kind: "error" | "notice" | "success" } & Message): JSX.Element {
  return (
    <div class={`note ${props.kind}`} role={props.kind === "error" ? "alert" : "status"}>
      <p class="headline">{props.message}</p>
      {props.detail && <p>{props.detail}</p>}
      {props.hint && <p>{props.hint}</p>}
    </div>
  );
}

export function Messages(props: { notices?: Message[]; failure?: Failure }): JSX.Element {
  const { failure, notices = failure?.notices ?? [] } = props;
  return (
    <div class="notes">
      {failure && <Note kind="error" {...failure.reason} />}
      {notices.map((notice) => (
        <Note kind="notice" {...notice} />
      ))}
    </div>
  );
}
