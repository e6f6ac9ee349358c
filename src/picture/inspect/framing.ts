// What the camera fits when that is more than one model.
import { cached, getOrCreate } from '../../base/cached.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { type Bounds, centerOf } from '../../math/bounds.ts';
import { scaling, translation } from '../../math/matrix.ts';
import { add, scale, subtract, type Vec3 } from '../../math/vector.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';
import { unitFactor } from '../../scene/units.ts';
import { sceneBounds } from '../../scene/world-points.ts';
import type { Subject } from '../picture.ts';
import { boxMesh } from './rulers.ts';

const beside = (scene: Scene, node: SceneNode): Scene => ({
  ...scene,
  root: createNode({ children: [scene.root, node] }),
});

export const withMeshBeside = (scene: Scene, mesh: Mesh): Scene => beside(scene, createNode({ mesh }));

export const withBox = cached((scene: Scene) => withMeshBeside(scene, boxMesh(sceneBounds(scene))));

const scaledCopiesOf = cached((_: Scene) => new Map<number, Scene>());

/** A model in the unit of `first`, if both declare one. Its scene stays the same object from frame to frame. */
export function inUnitOf<Model extends Pick<Subject, 'scene' | 'units'>>(first: Model, model: Model): Model {
  const factor = unitFactor(model.units, first.units);
  if (factor === 1) return model;
  const scene = getOrCreate(scaledCopiesOf(model.scene), factor, () => ({
    ...model.scene,
    root: createNode({ matrix: scaling([factor, factor, factor]), children: [model.scene.root] }),
  }));
  return { ...model, scene, units: first.units };
}

const overlap = (a: Bounds, b: Bounds): boolean =>
  a.min.every((low, axis) => low <= b.max[axis] && b.min[axis] <= a.max[axis]);

/** Two versions of a model keep their places, so that a shift shows. Two that lie apart are brought to one center. */
function shiftBetween(a: Scene, b: Scene): Vec3 {
  return overlap(sceneBounds(a), sceneBounds(b))
    ? [0, 0, 0]
    : subtract(centerOf(sceneBounds(a)), centerOf(sceneBounds(b)));
}

const gapTo = ({ min, max }: Bounds, point: Vec3): number =>
  Math.hypot(...point.map((value, axis) => Math.max(min[axis] - value, value - max[axis], 0)));

/** A center for each of two scenes. It belongs to the nearer one, and the other gets the same place on itself. */
export const centersFor = cached((a: Scene) =>
  cached((b: Scene) => {
    const [shift, ofA, ofB] = [shiftBetween(a, b), sceneBounds(a), sceneBounds(b)];
    return (center: Vec3): Vec3[] =>
      gapTo(ofA, center) <= gapTo(ofB, center) ? [center, subtract(center, shift)] : [add(center, shift), center];
  }),
);

/** For each of two scenes, both together. They differ by no more than a shift, so they give one camera and one scale. */
export const framedTogether = cached((a: Scene) =>
  cached((b: Scene): Scene[] => {
    const shift = shiftBetween(a, b);
    const moved = ({ root }: Scene, by: Vec3) => createNode({ matrix: translation(by), children: [root] });
    const both = beside(a, moved(b, shift));
    return [both, shift.some(Boolean) ? { ...both, root: moved(both, scale(shift, -1)) } : both];
  }),
);
