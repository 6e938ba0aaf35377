// The dialog that keeps the editor's text by name.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Messages, Note } from "../messages";
import { useTask } from "../task";
import { Dialog, once } from "../widgets";
import type { Queries } from "./queries";

export function KeepDialog(props: {
  text: string;
  queries: Queries;
  onClose: () => void;
}): JSX.Element {
  const { text, queries } = props;
  const [typed, setTyped] = useState("");
  const task = useTask<void>();
  const name = typed.trim();
  const old = queries.kept.find((query) => query.name === name);
  useEffect(queries.refresh, []);

  function keep(replacing: boolean): void {
    task.start(async () => {
      await queries.keep(name, text, replacing).finally(queries.refresh);
      props.onClose();
    });
  }
  function submit(event: Event): void {
    event.preventDefault();
    if (!old) keep(false);
  }

  return (
    <Dialog title="Keep this query" narrow onClose={props.onClose}>
      <form onSubmit={submit}>
        <label>
          Name
          <input
            required
            autofocus
            list="kept"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <small>
            It is listed under Saved, and is a file that <code>mimsy -f</code> can run.
          </small>
        </label>
        <datalist id="kept">
          {queries.kept.map((query) => (
            <option value={query.name} />
          ))}
        </datalist>
        {old && !task.running && (
          <Note
            kind="notice"
            message="This query has that name, and would go to the history:"
            detail={old.text}
          />
        )}
        <Messages failure={task.failure} />
        <footer>
          {old ? (
            <button
              type="button"
              class="primary"
              disabled={task.running}
              onClick={once(() => keep(true))}
            >
              Replace
            </button>
          ) : (
            <button class="primary" disabled={task.running}>
              Keep
            </button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}
