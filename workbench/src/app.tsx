// The whole page, and what its panels share.
import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { failureOf } from "./api";
import { Builder } from "./builder/builder";
import { useCatalog } from "./connection";
import { Editor, type EditorHandle } from "./editor/editor";
import { Examples } from "./examples";
import { useDroppedFiles } from "./loading/dropping";
import { LoadDialog } from "./loading/loading";
import { Messages, Note } from "./messages";
import { counted } from "./numbers";
import { useRemembered } from "./remembered";
import { useAnswer } from "./results/answer";
import { Results } from "./results/results";
import { KeepDialog } from "./sidebar/keep_dialog";
import { LedgerView } from "./sidebar/ledger";
import { chartOf } from "./sidebar/portfolios";
import { useQueries } from "./sidebar/queries";
import { Sidebar } from "./sidebar/sidebar";

function Workbench(): JSX.Element {
  const { catalog, trouble, refresh } = useCatalog();
  const editor = useRef<EditorHandle>(null);
  const answer = useAnswer({
    onMistake: (query, reason) => editor.current?.mark(query, reason),
    onCommand: refresh,
  });
  const [text, setText] = useRemembered("query", "");
  const [building, setBuilding] = useRemembered("building", false);
  const [files, setFiles] = useState<File[]>();
  const dragging = useDroppedFiles(setFiles);
  const queries = useQueries(catalog);
  const [keeping, setKeeping] = useState(false);
  // On a narrow screen, the sidebar takes the place of the rest while this is true.
  const [browsing, setBrowsing] = useState(false);
  // The text that was last run or put in the editor. Any other has been typed since.
  const settled = useRef("");
  const [runs, setRuns] = useState(0);
  const main = useRef<HTMLElement>(null);
  const charted = [...catalog.portfolios.values()].find(
    ({ name }) => chartOf(name, catalog) === answer.value?.query,
  );

  function run(): void {
    const query = editor.current?.text() ?? "";
    if (!query.trim()) return editor.current?.focus();
    editor.current?.settle();
    answer.ask(query);
    setRuns((count) => count + 1);
    settled.current = query;
    queries.record(query, true);
  }

  function showEditor(): void {
    setBrowsing(false);
    main.current?.scrollTo({ top: 0 });
  }

  function replace(next: string): void {
    const typed = editor.current?.text() ?? "";
    if (typed.trim() && typed !== settled.current) queries.record(typed, false);
    editor.current?.replace(next);
    settled.current = next;
    showEditor();
  }

  function ask(query: string): void {
    replace(query);
    run();
  }

  function edit(text: string): void {
    replace(text);
    editor.current?.focus();
  }

  function insert(word: string): void {
    editor.current?.insert(word);
    showEditor();
  }

  useEffect(() => {
    document.title = catalog.database ? `Mimsy: ${catalog.database}` : "Mimsy";
  }, [catalog]);

  return (
    <div class={dragging ? "page dragging" : "page"} data-browsing={browsing}>
      <header class="masthead">
        <button
          class="browse"
          aria-label="Sidebar"
          aria-pressed={browsing}
          onClick={() => setBrowsing(!browsing)}
        >
          ☰
        </button>
        <img src="icon.svg" alt="" />
        <h1>Mimsy</h1>
        <span class={trouble ? "database lost" : "database"}>{catalog.database}</span>
        <button class="quiet" title="Read the symbols and names again" onClick={refresh}>
          Refresh
        </button>
        <button onClick={() => setFiles([])}>Load files…</button>
      </header>
      <Sidebar
        catalog={catalog}
        queries={queries}
        onInsert={insert}
        onEdit={edit}
        onAsk={ask}
        onChange={refresh}
      />
      <main ref={main}>
        {trouble && <Note kind="error" {...trouble} />}
        <section class="card query" aria-label="Query">
          <Editor
            handle={editor}
            catalog={catalog}
            initialText={text}
            onRun={run}
            onChange={setText}
          />
          <div class="toolbar">
            <button class="primary" onClick={run}>
              Run
            </button>
            <button aria-pressed={building} onClick={() => setBuilding(!building)}>
              Builder
            </button>
            <button
              title="Keep this query by name"
              disabled={!text.trim()}
              onClick={() => setKeeping(true)}
            >
              Keep…
            </button>
            {(answer.value || answer.failure) && !answer.running && (
              <button class="quiet" onClick={answer.clear}>
                Examples
              </button>
            )}
            {answer.running && <button onClick={answer.cancel}>Cancel</button>}
            <span class={answer.running ? "aside busy" : "aside"}>
              {answer.running
                ? `Running${answer.progress ? `: ${counted(answer.progress, "row")} so far` : ""}`
                : "Ctrl+Enter runs, and Ctrl+Space completes"}
            </span>
          </div>
          {building && (
            <Builder catalog={catalog} text={text} editor={editor} onClear={() => replace("")} />
          )}
        </section>
        {answer.failure && <Messages failure={answer.failure} onEdit={edit} />}
        {answer.value && <Results answer={answer.value} stale={answer.running} onEdit={edit} />}
        {charted && <LedgerView key={charted.name} portfolio={charted} runs={runs} />}
        {!answer.value && !answer.failure && catalog.database && (
          <Examples catalog={catalog} onAsk={ask} onLoad={() => setFiles([])} />
        )}
      </main>
      {keeping && <KeepDialog text={text} queries={queries} onClose={() => setKeeping(false)} />}
      {files && (
        <LoadDialog
          files={files}
          onFiles={setFiles}
          onLoaded={refresh}
          onClose={() => setFiles(undefined)}
        />
      )}
    </div>
  );
}

export function App(): JSX.Element {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  if (!error) return <Workbench />;
  return (
    <main>
      <Note kind="error" message="The page has failed." detail={failureOf(error).message} />
      <button onClick={retry}>Start again</button>
    </main>
  );
}
