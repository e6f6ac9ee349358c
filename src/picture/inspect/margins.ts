// The sidebar, and the names and figures of a comparison. They take their room first, and the models get the rest.
import { type Area, BOLD, DIM, type Line, lineWidth, shortened } from '../../present/text-layout.ts';
import type { Shot } from '../../settings/inspection.ts';
import type { Subject } from '../picture.ts';
import { differenceLines, factLines } from './figures.ts';
import { partLine } from './looks.ts';
import { across, type Page } from './page.ts';
import type { Staged } from './stage.ts';

const SIDEBAR_COLUMNS = 34;
/** With fewer columns left, the sidebar lies over the picture. */
const NARROWEST_PICTURE = 20;
const LAST_PARTS = 3;

/** What does not fit is counted in the last line. */
function writeLines(page: Page, area: Area, lines: readonly Line[]): void {
  const total = lines.length;
  const isCut = total > area.rows && area.rows > 1;
  const shown: readonly Line[] = isCut
    ? [...lines.slice(0, area.rows - 1), [[`and ${total - area.rows + 1} more`, DIM]]]
    : lines;
  shown.forEach((line, row) => {
    page.write(area, line, 0, row);
  });
}

/** What does not fit is left out of the middle, as the last of a file's bodies are its smallest. */
function partLines(count: number, rows: number, lineOf: (place: number) => Line): Line[] {
  const run = (first: number, length: number): Line[] => Array.from({ length }, (_, i) => lineOf(first + i));
  if (count <= Math.max(1, rows)) return run(0, count);
  const shown = Math.max(0, rows - 1);
  const last = Math.min(LAST_PARTS, shown >> 1);
  return [...run(0, shown - last), [[`and ${count - shown} more`, DIM]], ...run(count - last, last)];
}

/** The facts and the list of parts, at the left. Gives what is left of `area`. */
export function besideSidebar(
  page: Page,
  area: Area,
  subject: Subject,
  { looks = [] }: Staged,
  shot: Shot,
  listsParts: boolean,
): Area {
  if (!shot.facts && !listsParts) return area;
  const fits = area.columns >= SIDEBAR_COLUMNS + NARROWEST_PICTURE;
  const columns = Math.min(
    area.columns,
    fits ? Math.max(SIDEBAR_COLUMNS, Math.min(48, area.columns >> 2)) : SIDEBAR_COLUMNS,
  );
  const facts = shot.facts ? factLines(subject, columns - 1, area.rows) : [];
  const partCount = listsParts ? looks.length : 0;
  const heading = facts.length > 0 && partCount > 0 ? [...facts, []] : facts;
  const lineOf = (place: number): Line => partLine(subject.scene, looks, place, columns - 1, page.glyphs);
  const lines = [...heading, ...partLines(partCount, area.rows - heading.length, lineOf)];
  const used = Math.max(0, ...lines.map(lineWidth)) + 1;
  const makesRoom = area.columns - used >= NARROWEST_PICTURE;
  // Over the picture, the lines are padded into one block.
  const block = makesRoom ? lines : lines.map((line): Line => [...line, [' '.repeat(used - lineWidth(line))]]);
  writeLines(page, { ...area, columns }, block);
  return makesRoom ? { ...area, column: area.column + used, columns: area.columns - used } : area;
}

/** Two models get half each, under their names and over the figures in which they differ. */
export function comparisonAreas(page: Page, area: Area, subjects: readonly Subject[], isSame?: boolean): Area[] {
  if (subjects.length === 1) return [area];
  const halves = across(area, 2);
  const differences = differenceLines(subjects, halves[0].columns, page.glyphs, isSame);
  const header = area.rows > 4 ? 1 : 0;
  const footer = Math.min(differences[0].length, Math.floor(area.rows / 3.5));
  return halves.map((half, i) => {
    if (header) page.write(half, [[shortened(subjects[i].name, half.columns, page.glyphs), BOLD]], 0, 0);
    writeLines(page, { ...half, row: half.row + half.rows - footer, rows: footer }, differences[i]);
    return { ...half, row: half.row + header, rows: half.rows - header - footer };
  });
}
