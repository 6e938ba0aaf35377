// The whole page, and what its panels share.
import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { failureOf } from "./api";
import { Builder } from "./builder/builder";
import { useCatalog } from "./connection";
import { Editor, type EditorHandle } from "./editor/editor";
import { Examples } from "./examples";
import { LoadDialog, useDroppedFiles } from "./loading";
import { Messages, Note } from "./messages";
import { useRemembered } from "./remembered";
import { useAnswer } from "./results/answer";
import { Results } from "./results/results";
import { Sidebar } from "./sidebar";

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

  function run(): void {
    const query = editor.current?.text() ?? "";
    if (!query.trim()) return editor.current?.focus();
    editor.current?.settle();
    answer.ask(query);
  }

  function ask(query: string): void {
    editor.current?.replace(query);
    run();
  }

  function edit(text: string): void {
    editor.current?.replace(text);
    editor.current?.focus();
  }

  useEffect(() => {
    document.title = catalog.database ? `Mimsy: ${catalog.database}` : "Mimsy";
  }, [catalog]);

  return (
    <div class={dragging ? "page dragging" : "page"}>
      <header class="masthead">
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
        onInsert={(text) => editor.current?.insert(text)}
        onAsk={ask}
        onChange={refresh}
      />
      <main>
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
            {(answer.value || answer.failure) && !answer.running && (
              <button class="quiet" onClick={answer.clear}>
                Examples
              </button>
            )}
            {answer.running && <button onClick={answer.cancel}>Cancel</button>}
            <span class={answer.running ? "aside busy" : "aside"}>
              {answer.running ? "Running" : "Ctrl+Enter runs, and Ctrl+Space completes"}
            </span>
          </div>
          <Builder
            shown={building}
            catalog={catalog}
            text={text}
            onWrite={(text) => editor.current?.replace(text)}
          />
        </section>
        {answer.failure && <Messages failure={answer.failure} onEdit={edit} />}
        {answer.value && (
          <Results
            answer={answer.value}
            stocks={catalog.stocks}
            stale={answer.running}
            onEdit={edit}
          />
        )}
        {!answer.value && !answer.failure && catalog.database && (
          <Examples catalog={catalog} onAsk={ask} onLoad={() => setFiles([])} />
        )}
      </main>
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
