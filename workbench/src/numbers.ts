// Numbers as the page shows them.

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

const MOST_DECIMALS = 4;
// Numbers that are all this large need only two decimals.
const LARGE = 1000;

/** Writes numbers like those of the sample with equal decimals, so that they line up. */
export function formatterFor(sample: number[]): (value: number) => string {
  let decimals = 0;
  const loses = (value: number): boolean => Number(value.toFixed(decimals)) !== value;
  const most = sample.every((value) => Math.abs(value) >= LARGE || value === 0) ? 2 : MOST_DECIMALS;
  while (decimals < most && sample.some(loses)) decimals++;
  const format = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: most,
  });
  return (value) => {
    const size = Math.abs(value);
    return size >= 1e15 || (size > 0 && size < 1e-4)
      ? value.toExponential(3)
      : format.format(value);
  };
}

/** With two decimals, or up to four if the sample's largest needs them to have three digits. */
export function percentFormatterFor(sample: number[], factor: number): (value: number) => string {
  const largest = factor * Math.max(0, ...sample.map(Math.abs));
  const decimals = largest === 0 || largest >= 1 ? 2 : largest >= 0.1 ? 3 : MOST_DECIMALS;
  const format = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return (value) => {
    const percent = value * factor;
    if (Math.abs(percent) >= 1e15) return `${percent.toExponential(3)}%`;
    const roundsToZero = Math.abs(percent) < 0.5 * 10 ** -decimals;
    return `${format.format(roundsToZero ? 0 : percent)}%`;
  };
}
