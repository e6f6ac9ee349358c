// What assimp leaves out of a file, or gets wrong, without a word.

import type { SceneNode } from '../../scene/scene.ts';
import { CUT_OFF_NOTE } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { tallyBlend } from './blend.ts';
import { tallyDxf } from './dxf.ts';

/** What to look for, and the note for it, in which `$1` is the pattern's first group. */
const UNREAD: Record<string, readonly (readonly [RegExp, string])[]> = {
  dae: [[/<(spline|brep)[\s>]/g, 'left out {$1}']],
  dxf: [[/^AutoCAD Binary DXF/g, 'it is binary: save it as ASCII DXF']],
  fbx: [[/(?:Geometry:[^\n]{0,300}, *"|\0\x01GeometryS.\0{3})(?:Nurb|TrimNurb|Patch)/gs, 'left out {NURBS shape}']],
  ifc: [
    [/= *IFC(?:(?:TRIANGULATED|POLYGONAL)FACESET|ADVANCEDBREP|CSGSOLID|SECTIONEDSPINE)/g, 'left out {shape}'],
    [/= *IFC(?:SURFACECURVE|FIXEDREFERENCE)SWEPTAREASOLID/g, 'left out {shape}'],
    [/= *IFC(?:[CLTUZ]SHAPE|ELLIPSE|TRAPEZIUM|COMPOSITE|DERIVED)PROFILEDEF/g, 'left out the shapes of {profile}'],
  ],
  x3d: [
    [
      /<(Text|Nurbs\w*Surface|NurbsCurve|(?:Indexed)?QuadSet|ProtoInstance|Anchor|Billboard|Collision|LOD|CAD\w+|HAnimHumanoid|Geo(?:ElevationGrid|Location|LOD|Transform)|ParticleSystem)[\s/>]/g,
      'left out {$1 node}',
    ],
    [/<ROUTE\s/g, 'ignored {route}: nothing moves'],
  ],
};

/** How a whole file ends, in the formats that assimp reads as far as they go. */
const ENDINGS: Record<string, RegExp> = {
  ase: /\}\W*$/,
  dxf: /\b(EOF|ENDSEC)\b/,
  ifc: /\bEND-ISO-10303-21\b/,
  smd: /\bend\b\W*$/,
};

/** A note for each kind, with a count. `text` has one character for each byte of the file. */
export function omissionsOf(format: string, text: string): string[] {
  const tally = new Tally();
  if (ENDINGS[format]?.test(text.trimEnd().slice(-20)) === false) tally.add(CUT_OFF_NOTE);
  if (format === 'dxf') tallyDxf(text, tally);
  if (format === 'blend') tallyBlend(text, tally);
  for (const [pattern, note] of UNREAD[format] ?? []) {
    for (const [, name] of text.matchAll(pattern)) tally.add(note.replace('$1', name));
  }
  return tally.notes();
}

/** Where a node's translation is written: as three numbers, or in a matrix. */
const TRANSLATIONS: Record<string, RegExp> = {
  dae: /<(?:translate|matrix)\b[^<>]*>([^<]*)/g,
  x3d: /\stranslation\s*=\s*["']([^"']*)/g,
};

/** assimp may write a transform that is within 0.01 of the identity as none. `root` shows which were kept. */
export function lostTranslations(format: string, text: string, root: SceneNode): string[] {
  if (!TRANSLATIONS[format]) return [];
  const translationOf = (values: ArrayLike<number>): number[] =>
    (values.length < 12 ? [0, 1, 2] : [3, 7, 11]).map((i) => values[i]);
  const keyOf = (move: number[]): string => String(move.map((value) => Math.round(Math.fround(value) * 1e5)));
  const nodes = new Set([root]);
  for (const { children } of nodes) for (const child of children) nodes.add(child);
  const kept = new Set([...nodes].map(({ matrix }) => keyOf(translationOf(matrix))));
  const tally = new Tally();
  for (const [, numbers] of text.matchAll(TRANSLATIONS[format])) {
    const words = numbers.trim().split(/[\s,]+/, 12);
    const move = translationOf(words.map(Number));
    const distance = Math.max(...move.map(Math.abs));
    if (distance >= 1e-4 && distance <= 0.01 && !kept.has(keyOf(move)))
      tally.add('{node} may be out of place by up to 0.01');
  }
  return tally.notes();
}
