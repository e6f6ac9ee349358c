import { sphereOf } from '../../detail/simplify/pieces.ts';
import { groupByKey } from '../../geometry/corners.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { largestScale, type Matrix } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import type { Lens } from '../camera/camera.ts';
import type { InstanceList } from '../instance-list.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';

// In a crowd, most instances are behind others. Drawn from near to far, they can be skipped.

const DEPTH_SLICES = 256;

/** The numbers of the instances, roughly from the nearest to the farthest. */
export function nearestFirst(instances: InstanceList, toView: Matrix): Uint32Array {
  const slices = new Uint32Array(instances.count);
  for (let instance = 0; instance < instances.count; instance++) {
    const m = instances.matrixOf(instance, toView);
    const { positions } = instances.meshes[instance];
    const z = m[8] * positions[0] + m[9] * positions[1] + m[10] * positions[2] + m[11];
    slices[instance] = clamp(((1 - z) / 2) * DEPTH_SLICES, 0, DEPTH_SLICES - 1);
  }
  return groupByKey(slices, DEPTH_SLICES).members;
}

/** Whether every sample that the mesh's sphere could cover has something nearer than all of it. */
export function isOccluded(mesh: Mesh, m: Matrix, lens: Lens, { depths, width, height }: VisibilityBuffer): boolean {
  const sphere = sphereOf(mesh);
  const radius = sphere[3] * largestScale(m);
  const z = m[8] * sphere[0] + m[9] * sphere[1] + m[10] * sphere[2] + m[11];
  const nearW = 1 - (z + radius) * lens.perspective;
  if (nearW < lens.nearW) return false;
  const w = 1 - z * lens.perspective;
  const x = (m[0] * sphere[0] + m[1] * sphere[1] + m[2] * sphere[2] + m[3]) / w;
  const y = (m[4] * sphere[0] + m[5] * sphere[1] + m[6] * sphere[2] + m[7]) / w;
  // Off the axis, perspective stretches a sphere.
  const reach = (radius / nearW) * Math.sqrt(1 + (x * x + y * y) * lens.perspective * lens.perspective);
  const left = Math.max(Math.ceil(lens.centerX + (x - reach) * lens.scaleX - 0.5), 0) | 0;
  const right = Math.min(Math.ceil(lens.centerX + (x + reach) * lens.scaleX - 0.5), width) | 0;
  const top = Math.max(Math.ceil(lens.centerY + (y + reach) * lens.scaleY - 0.5), 0) | 0;
  const bottom = Math.min(Math.ceil(lens.centerY + (y - reach) * lens.scaleY - 0.5), height) | 0;
  const nearest = (z + radius) / nearW;
  for (let row = top; row < bottom; row++) {
    for (let at = row * width + left; at < row * width + right; at++) if (depths[at] <= nearest) return false;
  }
  return true;
}
