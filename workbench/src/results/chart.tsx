// Shows the picture that mimsy serve has drawn, and tells it where to zoom and what to read.
import { h, type JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Messages } from "../messages";
import { useLatest } from "./latest";

interface Element {
  tag: string;
  attributes: Record<string, string>;
  text: string;
  children: Element[];
}

/** A place runs from 0 to 1 along the x axis. `from` and `to` are places of the whole chart's. */
interface Axis {
  left: number;
  width: number;
  from: number;
  to: number;
}

interface Readout {
  place: number;
  heading: string;
  lines: { label: string; colour: string; value: string }[];
}

export interface Focus {
  from?: number;
  to?: number;
  /** The numbers of the traces that are not drawn. */
  hidden?: string[];
}

export function argumentsOf({ from = 0, to = 1, hidden = [] }: Focus): object {
  return { from: String(from), to: String(to), hidden: hidden.join() };
}

const clamp = (value: number, least = 0, most = 1): number =>
  Math.min(Math.max(value, least), most);

function nodeOf({ tag, attributes, text, children }: Element): JSX.Element {
  return h(tag, attributes, text || children.map(nodeOf));
}

function useSize(frame: { current: HTMLElement | null }): object | undefined {
  const [size, setSize] = useState<object>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({
        width: String(Math.floor(Math.max(contentRect.width, 300))),
        height: String(Math.floor(Math.max(contentRect.height, 200))),
      }),
    );
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);
  return size;
}

function Pointer({ axis, readout }: { axis: Axis; readout: Readout }): JSX.Element {
  return (
    <div
      class={readout.place > 0.5 ? "pointer far" : "pointer"}
      style={{ left: axis.left + axis.width * readout.place }}
    >
      <div class="readout" role="tooltip">
        <strong>{readout.heading}</strong>
        {readout.lines.map(({ label, colour, value }) => (
          <p style={{ "--colour": colour }}>
            <span>{label}</span> <span>{value}</span>
          </p>
        ))}
      </div>
    </div>
  );
}

export function Chart(props: {
  answer?: string;
  only?: string;
  focus: Focus;
  onFocus: (focus: Focus) => void;
}): JSX.Element {
  const { answer, only, focus, onFocus } = props;
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const [pointed, setPointed] = useState<number>();
  const [dragged, setDragged] = useState<number>();
  const part = { answer, only, ...argumentsOf(focus) };
  const { reply, failure } = useLatest<{ picture: { root: Element; axis?: Axis } }>(
    "picture",
    size && { ...part, ...size },
  );
  const axis = reply?.picture.axis;
  const readout = useLatest<{ readout: Readout }>(
    "readout",
    axis && pointed !== undefined ? { ...part, place: String(pointed) } : undefined,
  ).reply?.readout;

  function placeOf(event: MouseEvent): number {
    const x = event.clientX - frame.current!.getBoundingClientRect().left;
    return axis ? clamp((x - axis.left) / axis.width) : 0;
  }
  function zoom(...places: number[]): void {
    if (!axis) return;
    const [from, to] = places
      .map((place) => clamp(axis.from + (axis.to - axis.from) * place))
      .sort((a, b) => a - b);
    onFocus({ ...focus, from, to });
  }
  function release(event: PointerEvent): void {
    setDragged(undefined);
    if (dragged !== undefined && Math.abs(placeOf(event) - dragged) > 0.01)
      return zoom(dragged, placeOf(event));
    const trace = (event.target as SVGElement).dataset.trace;
    if (!trace) return;
    const { hidden = [] } = focus;
    onFocus({
      ...focus,
      hidden: hidden.includes(trace)
        ? hidden.filter((other) => other !== trace)
        : [...hidden, trace],
    });
  }
  // The wheel scrolls instead if the picture is too tall for its frame.
  function turn(event: WheelEvent): void {
    if (frame.current!.scrollHeight > frame.current!.clientHeight) return;
    event.preventDefault();
    const [centre, factor] = [placeOf(event), event.deltaY < 0 ? 0.7 : 1.4];
    zoom(centre - centre * factor, centre + (1 - centre) * factor);
  }
  function move(event: PointerEvent): void {
    const isOnMap = (event.target as SVGElement).closest(".cell");
    setPointed(isOnMap ? undefined : placeOf(event));
  }
  function leave(): void {
    setPointed(undefined);
    setDragged(undefined);
  }

  const isZoomed = (focus.from ?? 0) > 0 || (focus.to ?? 1) < 1;
  return (
    <div class="chart">
      {failure && <Messages failure={failure} />}
      <div
        class="plot"
        ref={frame}
        onPointerDown={(event) => setDragged(placeOf(event))}
        onPointerMove={move}
        onPointerUp={release}
        onPointerLeave={leave}
        onWheel={turn}
      >
        {reply && nodeOf(reply.picture.root)}
        {axis && dragged !== undefined && pointed !== undefined && (
          <div
            class="selection"
            style={{
              left: axis.left + axis.width * Math.min(dragged, pointed),
              width: axis.width * Math.abs(pointed - dragged),
            }}
          />
        )}
        {axis && readout?.heading && <Pointer axis={axis} readout={readout} />}
      </div>
      {(axis || !reply) && only !== "maps" && (
        <div class="toolbar">
          <span class="aside">Drag or scroll to zoom, and click a label to hide its trace.</span>
          <button
            class="quiet"
            disabled={!isZoomed}
            onClick={() => onFocus({ hidden: focus.hidden })}
          >
            Reset zoom
          </button>
        </div>
      )}
    </div>
  );
}
