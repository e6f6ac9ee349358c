import type { DataField } from '../../geometry/attributes.ts';
import { type Matrix, transformDirection } from '../../math/matrix.ts';
import { cross, normalize, type Vec3, vectorAt } from '../../math/vector.ts';
import { CAP_MATERIAL_NAME } from '../../scene/material.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { ColorScale } from '../options.ts';
import { colorOnScale, fieldOnScale, viewToScene } from './color-scale.ts';
import { setColor, type Vectors } from './columns.ts';
import { facets } from './facets.ts';
import { fragments } from './fragments.ts';
import { nearestNumber, visibleNumber } from './interpolate.ts';

/** Most of the color glows, so that it can be found on the legend. The rest is lit, and shows the shape. */
const GLOW = 0.5;
const LIT = 0.6;

/** Gives the fragments the colors of a scale, in place of their materials'. */
export function applyColorScale(scale: ColorScale, { view, camera, isMoving }: Frame): void {
  const { count, facet, bodyColor, emission, specularity } = fragments;
  // The depth cue shows the body color, and no glow.
  const [glow, lit] = view.style === 'depth-cue' ? [0, 1] : view.plain ? [1, 0] : [GLOW, LIT];
  const toScene = viewToScene(camera);
  const { source } = scale;
  const measure = isMoving ? undefined : scale.measure;
  let draw: Draw | undefined;
  let field: DataField | undefined;
  let applies = false;
  for (let i = 0; i < count; i++) {
    if (draw !== facets.draw[facet[i]]) {
      draw = facets.draw[facet[i]];
      field = fieldOnScale(scale, draw.mesh);
      // A cap in its own color would be read as a value. The ground stays as it is.
      applies = !draw.mesh.isProp || draw.material.name === CAP_MATERIAL_NAME;
    }
    if (!applies) continue;
    let value = Number.NaN;
    if (typeof source === 'number') value = visibleCoordinate(i, toScene, source);
    else if (measure && !draw.mesh.isProp) value = measureFragment(i, toScene, measure);
    else if (field) value = scale.labels ? nearestNumber(i, field) : visibleNumber(i, field, Number.NaN);
    const color = colorOnScale(scale, value);
    if (!color) continue;
    setColor(emission, i, glow * color[0], glow * color[1], glow * color[2]);
    setColor(bodyColor, i, lit * color[0], lit * color[1], lit * color[2]);
    specularity[i] = 0;
  }
}

/** `toScene` is from view space. */
function visibleCoordinate(i: number, toScene: Matrix, axis: number): number {
  const { a, b, c } = facets.positions;
  const { visibleWeights: weights } = fragments;
  const at = fragments.facet[i];
  return (
    toScene[axis * 4] * (weights.a[i] * a.x[at] + weights.b[i] * b.x[at] + weights.c[i] * c.x[at]) +
    toScene[axis * 4 + 1] * (weights.a[i] * a.y[at] + weights.b[i] * b.y[at] + weights.c[i] * c.y[at]) +
    toScene[axis * 4 + 2] * (weights.a[i] * a.z[at] + weights.b[i] * b.z[at] + weights.c[i] * c.z[at]) +
    toScene[axis * 4 + 3]
  );
}

function measureFragment(i: number, toScene: Matrix, measure: NonNullable<ColorScale['measure']>): number {
  const at = fragments.facet[i];
  const { a, b, c } = facets.positions;
  const sideTo = ({ x, y, z }: Vectors): Vec3 => [x[at] - a.x[at], y[at] - a.y[at], z[at] - a.z[at]];
  const isTurned = facets.isBack[at] !== +facets.draw[at].isMirrored;
  const normal = isTurned ? cross(sideTo(c), sideTo(b)) : cross(sideTo(b), sideTo(c));
  const point = vectorAt([0, 1, 2].map((axis) => visibleCoordinate(i, toScene, axis)));
  return measure(point, normalize(transformDirection(toScene, normal)));
}
