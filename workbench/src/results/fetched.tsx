// Asks for a part of an answer, and shows that it is waiting or has failed.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Reply, request } from "../api";
import { Messages } from "../messages";
import { counted } from "../numbers";
import { useTask } from "../task";

/** Its caller gives it a new key for a new request. Leaving it cancels the request. */
export function Fetched<More = object>(props: {
  action: string;
  body: object;
  children: (reply: Reply & More) => JSX.Element;
}): JSX.Element {
  const task = useTask<Reply & More>();
  const [rows, setRows] = useState(0);
  const ask = (): void =>
    task.start((signal) => request<More>(props.action, props.body, signal, setRows));
  useEffect(ask, []);
  if (task.failure) {
    return (
      <div class="unfetched">
        <Messages failure={task.failure} />
        <button onClick={ask}>Try again</button>
      </div>
    );
  }
  if (task.value) return props.children(task.value);
  return (
    <div class="toolbar waiting">
      <button onClick={task.cancel}>Cancel</button>
      <span class="aside busy">{rows ? `${counted(rows, "row")} so far` : "Working"}</span>
    </div>
  );
}
