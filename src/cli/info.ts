import type { Inquiry } from '../analysis/describe.ts';
import { type DescribedScene, type Facts, factsOf } from '../analysis/facts.ts';
import { InputError } from '../base/errors.ts';
import { printable } from '../base/printable.ts';
import type { Jobs } from '../base/threads/pool.ts';
import { counted, grouped } from '../base/words.ts';
import { forEachResult, modelJobs } from '../export/batch.ts';
import type { Source } from '../files/source.ts';
import { TextureBacklog } from '../formats/textures.ts';
import type { WordedAnswer } from '../picture/answer-rows.ts';
import { BODIES_IN_TEXT, factRows, figure, sizeText, unitSuffix } from '../picture/fact-rows.ts';
import { bodiesText, defectPhrases, faultsOf, watertightText } from '../picture/verdict.ts';
import { textWidth } from '../present/label.ts';
import { isAsking } from '../settings/inspection.ts';
import type { Choices } from '../settings/options.ts';
import { sceneInPose } from '../settings/pose.ts';
import { Progress } from '../terminal/progress.ts';
import { reportError } from '../terminal/stderr.ts';
import { print } from '../terminal/stdout.ts';

interface InfoRequest {
  readonly json?: boolean;
  readonly check?: boolean;
  readonly long?: boolean;
}

interface Report {
  readonly facts: Facts & { readonly fingerprint?: string };
  readonly answers: readonly WordedAnswer[];
}

function asText(file: string, { facts, answers }: Report): string {
  const rows = factRows(facts, { hasPartSizes: true, hasLists: true });
  for (const { label, summary, details = [] } of answers) {
    rows.push([label, summary]);
    for (const line of details) rows.push(['', line]);
  }
  if (facts.fingerprint) rows.push(['fingerprint', facts.fingerprint]);
  const width = Math.max(...new Set(rows.map(([label]) => label.length)));
  const lines = [file, ...rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`)];
  return `${lines.map(printable).join('\n')}\n`;
}

/** JSON escapes the first 32 control characters by itself, but a terminal obeys more. */
const asJson = (file: string, facts: Facts): string =>
  JSON.stringify({ file, ...facts }).replace(/[^ -~]/g, (unit) =>
    printable(unit) ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const TABLE_DIGITS = 4;

interface Column {
  readonly title: string;
  readonly isNumber?: boolean;
  cell(facts: Facts, file: string): string;
}

const COLUMNS: readonly Column[] = [
  { title: 'file', cell: (_, file) => file },
  { title: 'triangles', isNumber: true, cell: ({ triangles }) => grouped(triangles) },
  { title: 'size', cell: (facts) => sizeText(facts, TABLE_DIGITS) },
  {
    title: 'volume',
    isNumber: true,
    cell: (facts) => (facts.volume === null ? '-' : figure(facts.volume) + unitSuffix(facts, '^3')),
  },
  { title: 'bodies', isNumber: true, cell: bodiesText },
  {
    title: 'watertight',
    cell: (facts) =>
      facts.triangles === 0 && facts.points > 0 ? counted(facts.points, 'point') : watertightText(facts),
  },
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

/** The answers go before the defects, which may be long. */
const columnsOf = ({ answers }: Report): Column[] =>
  COLUMNS.toSpliced(
    -1,
    0,
    ...answers.map(({ label, cell }) => ({ title: label, isNumber: label !== 'bed', cell: () => cell })),
  );

function asTable(columns: readonly Column[], cells: readonly string[][]): string {
  const rows = [columns.map(({ title }) => title), ...cells];
  const widths = columns.map((_, i) => rows.reduce((widest, row) => Math.max(widest, textWidth(row[i])), 0));
  function padded(cell: string, i: number): string {
    const gap = ' '.repeat(widths[i] - textWidth(cell));
    return columns[i].isNumber ? gap + cell : cell + gap;
  }
  return rows.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
}

interface FactSetup {
  readonly sources: readonly Source[];
  readonly inquiry?: Inquiry;
  readonly joint?: Choices['joint'];
  readonly json?: boolean;
  readonly hasFingerprint?: boolean;
}

async function reportOn(model: DescribedScene, path: string, { inquiry, json }: FactSetup): Promise<Report> {
  if (!inquiry) return { facts: factsOf(model, json ? {} : { mostBodies: BODIES_IN_TEXT }), answers: [] };
  const { describeScene } = await import('../analysis/describe.ts');
  const { wordedAnswers } = await import('../picture/answer-rows.ts');
  try {
    const facts = describeScene(model, inquiry);
    return { facts, answers: wordedAnswers(facts, inquiry) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

export const factJobs = (setup: FactSetup, progress?: Progress): Jobs<Report> =>
  modelJobs(setup.sources, progress, async (loaded, { path }) => {
    const model = { ...loaded, scene: sceneInPose(loaded.scene, setup.joint, path) };
    // This tells of textures that are missing, cut off or no pictures, and decodes none of the others.
    await model.loadTextures(new TextureBacklog(0));
    const { facts, answers } = await reportOn(model, path, setup);
    if (!setup.hasFingerprint) return { facts, answers };
    const { fingerprintOf } = await import('../analysis/difference/fingerprint.ts');
    return { facts: { ...facts, fingerprint: fingerprintOf(model.scene, facts.bounds) }, answers };
  });

export async function info(
  sources: readonly Source[],
  { json, check, long }: InfoRequest,
  { bores, crossings, minWall, maxOverhang, bed, up, joint }: Choices,
): Promise<void> {
  const progress = new Progress(true);
  const table: string[][] = [];
  const failed: string[] = [];
  let columns = COLUMNS;
  let gap = '';
  const inquiry = { bores, crossings, minWall, maxOverhang, bed, up };
  // Git sets this for the programs that it runs, and takes two models with the same facts to be the same.
  const hasFingerprint = long || process.env.GIT_EXEC_PATH !== undefined;
  const setup = { sources, joint, json, hasFingerprint, inquiry: isAsking(inquiry) ? inquiry : undefined };
  await forEachResult(factJobs(setup, progress), { task: 'facts', setup }, progress, async (report, index) => {
    const { facts, answers } = report;
    const { path } = sources[index];
    const faults = [...faultsOf(facts), ...answers.flatMap(({ fault }) => fault ?? [])];
    if (check && faults.length > 0) {
      failed.push(`${path}: ${faults.join(', ')}`);
      // Set at once, as a closed pipe ends the run early.
      process.exitCode = 1;
    }
    if (sources.length > 1 && !json && !long) {
      columns = columnsOf(report);
      table.push(columns.map(({ cell }) => printable(cell(facts, path))));
      return;
    }
    progress.clear();
    await print(json ? `${asJson(path, facts)}\n` : gap + asText(path, report));
    gap = '\n';
  });
  if (table.length > 0) await print(asTable(columns, table));
  if (failed.length > 0)
    reportError(sources.length > 1 ? `the check failed for ${failed.length} of ${sources.length} files` : failed[0]);
}
