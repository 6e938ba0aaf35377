// How uPlot is to draw some lines.
import uPlot from "uplot";
import { formatterFor } from "../numbers";
import { type Line, type Lines, SECONDS_A_DAY } from "./lines";

const COLOURS = "#6366f1 #f59e0b #10b981 #ef4444 #0ea5e9 #d946ef #84cc16 #a16207 #14b8a6 #94a3b8";
// An attribute this many times larger or smaller than the first gets the right-hand axis.
const OTHER_SCALE = 25;
// So few values are events, and each is marked.
const MOST_MARKS = 200;
const NO_VALUE = "–";

function sizeOf(lines: Line[], attribute: number): number {
  return lines
    .filter((line) => line.attribute === attribute)
    .flatMap((line) => line.values)
    .reduce((most: number, value) => Math.max(most, Math.abs(value ?? 0)), 0);
}

function seriesFor({ axis, lines }: Lines): uPlot.Series[] {
  const format = formatterFor([]);
  const first = sizeOf(lines, 0);
  const isBars = axis === "symbol" && lines.length === 1;
  return lines.map(({ label, attribute, values }, i) => {
    const ratio = sizeOf(lines, attribute) / first;
    const isApart = ratio > OTHER_SCALE || ratio < 1 / OTHER_SCALE;
    const colour = COLOURS.split(" ")[i];
    const isSparse = axis === "symbol" || values.filter((v) => v !== null).length <= MOST_MARKS;
    return {
      label: isApart ? `${label} (right)` : label,
      scale: isApart ? "right" : "y",
      stroke: colour,
      width: 1.5,
      spanGaps: true,
      points: { size: 5, fill: colour, ...(isSparse && { show: !isBars }) },
      value: (_, value: number | null) => (value === null ? NO_VALUE : format(value)),
      ...(axis === "symbol" && { paths: () => null }),
      ...(isBars && { paths: uPlot.paths.bars?.({ size: [0.7, 60] }), fill: colour, width: 0 }),
    };
  });
}

function scalesFor({ axis, x }: Lines): uPlot.Scales {
  if (axis === "symbol") {
    return {
      x: { time: false, range: (_, min, max) => [Math.ceil(min) - 0.5, Math.floor(max) + 0.5] },
      y: { range: (_, min, max) => uPlot.rangeNum(Math.min(min, 0), Math.max(max, 0), 0.1, true) },
    };
  }
  const unit = axis === "date" ? SECONDS_A_DAY : 1;
  return {
    x: { time: axis === "date", ...(x.length === 1 && { range: [x[0] - unit, x[0] + unit] }) },
  };
}

export function optionsFor(lines: Lines, frame: HTMLElement): uPlot.Options {
  const css = (name: string) => (): string => getComputedStyle(frame).getPropertyValue(name);
  const rule = { stroke: css("--line"), width: 1 };
  const plain = { stroke: css("--muted"), grid: rule, ticks: rule };
  const short = new Intl.NumberFormat("en-US", {
    notation: "compact",
    maximumSignificantDigits: 6,
  });
  const yAxis: uPlot.Axis = {
    ...plain,
    size: 64,
    values: (_, ticks) => ticks.map((t) => short.format(t)),
  };
  const unit = lines.axis === "date" ? SECONDS_A_DAY : 1;
  const xAxis: uPlot.Axis = {
    ...plain,
    // No tick falls within a day, a step or a symbol.
    space: (_plot, _axis, min, max, width) => Math.max(70, (width * unit) / (max - min) - 1),
    ...(lines.axis !== "date" && { values: (_, ticks) => ticks.map(lines.nameOf) }),
  };
  return {
    width: frame.clientWidth,
    height: frame.clientHeight,
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    scales: scalesFor(lines),
    series: [
      {
        label: lines.axis,
        value: (_, x: number | null) => (x === null ? NO_VALUE : lines.nameOf(x)),
      },
      ...seriesFor(lines),
    ],
    axes: [xAxis, yAxis, { ...yAxis, scale: "right", side: 1, grid: { show: false } }],
  };
}
