import { median } from './commands.ts';

/** Three significant digits, with no exponent. */
const figure = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const ratio = (ours: number, theirs: number): string => `${(ours / theirs).toFixed(2)}×`;

export const medianAndSpread = (values: number[]): string =>
  `${figure(median(values))} (${figure(Math.min(...values))} to ${figure(Math.max(...values))})`;

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

/** Starts a Markdown table. Its rows are printed as they are measured. */
export function printTable(title: string, ...columns: string[]): void {
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}
