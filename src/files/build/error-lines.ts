// Picks the cause out of all that a compiler has printed.
import { stripVTControlCharacters } from 'node:util';
import { printable } from '../../base/printable.ts';

const MOST_LINES = 6;
const LONGEST_LINE = 400;

const ERROR = /(\b(error|fatal|panic(ked)?)|[a-z](Error|Exception))\b(?![-./]\w)/i;
const WARNING = /\bwarning\b/i;
const PYTHON_FRAME = /^\s+File ".*", line \d+/;
const PYTHON_LIBRARY = /(site|dist)-packages|[\\/]lib[\\/]python|"<frozen/;

/** As a terminal would show them: a progress line is what its last carriage return left. */
function plainLines(output: string): string[] {
  return output
    .split('\n')
    .map((line) => line.trimEnd().split('\r').at(-1) ?? '')
    .map((line) => stripVTControlCharacters(line.slice(0, 10 * LONGEST_LINE)).replaceAll('\t', '    '))
    .map((line) => printable(line).slice(0, LONGEST_LINE).trimEnd())
    .filter((line) => line !== '');
}

/** Python ends with the cause. It comes first here, and then the last place in the user's own code. */
function pythonLines(lines: readonly string[]): string[] | undefined {
  const place = lines.findLastIndex((line) => PYTHON_FRAME.test(line) && !PYTHON_LIBRARY.test(line));
  if (place < 0) return undefined;
  const lastFrame = lines.findLastIndex((line) => PYTHON_FRAME.test(line));
  const cause = lines.findIndex((line, i) => i > lastFrame && !line.startsWith(' '));
  if (cause < 0) return undefined;
  const end = lines.findIndex((line, i) => i > place && (i === cause || PYTHON_FRAME.test(line)));
  return [...lines.slice(cause, cause + 2), ...lines.slice(place, end)];
}

/** From the first error on, as later ones often follow from it. A short text is kept whole, as a place may come first. */
function fromFirstError(lines: readonly string[]): string[] | undefined {
  const first = lines.findIndex((line) => ERROR.test(line));
  return first < 0 ? undefined : lines.slice(Math.min(first, Math.max(0, lines.length - MOST_LINES)));
}

/** OpenSCAD warns of a misspelled name, prints statistics, and ends by saying that there is nothing to write. */
function warningsAndEnd(lines: readonly string[]): string[] | undefined {
  const warnings = lines.slice(0, -1).filter((line) => WARNING.test(line));
  return warnings.length > 0 ? [...warnings.slice(0, MOST_LINES - 1), ...lines.slice(-1)] : undefined;
}

/** A few printable lines. If none stands out, they are the last ones. */
export function errorLines(output: string): string[] {
  const lines = plainLines(output);
  const useful = pythonLines(lines) ?? fromFirstError(lines) ?? warningsAndEnd(lines);
  return useful?.slice(0, MOST_LINES) ?? lines.slice(-MOST_LINES);
}
