import { type Label, textWidth } from '../../present/label.ts';
import { DIM, glyphsFor, type Line, placeLine, startOf } from '../../present/text-layout.ts';
import { freeRows } from '../room.ts';
import type { ViewerState } from '../state.ts';

const CONTINUED = ' \\';

/** Broken between phrases with backslashes, so that the lines can be pasted into a shell as they are. */
function commandLines(phrases: readonly string[], columns: number): string[] {
  const lines = [phrases[0]];
  for (const phrase of phrases.slice(1)) {
    const last = lines.length - 1;
    const fits = textWidth(`${lines[last]} ${phrase}${CONTINUED}`) <= columns;
    lines[last] += fits ? ` ${phrase}` : CONTINUED;
    if (!fits) lines.push(`  ${phrase}`);
  }
  return lines;
}

/** A long path is folded, never cut. A shell joins lines at a backslash, but only outside quotes. */
function folded(line: string, columns: number, isQuoted = line.includes("'")): string[] {
  const joint = isQuoted ? '' : '\\';
  const start = startOf(line, columns - joint.length);
  if (textWidth(line) <= columns || !start) return [line];
  return [start + joint, ...folded(line.slice(start.length), columns, isQuoted)];
}

/** Without a border at the sides, which would be copied along. */
export function commandLabels(state: ViewerState): Label[] {
  const { columns, capabilities } = state.screen;
  const text = commandLines(state.command ?? [], columns).flatMap((line) => folded(line, columns));
  const lines: Line[] = [
    [[glyphsFor(capabilities).across.repeat(columns), DIM]],
    ...text.map((line): Line => [[line]]),
  ];
  const shown = lines.slice(-freeRows(state));
  return shown.flatMap((line, i) => placeLine(line, 0, freeRows(state) - shown.length + i, columns));
}
