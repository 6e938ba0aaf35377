// The sidebar's tab of kept queries, definitions, saved results, watches and groups.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Messages } from "../messages";
import { useRemembered } from "../remembered";
import { useTask } from "../task";
import { Confirmation, Dialog } from "../widgets";
import { Grid, useRows } from "./grid";
import { Entry, EntryButton, SearchedList, type SidebarProps } from "./list";
import { type SavedItem, savedItems, SECTIONS } from "./saved_items";
import { useSearch } from "./search";

const MOST_ROWS = 1000;

function RowsDialog({ name, onClose }: { name: string; onClose: () => void }): JSX.Element {
  const { value, failure } = useRows("object.rows", name);
  return (
    <Dialog title={name} onClose={onClose}>
      {value ? (
        <Grid table={value} label={name} />
      ) : failure ? (
        <Messages failure={failure} />
      ) : (
        <p class="busy">Reading</p>
      )}
      {value?.rows.length === MOST_ROWS && (
        <small>These are its first 1,000 rows. To have them all, read it with SQL.</small>
      )}
    </Dialog>
  );
}

function Removal({ item, onClose }: { item: SavedItem; onClose: () => void }): JSX.Element {
  const task = useTask<void>();
  const remove = (): void => task.start(async () => item.remove?.().then(onClose));
  return (
    <Confirmation
      title={`Delete the ${item.noun} ${item.name}?`}
      yes="Really delete"
      busy={task.running}
      onYes={remove}
      onNo={onClose}
    >
      <p>This cannot be undone.</p>
      <Messages failure={task.failure} />
    </Confirmation>
  );
}

export function Saved(props: SidebarProps): JSX.Element {
  const [search, setSearch] = useRemembered("saved search", "");
  const [removing, setRemoving] = useState<SavedItem>();
  const [showing, setShowing] = useState<string>();
  // The items outlast a drawing of the page, but must call its present handlers.
  const latest = useRef(props);
  latest.current = props;
  const items = useMemo(
    () =>
      savedItems({
        ...props,
        onAsk: (query) => latest.current.onAsk(query),
        onShowRows: setShowing,
      }),
    [props.catalog, props.queries.kept],
  );
  const found = useSearch(items, search, ({ name, noun, detail }) => [name, `${noun} ${detail}`]);
  const rows = SECTIONS.flatMap((section) => {
    const own = found.filter((item) => item.section === section);
    return own.length > 0 ? [section, ...own] : [];
  });

  function row(item: SavedItem | string): JSX.Element {
    if (typeof item === "string") return <h2 key={item}>{item}</h2>;
    const { name, noun, button } = item;
    return (
      <Entry
        key={`${noun} ${name}`}
        headline={
          <>
            <strong>{name}</strong> <small>{noun}</small>
          </>
        }
        detail={item.detail}
        title={item.title}
        onClick={item.onClick}
      >
        {button && <EntryButton object={name} {...button} />}
        {item.remove && (
          <EntryButton
            verb="Delete"
            object={`${noun} ${name}`}
            sign="✕"
            onClick={() => setRemoving(item)}
          />
        )}
      </Entry>
    );
  }

  return (
    <SearchedList
      label="Find what is saved"
      placeholder="Search what is saved"
      search={search}
      onSearch={setSearch}
      found={rows}
      row={row}
      empty="Queries that you keep are listed here, with definitions, saved results, watches and groups."
    >
      <Messages failure={props.queries.failure} />
      {removing && <Removal item={removing} onClose={() => setRemoving(undefined)} />}
      {showing && <RowsDialog name={showing} onClose={() => setShowing(undefined)} />}
    </SearchedList>
  );
}
