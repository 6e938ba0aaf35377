// The portfolio editor. Names and numbers reach the server as parameters, and never as Mimsy text.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { request } from "../api";
import type { Catalog, Portfolio } from "../catalog";
import { Messages, Note } from "../messages";
import { counted } from "../numbers";
import { useTask } from "../task";
import { Confirmation, Dialog } from "../widgets";
import { BLANK_HOLDING, firstMistake, Holdings } from "./holdings";

export const NEW_PORTFOLIO: Portfolio = {
  name: "",
  currency: "",
  lines: 0,
  version: "",
  holdings: [BLANK_HOLDING],
};

interface Command {
  query: string;
  params: string;
}

// The form lets only three letters through as a currency.
function creation({ name, currency, holdings }: Portfolio, replacing: boolean): Command {
  const params: Record<string, string | number> = { name: name.trim() };
  const lots = holdings.map(({ symbol, shares, price, date }, i) => {
    const day = date.trim();
    params[`symbol${i}`] = symbol.trim();
    params[`shares${i}`] = Number(shares);
    params[`price${i}`] = Number(price);
    if (day) params[`date${i}`] = day;
    return `:symbol${i} :shares${i} :price${i}${day && ` on :date${i}`}`;
  });
  const query = `create portfolio :name (${lots.join(", ")})${currency && ` in ${currency}`}`;
  return { query: replacing ? `${query} replacing` : query, params: JSON.stringify(params) };
}

function Heading(props: {
  form: Portfolio;
  onChange: (change: Partial<Portfolio>) => void;
}): JSX.Element {
  const { form, onChange } = props;
  return (
    <div class="portfolio-heading">
      <label>
        Name
        <input
          required
          autofocus
          value={form.name}
          onInput={(event) => onChange({ name: event.currentTarget.value })}
        />
      </label>
      <label>
        Currency (optional)
        <input
          pattern="[A-Za-z]{3}"
          title="Three letters, such as USD"
          disabled={form.lines > 0}
          value={form.currency}
          onInput={(event) => onChange({ currency: event.currentTarget.value })}
        />
      </label>
    </div>
  );
}

export function PortfolioDialog(props: {
  /** As it was when the dialog opened. */
  portfolio: Portfolio;
  catalog: Catalog;
  onChange: () => void;
  onReopen: (portfolio: Portfolio) => void;
  onClose: () => void;
}): JSX.Element {
  const { portfolio: old } = props;
  const [form, setForm] = useState(old);
  const [checked, setChecked] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const saving = useTask<void>();
  const edit = (change: Partial<Portfolio>): void => setForm((last) => ({ ...last, ...change }));
  const isRenamed = form.name !== old.name;
  const isRefilled = JSON.stringify({ ...form, name: old.name }) !== JSON.stringify(old);
  const mistake = firstMistake(form.holdings);
  const latest = props.catalog.portfolios.get(old.name) ?? old;

  // The change is not cancelled with the dialog, since it might already have been committed.
  function send(action: string, body: object): void {
    saving.start(async () => {
      await request(action, body).finally(props.onChange);
      props.onClose();
    });
  }
  function change(body: object): void {
    send("portfolio.change", { name: old.name, version: old.version, ...body });
  }
  function save(asNew: boolean): void {
    const newName = form.name.trim();
    if (!asNew && !isRefilled) return change({ newName });
    setChecked(true);
    if (mistake) return saving.clear();
    if (asNew) send("portfolio.create", creation(form, false));
    else change({ newName, ...creation(form, true) });
  }
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    save(!old.name || event.submitter?.getAttribute("name") === "copy");
  }
  function drop(): void {
    setDeleting(false);
    change({ query: "drop portfolio :name", params: JSON.stringify({ name: old.name }) });
  }

  return (
    <Dialog
      title={old.name ? "Edit a portfolio" : "New portfolio"}
      changed={isRenamed || isRefilled}
      onClose={props.onClose}
    >
      <form onSubmit={submit}>
        <Heading form={form} onChange={edit} />
        {old.lines > 0 ? (
          <p class="aside">
            It has a ledger of {counted(old.lines, "line")}. To add to that, drop a file of trades
            on the page, or run a command such as <code>buy</code> or <code>deposit</code>.
          </p>
        ) : (
          <>
            <Holdings
              holdings={form.holdings}
              catalog={props.catalog}
              checked={checked}
              onChange={(holdings) => edit({ holdings })}
            />
            <div class="bar">
              <button
                type="button"
                onClick={() => edit({ holdings: [...form.holdings, BLANK_HOLDING] })}
              >
                Add a holding
              </button>
              <span class="aside">Negative shares are short.</span>
            </div>
          </>
        )}
        {checked && mistake && <Note kind="error" {...mistake} />}
        <Messages failure={saving.failure} />
        {saving.failure && latest.version !== old.version && (
          <div class="bar">
            <span>To keep yours too, give it another name and save a copy.</span>
            <button type="button" onClick={() => props.onReopen(latest)}>
              Discard mine and open the latest
            </button>
          </div>
        )}
        <footer>
          {old.name && (
            <button type="button" class="danger" onClick={() => setDeleting(true)}>
              Delete
            </button>
          )}
          <span class="aside" />
          <button class="primary" disabled={saving.running}>
            Save
          </button>
          {old.name && isRenamed && old.lines === 0 && (
            <button name="copy" disabled={saving.running}>
              Save a copy
            </button>
          )}
        </footer>
      </form>
      {deleting && (
        <Confirmation
          title={`Delete ${old.name}?`}
          yes="Really delete"
          onYes={drop}
          onNo={() => setDeleting(false)}
        >
          <p>Its holdings and any ledger go with it. This cannot be undone.</p>
        </Confirmation>
      )}
    </Dialog>
  );
}
