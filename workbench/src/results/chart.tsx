// The chart of an answer. Dragging or the wheel zooms it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Table } from "../api";
import { linesOf, symbolsOf } from "./lines";
import { optionsFor } from "./plot";

function zoom(plot: uPlot, event: WheelEvent): void {
  event.preventDefault();
  const { min = 0, max = 0 } = plot.scales.x;
  const x = plot.data[0];
  const centre = plot.posToVal(event.clientX - plot.over.getBoundingClientRect().left, "x");
  const factor = event.deltaY < 0 ? 0.8 : 1.25;
  const [first = 0, last = 0] = plot.series[0].idxs ?? [];
  if (factor < 1 && last - first < 3) return;
  plot.setScale("x", {
    min: Math.max(x[0], centre - (centre - min) * factor),
    max: Math.min(x[x.length - 1], centre + (max - centre) * factor),
  });
}

export function Chart({ table }: { table: Table }): JSX.Element {
  const [symbol, setSymbol] = useState<string>();
  const [zoomed, setZoomed] = useState(false);
  const symbols = useMemo(() => symbolsOf(table), [table]);
  const lines = useMemo(() => linesOf(table, symbol), [table, symbol]);
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const whole = { min: lines.x[0], max: lines.x[lines.x.length - 1] };

  useLayoutEffect(() => {
    const element = frame.current!;
    const noteZoom = ({ scales: { x } }: uPlot): void =>
      setZoomed(x.min! > whole.min || x.max! < whole.max);
    const options = { ...optionsFor(lines, element), hooks: { setScale: [noteZoom] } };
    const made = new uPlot(options, [lines.x, ...lines.lines.map(({ values }) => values)], element);
    made.over.addEventListener("wheel", (event) => zoom(made, event), { passive: false });
    const legend = made.root.querySelector(".u-legend")!;
    const observer = new ResizeObserver(() => {
      const height = Math.max(120, element.clientHeight - legend.clientHeight);
      made.setSize({ width: element.clientWidth, height });
    });
    observer.observe(element);
    observer.observe(legend);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [lines]);

  return (
    <div class="chart">
      <div class="toolbar">
        {symbols.length > 1 && (
          <select
            aria-label="Symbol to chart"
            onChange={(event) => setSymbol(symbols[event.currentTarget.selectedIndex - 1])}
          >
            <option>Symbols together</option>
            {symbols.map((name) => (
              <option>{name}</option>
            ))}
          </select>
        )}
        <span class="aside">{lines.caption} Drag or scroll to zoom.</span>
        <button class="quiet" disabled={!zoomed} onClick={() => plot.current?.setScale("x", whole)}>
          Reset zoom
        </button>
      </div>
      <div class="plot" ref={frame} />
    </div>
  );
}
