import { type SolidKind, unitSolid } from '../../geometry/primitives.ts';
import { scaling } from '../../math/matrix.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import { ROUND_ADVICE } from './advice.ts';
import type { Field } from './field.ts';

export const SOLID_KINDS = ['box', 'sphere', 'cylinder', 'cone'] as const satisfies readonly SolidKind[];

const lengthOf = (field: Field): number => (field.number() > 0 ? field.number() : field.expected('a length above 0'));

/** How far the solid of size 1 is stretched along each axis. */
function readStretch(kind: SolidKind, field: Field): Vec3 {
  if (kind === 'box') {
    const what = 'a width, a height and a depth, such as [1, 2, 3]';
    const sides = Array.isArray(field.value) ? field.items(what) : [];
    return sides.length === 3 ? vectorAt(sides.map(lengthOf)) : field.expected(what);
  }
  if (kind === 'sphere') {
    const radius = typeof field.value === 'number' ? lengthOf(field) : field.expected('a radius, as in sphere: 1');
    return [radius, radius, radius];
  }
  const example = `as in ${kind}: {radius: 1, height: 2}`;
  const { radius, height } = field.fields(`its size, ${example}`, ['radius', 'height'], ROUND_ADVICE);
  if (!radius || !height) return field.fail(`needs a ${radius ? 'height' : 'radius'}, ${example}`);
  return [lengthOf(radius), lengthOf(height), lengthOf(radius)];
}

export const readSolid = (kind: SolidKind, field: Field): SceneNode =>
  createNode({ matrix: scaling(readStretch(kind, field)), mesh: unitSolid(kind) });
