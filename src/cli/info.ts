import { type Facts, factsOf } from '../analysis/facts.ts';
import { printable } from '../base/printable.ts';
import type { Jobs } from '../base/threads/pool.ts';
import { counted, grouped } from '../base/words.ts';
import { forEachResult, modelJobs } from '../export/batch.ts';
import type { Source } from '../files/source.ts';
import { factRows, figure, sizeText, unitSuffix } from '../picture/fact-rows.ts';
import { bodiesText, defectPhrases, faultsOf, watertightText } from '../picture/verdict.ts';
import { textWidth } from '../present/label.ts';
import type { Choices } from '../settings/options.ts';
import { Progress } from '../terminal/progress.ts';
import { reportError } from '../terminal/stderr.ts';
import { print } from '../terminal/stdout.ts';

interface InfoRequest {
  readonly json?: boolean;
  readonly check?: boolean;
  readonly long?: boolean;
}

function asText(file: string, facts: Facts): string {
  const rows = factRows(facts);
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = [file, ...rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`)];
  return `${lines.map(printable).join('\n')}\n`;
}

/** JSON escapes the first 32 control characters by itself, but a terminal obeys more. */
const asJson = (file: string, facts: Facts): string =>
  JSON.stringify({ file, ...facts }).replace(/[^ -~]/g, (unit) =>
    printable(unit) ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const TABLE_DIGITS = 4;

const COLUMNS: readonly { title: string; isNumber?: boolean; cell(facts: Facts, file: string): string }[] = [
  { title: 'file', cell: (_, file) => file },
  { title: 'triangles', isNumber: true, cell: ({ triangles }) => grouped(triangles) },
  { title: 'size', cell: (facts) => sizeText(facts, TABLE_DIGITS) },
  {
    title: 'volume',
    isNumber: true,
    cell: (facts) => (facts.volume === null ? '-' : figure(facts.volume) + unitSuffix(facts, '^3')),
  },
  { title: 'bodies', isNumber: true, cell: bodiesText },
  { title: 'watertight', cell: watertightText },
  {
    title: 'defects',
    cell: (facts) =>
      [
        defectPhrases(facts).join(', ') || 'none',
        ...(facts.mayOverlap ? ['the volume counts any overlap twice'] : []),
        ...(facts.notes.length > 0 ? [`see --long for ${counted(facts.notes.length, 'note')}`] : []),
      ].join('; '),
  },
];

function asTable(cells: readonly string[][]): string {
  const rows = [COLUMNS.map(({ title }) => title), ...cells];
  const widths = COLUMNS.map((_, i) => rows.reduce((widest, row) => Math.max(widest, textWidth(row[i])), 0));
  function padded(cell: string, i: number): string {
    const gap = ' '.repeat(widths[i] - textWidth(cell));
    return COLUMNS[i].isNumber ? gap + cell : cell + gap;
  }
  return rows.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
}

export const factJobs = ({ sources }: { sources: readonly Source[] }, progress?: Progress): Jobs<Facts> =>
  modelJobs(sources, progress, async (model) => {
    // Only this tells of textures that are missing or damaged.
    await model.loadTextures();
    return factsOf(model);
  });

export async function info(
  sources: readonly Source[],
  { json, check, long }: InfoRequest,
  _choices: Choices,
): Promise<void> {
  const progress = new Progress(true);
  const table: string[][] = [];
  const failed: string[] = [];
  let gap = '';
  const setup = { sources };
  await forEachResult(factJobs(setup, progress), { task: 'facts', setup }, progress, async (facts, index) => {
    const { path } = sources[index];
    if (check && faultsOf(facts).length > 0) {
      failed.push(`${path}: ${faultsOf(facts).join(', ')}`);
      // Set at once, as a closed pipe ends the run early.
      process.exitCode = 1;
    }
    if (sources.length > 1 && !json && !long) {
      table.push(COLUMNS.map(({ cell }) => printable(cell(facts, path))));
      return;
    }
    progress.clear();
    await print(json ? `${asJson(path, facts)}\n` : gap + asText(path, facts));
    gap = '\n';
  });
  if (table.length > 0) await print(asTable(table));
  if (failed.length > 0)
    reportError(sources.length > 1 ? `the check failed for ${failed.length} of ${sources.length} files` : failed[0]);
}
