// The chart of an answer. Dragging or the wheel zooms it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Table } from "../api";
import { formatterFor } from "../numbers";
import { type Line, type Lines, linesOf, symbolsOf } from "./lines";

const COLOURS = "#6366f1 #f59e0b #10b981 #ef4444 #0ea5e9 #d946ef #84cc16 #a16207 #14b8a6 #94a3b8";
const SECONDS_A_DAY = 86400;
// An attribute this many times larger or smaller than the first gets the right-hand axis.
const OTHER_SCALE = 25;

function sizeOf(lines: Line[], attribute: number): number {
  return lines
    .filter((line) => line.attribute === attribute)
    .flatMap((line) => line.values)
    .reduce((most: number, value) => Math.max(most, Math.abs(value ?? 0)), 0);
}

function optionsFor({ byStep, lines }: Lines, frame: HTMLElement): uPlot.Options {
  const css = (name: string) => (): string => getComputedStyle(frame).getPropertyValue(name);
  const rule = { stroke: css("--line"), width: 1 };
  const axis = { stroke: css("--muted"), grid: rule, ticks: rule };
  const short = new Intl.NumberFormat("en-US", {
    notation: "compact",
    maximumSignificantDigits: 6,
  });
  const yAxis: uPlot.Axis = {
    ...axis,
    size: 64,
    values: (_, ticks) => ticks.map((t) => short.format(t)),
  };
  const format = formatterFor([]);
  const first = sizeOf(lines, 0);
  const series = lines.map(({ label, attribute }, i): uPlot.Series => {
    const ratio = sizeOf(lines, attribute) / first;
    const isApart = ratio > OTHER_SCALE || ratio < 1 / OTHER_SCALE;
    return {
      label: isApart ? `${label} (right)` : label,
      scale: isApart ? "right" : "y",
      stroke: COLOURS.split(" ")[i],
      width: 1.5,
      spanGaps: true,
      value: (_, value: number | null) => (value === null ? "–" : format(value)),
    };
  });
  const showX = (x: number): string =>
    byStep ? `${x}` : new Date(x * 1000).toISOString().slice(0, 10);
  const unit = byStep ? 1 : SECONDS_A_DAY;
  return {
    width: frame.clientWidth,
    height: frame.clientHeight,
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    scales: {
      x: {
        time: !byStep,
        range: (_, min, max) => (min < max ? [min, max] : [min - unit, max + unit]),
      },
    },
    series: [
      {
        label: byStep ? "step" : "date",
        value: (_, x: number | null) => (x === null ? "–" : showX(x)),
      },
      ...series,
    ],
    axes: [
      // No tick falls within a day or a step.
      {
        ...axis,
        space: (_plot, _axis, min, max, width) => Math.max(70, (width * unit) / (max - min) - 1),
      },
      yAxis,
      { ...yAxis, scale: "right", side: 1, grid: { show: false } },
    ],
  };
}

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
