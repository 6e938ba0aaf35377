// The editor of the query's text.
import {
  acceptCompletion,
  closeCompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { JSX, Ref } from "preact";
import { useImperativeHandle, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Message } from "../api";
import type { Catalog } from "../catalog";
import { completion } from "./completion";
import { checking, diagnosticsFor } from "./mistakes";
import { lastToken } from "./tokens";
import { highlighting } from "./words";

export interface EditorHandle {
  text: () => string;
  focus: () => void;
  /** Closes the list of completions. */
  settle: () => void;
  replace: (text: string) => void;
  insert: (word: string) => void;
  /** What takes one step through the history of the text, if there is a step to take. */
  historyStep: (direction: "undo" | "redo") => (() => void) | undefined;
  /** Underlines an error, unless the text has changed since. */
  mark: (query: string, error: Message) => void;
}

const vocabulary = new Compartment();

// Takes the first option if none has been chosen.
function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function isAfterQuestion({ state }: EditorView): boolean {
  const text = state.doc.toString();
  return lastToken(text)?.[0] === "?" && state.selection.main.from >= text.trimEnd().length;
}

// Left to replace coloured text itself, Chromium keeps the colour in a style attribute, which the
// content security policy forbids.
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  // The editor hears of a new selection a little later, so the browser is asked.
  const selection = getSelection();
  if (inputType !== "insertText" || data === null || selection?.type !== "Range") return false;
  const range = selection.getRangeAt(0);
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const insert = view.state.toText(data);
  view.dispatch({
    changes: { from, to: view.posAtDOM(range.endContainer, range.endOffset), insert },
    selection: { anchor: from + insert.length },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

function createView(doc: string, onRun: () => void, onChange: (text: string) => void): EditorView {
  const run = (): boolean => {
    onRun();
    return true;
  };
  return new EditorView({
    doc,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": "Query text" }),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
      placeholder("Ask a question, such as: which stocks are above their 200 day moving average?"),
      history(),
      Prec.highest(
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Ctrl-Enter", run },
        ]),
      ),
      keymap.of([
        { key: "Tab", run: complete },
        { key: "Enter", run: (view) => isAfterQuestion(view) && run() },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      vocabulary.of([]),
      checking(),
    ],
  });
}

function handleOf(view: EditorView): EditorHandle {
  const text = (): string => view.state.doc.toString();
  return {
    text,
    focus: () => view.focus(),
    settle: () => void closeCompletion(view),
    replace(insert) {
      if (insert === text()) return;
      view.dispatch(setDiagnostics(view.state, []));
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        selection: { anchor: view.state.toText(insert).length },
        annotations: isolateHistory.of("full"),
      });
    },
    insert(word) {
      const { from } = view.state.selection.main;
      const space = /[^\s(]/.test(view.state.sliceDoc(Math.max(0, from - 1), from)) ? " " : "";
      view.dispatch(view.state.replaceSelection(space + word));
      view.focus();
    },
    historyStep(direction) {
      const [step, depth] = direction === "undo" ? [undo, undoDepth] : [redo, redoDepth];
      return depth(view.state) > 0 ? () => void step(view) : undefined;
    },
    mark(query, error) {
      if (query === text()) view.dispatch(setDiagnostics(view.state, diagnosticsFor(query, error)));
    },
  };
}

export function Editor(props: {
  handle: Ref<EditorHandle>;
  catalog: Catalog;
  initialText: string;
  onRun: () => void;
  onChange: (text: string) => void;
}): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const view = useMemo(
    () =>
      createView(
        props.initialText,
        () => latest.current.onRun(),
        (text) => latest.current.onChange(text),
      ),
    [],
  );
  useImperativeHandle(props.handle, () => handleOf(view), []);
  useLayoutEffect(() => {
    frame.current?.append(view.dom);
    view.focus();
    return () => view.destroy();
  }, []);
  useLayoutEffect(
    () =>
      view.dispatch({
        effects: vocabulary.reconfigure([highlighting(props.catalog), completion(props.catalog)]),
      }),
    [props.catalog],
  );
  return <div class="editor" ref={frame} />;
}
