import { clamp } from '../../lib/clamp';

/** From empty to full. */
const BAR_LEVELS = ' ▁▂▃▄▅▆▇█';
const MAX_LEVEL = BAR_LEVELS.length - 1;

/** Returns `height` rows, top first, with one column for each value. Any value above 0 is visible. */
export function formatBarChart(values: readonly number[], height: number): string[] {
  const maxValue = Math.max(1, ...values);
  const levels = values.map((value) => Math.ceil((value / maxValue) * height * MAX_LEVEL));
  return Array.from({ length: height }, (_, row) =>
    levels.map((level) => BAR_LEVELS[clamp(level - (height - 1 - row) * MAX_LEVEL, 0, MAX_LEVEL)]).join(''),
  );
}

/** Returns an empty string if every value is 0. Otherwise 0 is the lowest bar, so that the line has no gaps. */
export function formatSparkline(values: readonly number[]): string {
  const row = formatBarChart(values, 1).join('');
  return row.trim() && row.replaceAll(' ', BAR_LEVELS.charAt(1));
}

/** Returns the filled part of a gauge, slightly short of full height so that stacked gauges do not merge. */
export function formatGauge(fraction: number, width: number): string {
  return BAR_LEVELS.charAt(MAX_LEVEL - 1).repeat(clamp(Math.round(fraction * width), 0, width));
}
