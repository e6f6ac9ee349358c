// Open CASCADE's own text format. The kernel reads it unchecked, and may loop for ever at a word that it does not expect.
import { InputError } from '../../base/errors.ts';

const NUMBER = String.raw`[-+ie]?\d+\.?\d*(?:[eE][-+]?\d+)?`;
const KEYWORD = 'Locations|Curve2ds|Curves|Polygon3D|PolygonOnTriangulations|Surfaces|Triangulations|TShapes';
const SECTION = new RegExp(String.raw`^(?:${KEYWORD})\s+(\d+)`, 'gm');
/** A continuity such as `CN` may follow a number with no space. */
const STRANGE_WORD = new RegExp(
  String.raw`\s(?!(?:${NUMBER}|\d*[CG][0-3N]|${KEYWORD}|Ve|Ed|Wi|Fa|Sh|So|CS|Co|[p*])\s)\S`,
);

/** The text as the kernel wants it, if it is whole. */
export function checkedBrep(text: string): string {
  if (/^\s*Open CASCADE/.test(text)) throw new InputError('binary BREP is not supported: save it as text, or as STEP');
  // Each shape ends with a star, and then comes the root.
  const count = Number(/^TShapes\s+(\d+)/m.exec(text)?.[1]);
  const end = text.lastIndexOf('*');
  const isWhole = (text.match(/\*/g)?.length ?? 0) >= count && /^\*\s+[-+ie]\d+ +\d/.test(text.slice(end));
  const claimed = Array.from(text.matchAll(SECTION), ([, entries]) => Number(entries));
  if (
    !isWhole ||
    claimed.some((entries) => entries > text.length) ||
    STRANGE_WORD.test(text.slice(text.indexOf('Locations'), end))
  )
    throw new InputError('the BREP file is cut off or damaged');
  return text.replace(/\r\n?/g, '\n');
}
