// The value that a color stands for, at a picked point.
import { NO_VALUE } from '../../geometry/mesh.ts';
import { cross, length, subtract, type Vec3 } from '../../math/vector.ts';
import type { Hit } from '../../render/picking/hit.ts';
import { cornersInScene } from '../../render/picking/sight.ts';
import { fieldValueText, unitSuffix } from '../fact-rows.ts';
import type { StagedSubject } from './inspector.ts';
import { lengthText } from './rulers.ts';

/** In proportion to each corner's share in a point of its triangle or line. */
function cornerWeights(corners: readonly Vec3[], point: Vec3): number[] {
  const arms = corners.map((corner) => subtract(corner, point));
  if (arms.length === 3) return arms.map((_, k) => length(cross(arms[(k + 1) % 3], arms[(k + 2) % 3])));
  return arms.length === 2 ? [length(arms[1]), length(arms[0])] : [1];
}

/** Labels are not mixed: the nearest corner's counts. */
function fieldAt({ mesh, toScene, kind, index, position }: Hit, name: string, isLabel: boolean): number {
  const field = mesh.fields?.find((each) => each.name === name);
  if (!field || (field.indices && kind !== 'triangles')) return Number.NaN;
  const weights = cornerWeights(cornersInScene(mesh, toScene, kind, index), position);
  const values = weights.map((_, k) => {
    const at = (field.indices ?? mesh[kind])[index * weights.length + k];
    return at === NO_VALUE ? Number.NaN : field.values[at];
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  if (isLabel || total === 0) return values[weights.indexOf(Math.max(...weights))];
  return values.reduce((sum, value, k) => sum + value * weights[k], 0) / total;
}

/** Such as `heat = 4.5`, if the model is colored by a coordinate or by a field of its file. */
export function valueText({ quantity, markups, subject }: StagedSubject, hit: Hit | undefined): string | undefined {
  const scale = markups.find(({ scales }) => scales?.[0]?.source === quantity?.source)?.scales?.[0];
  if (!hit || !quantity || !scale || quantity.measured) return undefined;
  const { name, source, least, most, offset = 0, factor = 1 } = quantity;
  if (typeof source === 'number')
    return `${name} = ${lengthText(hit.position[source], most - least)}${unitSuffix(subject)}`;
  const value = offset + factor * fieldAt(hit, source, scale.labels !== undefined);
  return Number.isNaN(value) ? `${name}: no value` : `${name} = ${fieldValueText(value, most - least)}`;
}
