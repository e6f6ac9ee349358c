import { printable } from '../base/printable.ts';
import { grouped } from '../base/words.ts';
import { loadShown } from '../export/loading.ts';
import { noteLines, printNotes } from '../export/notes.ts';
import type { Source } from '../files/source.ts';
import {
  type ChangeReport,
  changeReportOf,
  distanceText,
  placeTexts,
  regionCounts,
} from '../picture/inspect/change-report.ts';
import type { Subject } from '../picture/picture.ts';
import { Progress } from '../terminal/progress.ts';
import { failWith } from '../terminal/stderr.ts';
import { print } from '../terminal/stdout.ts';

interface DiffRequest {
  readonly json?: boolean;
  readonly tolerance?: number;
}

/** The statuses of diff(1). */
const [DIFFERENT, TROUBLE] = [1, 2];
/** With the lines around them, so many fit on a screen of 24. */
const MOST_REGIONS = 14;

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  return rows.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i])).join('  ')}`.trimEnd());
}

function regionLines(report: ChangeReport): string[] {
  const { regions, tolerance } = report;
  if (regions.length === 0) return [];
  const rows = regions
    .slice(0, MOST_REGIONS)
    .map((region) => [region.kind, distanceText(region.maxDistance, report), ...placeTexts(region, tolerance)]);
  const rest = regions.length - rows.length;
  return [
    '',
    ...aligned([['region', 'distance', 'center', 'size'], ...rows]),
    ...(rest > 0 ? [`  and ${grouped(rest)} more, which --json lists`] : []),
  ];
}

/** It names no file, as git passes temporary ones. */
function asText(report: ChangeReport): string {
  const { same, regions, directions } = report;
  const distances = [
    ['largest distance', report.maxDistance],
    ['mean distance', report.meanDistance],
    ['RMS distance', report.rmsDistance],
    ['tolerance', report.tolerance],
  ] as const;
  const lines = [
    same ? `the same${directions === 'both' ? ' shape' : ''}` : `different: ${regionCounts(regions)}`,
    ...aligned([
      ...distances.map(([label, distance]) => [label, distanceText(distance, report)]),
      ...(directions === 'both' ? [] : [['measured', 'from the points to the surface only']]),
    ]),
    ...regionLines(report),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

/** A lone unit is a likely cause of a difference, but no ground for a conversion. */
function unitNotes(sources: readonly Source[], models: readonly Subject[]): string[] {
  const known = models.findIndex(({ units }) => units);
  if (known < 0 || models[1 - known].units) return [];
  return noteLines(sources[1 - known], [
    `it declares no unit, so it is taken to be in the other's: ${models[known].units}`,
  ]);
}

export async function printDifference(sources: readonly Source[], { json, tolerance }: DiffRequest): Promise<void> {
  failWith(TROUBLE);
  const progress = new Progress(true);
  const models: Subject[] = [];
  async function compare(): Promise<ChangeReport> {
    for (const [index, { path }] of sources.entries())
      models.push({ ...(await loadShown(sources, index, progress)), name: path === '-' ? 'standard input' : path });
    progress.step = '';
    const steps = changeReportOf(models[0], models[1], tolerance);
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      progress.show(`Comparing, ${Math.floor(process.uptime())} s`);
    }
  }
  const report = await compare().finally(() => progress.clear());
  // Set first, as a closed pipe ends the run early.
  if (!report.same) process.exitCode = DIFFERENT;
  printNotes([
    ...models.flatMap(({ notes }, i) => noteLines(sources[i], notes)),
    ...(report.same ? [] : unitNotes(sources, models)),
  ]);
  await print(json ? `${JSON.stringify(report)}\n` : asText(report));
}
