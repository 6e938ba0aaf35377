// The sidebar's tab of queries that were run, or typed and then replaced.
import type { JSX } from "preact";
import { Messages } from "../messages";
import { useRemembered } from "../remembered";
import { Entry, EntryButton, SearchedList, type SidebarProps } from "./list";
import type { PastQuery } from "./queries";
import { useSearch } from "./search";

function when({ time, wasRun }: PastQuery): string {
  const date = new Date(time * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  const moment = date.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "short",
  });
  return wasRun ? moment : `Not run · ${moment}`;
}

// A click does not run an entry, since that may be a command.
export function History({ queries, onEdit, onAsk }: SidebarProps): JSX.Element {
  const [search, setSearch] = useRemembered("history search", "");
  const found = useSearch(queries.history, search, ({ text }) => ["", text]);
  return (
    <SearchedList
      label="Search the history"
      placeholder="Search the history"
      search={search}
      onSearch={setSearch}
      found={found}
      rowHeight={82}
      empty="What you run is listed here, and so is any text that a click has replaced."
      row={(query) => (
        <Entry
          key={query.text}
          headline={<code>{query.text}</code>}
          detail={when(query)}
          title={query.text}
          onClick={() => onEdit(query.text)}
        >
          <EntryButton verb="Run" object={query.text} onClick={() => onAsk(query.text)} />
          <EntryButton
            verb="Forget"
            object={query.text}
            sign="✕"
            onClick={() => queries.forget(query.text)}
          />
        </Entry>
      )}
    >
      <Messages failure={queries.failure} />
    </SearchedList>
  );
}
