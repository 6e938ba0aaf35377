// The dialog that renames or removes a symbol.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Message, request } from "../api";
import type { Stock } from "../catalog";
import { Messages, Note } from "../messages";
import { counted } from "../numbers";
import { useTask } from "../task";
import { Confirmation, Dialog } from "../widgets";

interface Outcome {
  message: string;
  notices: Message[];
}

export function SymbolDialog(props: {
  stock: Stock;
  onChange: () => void;
  onClose: () => void;
}): JSX.Element {
  const { symbol, days } = props.stock;
  const [typed, setTyped] = useState(symbol);
  const [alias, setAlias] = useState(false);
  const [removing, setRemoving] = useState(false);
  const task = useTask<Outcome>();
  const name = typed.trim();

  // The change is not cancelled with the dialog, since it might already have been committed.
  function send(action: string, message: string): void {
    setRemoving(false);
    task.start(async () => {
      const body = { symbol, name, alias: String(alias) };
      const { notices } = await request(action, body).finally(props.onChange);
      return { message, notices };
    });
  }
  function rename(event: Event): void {
    event.preventDefault();
    send("symbol.rename", `${symbol} is now ${name}.`);
  }

  if (task.value) {
    return (
      <Dialog title={symbol} narrow onClose={props.onClose}>
        <Note kind="success" message={task.value.message} />
        <Messages notices={task.value.notices} />
        <footer>
          <button class="primary" onClick={props.onClose}>
            Done
          </button>
        </footer>
      </Dialog>
    );
  }
  return (
    <Dialog title={`Rename or remove ${symbol}`} narrow onClose={props.onClose}>
      <form onSubmit={rename}>
        <label>
          New symbol
          <input
            required
            autofocus
            value={typed}
            onInput={(e) => setTyped(e.currentTarget.value)}
          />
          <small>
            Its prices, splits, dividends, groups and fundamentals go with it, and your portfolios
            follow.
          </small>
        </label>
        <div>
          <label class="check">
            <input type="checkbox" checked={alias} onChange={() => setAlias(!alias)} />
            Keep {symbol} as an alias
          </label>
          <small>
            Queries, definitions and other people's portfolios that name it then go on working.
          </small>
        </div>
        <Messages failure={task.failure} />
        <footer>
          <button
            type="button"
            class="danger"
            disabled={task.running}
            onClick={() => setRemoving(true)}
          >
            Remove…
          </button>
          <span class={task.running ? "aside busy" : "aside"} />
          <button class="primary" disabled={task.running || name === symbol}>
            Rename
          </button>
        </footer>
      </form>
      {removing && (
        <Confirmation
          title={`Remove ${symbol}?`}
          yes="Really remove"
          onYes={() => send("symbol.remove", `${symbol} has been removed.`)}
          onNo={() => setRemoving(false)}
        >
          <p>
            This deletes {days > 0 && `its ${counted(days, "day")} of prices, and `}its splits,
            dividends, aliases, fundamentals and place in any group, for everyone who reads them. It
            cannot be undone.
          </p>
        </Confirmation>
      )}
    </Dialog>
  );
}
