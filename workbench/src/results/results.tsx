// An answer: its reading, its notices, and a tab for each view of it.
import type { JSX } from "preact";
import { request } from "../api";
import { Messages, Note } from "../messages";
import { counted, duration } from "../numbers";
import { useRemembered } from "../remembered";
import { useTask } from "../task";
import { Tabs } from "../widgets";
import type { Answer } from "./answer";
import { argumentsOf, Chart, type Focus } from "./chart";
import { Exhibits } from "./exhibits";
import { Fetched } from "./fetched";
import { Reading } from "./reading";
import { type Outline, TableView } from "./table";
import { type View, viewsOf } from "./views";

/** How one answer is being looked at. */
interface Look {
  answer?: string;
  tab?: string;
  /** By report. */
  sorts?: Partial<Record<string, number>>;
  focus?: Focus;
}

interface ViewProps {
  answer: Answer;
  view: View;
  look: Look;
  onLook: (change: Look) => void;
}

async function download({ answer, view, look }: ViewProps, signal: AbortSignal): Promise<void> {
  const { report, only } = view;
  const body = {
    answer: answer.answer,
    report,
    only,
    sort: String(look.sorts?.[report ?? ""] ?? 0),
  };
  const type = report ? "csv" : "svg";
  const { file } = await request(type, { ...body, ...argumentsOf(look.focus ?? {}) }, signal);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(file, { type: "application/octet-stream" }));
  link.download = report && report !== "rows" ? `mimsy-${report}.csv` : `mimsy.${type}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function Rows({ answer, view: { report = "" }, look, onLook }: ViewProps): JSX.Element {
  const empty =
    report === "rows" ? "No date meets the condition and has a value." : "There are none.";
  return (
    <Fetched<{ outline: Outline }> action="outline" body={{ answer: answer.answer, report }}>
      {({ outline }) => (
        <>
          {outline.count === 0 ? (
            <p class="empty">{empty}</p>
          ) : (
            <TableView
              outline={outline}
              answer={answer.answer}
              report={report}
              sort={look.sorts?.[report] ?? 0}
              onSort={(sort) => onLook({ sorts: { ...look.sorts, [report]: sort } })}
            />
          )}
          <p class="count aside" role="status">
            {counted(outline.count, "row")}
          </p>
        </>
      )}
    </Fetched>
  );
}

function Body(props: ViewProps): JSX.Element {
  const {
    answer: { answer, query },
    view,
    look,
    onLook,
  } = props;
  if (view.shows === "table") return <Rows {...props} />;
  if (view.shows === "sql") {
    return (
      <Fetched action="sql" body={{ query }}>
        {({ rows }) => <pre class="sql">{rows[0][0]}</pre>}
      </Fetched>
    );
  }
  return (
    <div class="beside">
      {view.hasExhibits && <Exhibits answer={answer} />}
      <Fetched action="chart" body={{ answer }}>
        {() => (
          <Chart
            answer={answer}
            only={view.only}
            focus={look.focus ?? {}}
            onFocus={(focus) => onLook({ focus })}
          />
        )}
      </Fetched>
    </div>
  );
}

function Views({ answer }: { answer: Answer }): JSX.Element {
  const [remembered, remember] = useRemembered<Look>("look", {});
  const look = remembered.answer === answer.answer ? remembered : { answer: answer.answer };
  const onLook = (change: Look): void => remember({ ...look, ...change });
  const views = viewsOf(answer);
  const view = views.find(({ name }) => name === look.tab) ?? views[0];
  const props = { answer, view, look, onLook };
  const saving = useTask<void>();
  return (
    <>
      <div class="bar">
        <Tabs
          names={views.map(({ name }) => name)}
          current={view.name}
          onChoose={(tab) => onLook({ tab })}
        />
        <span class="aside">Answered in {duration(answer.milliseconds)}</span>
        {saving.running ? (
          <button class="busy" onClick={saving.cancel}>
            Cancel the download
          </button>
        ) : (
          <button
            disabled={view.shows === "sql"}
            onClick={() => saving.start((signal) => download(props, signal))}
          >
            Download {view.shows === "chart" ? "SVG" : "CSV"}
          </button>
        )}
      </div>
      <Messages notices={answer.notices} failure={saving.failure} />
      {answer.file && (
        <Note kind="notice" message="The workbench shows the graph, and writes no file." />
      )}
      <Body key={view.name} {...props} />
    </>
  );
}

export function Results(props: {
  answer: Answer;
  stale?: boolean;
  onEdit: (text: string) => void;
}): JSX.Element {
  const { answer, stale } = props;
  const reading = answer.isEarlier ? (
    <Reading label="Last answer" text={answer.query} onEdit={props.onEdit} />
  ) : (
    answer.reading && (
      <Reading label="Read as" text={answer.reading} hasRemarks onEdit={props.onEdit} />
    )
  );
  if (answer.kind === "command") {
    return (
      <div class={stale ? "notes stale" : "notes"}>
        {reading && <div class="card">{reading}</div>}
        <Note kind="success" message={`Done in ${duration(answer.milliseconds)}.`} />
        <Messages notices={answer.notices} />
      </div>
    );
  }
  return (
    <section
      class={stale ? "card results stale" : "card results"}
      aria-label="Results"
      aria-busy={stale}
    >
      {reading}
      <Views key={answer.answer} answer={answer} />
    </section>
  );
}
