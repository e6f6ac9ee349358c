// What the print checks measure, kept from frame to frame, and as fields for the faces to be colored by.
import { overhangsOf } from '../../analysis/print/overhangs.ts';
import { printSolidOf } from '../../analysis/print/solid.ts';
import { passageFrom, wallThickness } from '../../analysis/print/wall-gauge.ts';
import { wallsOf } from '../../analysis/print/walls.ts';
import { spatialIndexOf } from '../../analysis/spatial/spatial-index.ts';
import { cached, cachedLast } from '../../base/cached.ts';
import { inRuns, ResumableWork, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { multiply, translation } from '../../math/matrix.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { upDirection } from '../../scene/orientation.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';

/** As `cachedSteps`, for work that has settings too. It is kept for the last ones. */
export function keptForScene<Settings extends unknown[], Result>(
  work: (scene: Scene, ...settings: Settings) => Steps<Result>,
): (scene: Scene, ...settings: Settings) => Steps<Result> {
  const workOn = cached((scene: Scene) =>
    cachedLast((...settings: Settings) => new ResumableWork(work(scene, ...settings))),
  );
  return (scene, ...settings) => workOn(scene)(...settings).result();
}

/** A number for each corner of each triangle of each instance, in the order of `forEachInstance`. */
export interface CornerField {
  readonly name: string;
  readonly values: Float32Array;
}

/** What is thinner than the thinnest wall is an edge. That wall is known to within this factor. */
const THINNEST_SLACK = 0.98;

/** `thin` has values only in triangles that are thinner than the limit at some corner. */
export const wallFieldsOf = keptForScene(function* (scene, minWall: number) {
  const walls = yield* wallsOf(scene, minWall);
  const solid = yield* printSolidOf(scene);
  const { instances, corners } = yield* spatialIndexOf(scene);
  const all = new Float32Array(solid.count * 3);
  const thin = new Float32Array(solid.count * 3).fill(Number.NaN);
  // A wall that the check lets pass, as it is as thick as the limit but for rounding, is not marked.
  const limit = minWall - 2 * solid.tolerance;
  const isTurned = (at: number): boolean => [3, 4, 5].some((k) => corners[at + k] !== solid.index.corners[at + k]);
  for (const { start, end, isMirrored } of solid.count > 0 ? instances : []) {
    yield* inRuns(end - start, (first, last) => {
      for (let at = 3 * (start + first); at < 3 * (start + last); at += 3) {
        const swap = +(isMirrored !== isTurned(at * 3));
        const measured = [0, 1 + swap, 2 - swap].map((k) => walls.thicknesses[at + k]);
        // A corner at a sharp edge has no thickness, which should not blank its whole triangle.
        const standIn = measured.find((value) => !Number.isNaN(value)) ?? Number.NaN;
        for (let k = 0; k < 3; k++) all[at + k] = Number.isNaN(measured[k]) ? standIn : measured[k];
        if (measured.some((value) => value < limit)) thin.set(all.subarray(at, at + 3), at);
      }
    });
  }
  // A large triangle may lie over thick and thin places, so a still is measured anew at each pixel.
  function measure(point: Vec3, normal: Vec3): number {
    const passage = passageFrom(solid, point, normal);
    if (!passage || passage.depth < THINNEST_SLACK * (walls.thinnestWall ?? Infinity)) return Number.NaN;
    return passage.depth < limit ? wallThickness(solid, passage) : passage.depth;
  }
  return {
    walls,
    limit,
    measure,
    all: { name: 'thickness', values: all },
    thin: { name: 'ttymesh thin', values: thin },
  };
});

/** `steep` has values only in triangles that lean out too far. */
export const overhangFieldsOf = keptForScene(function* (scene, up: View['up'], maxOverhang: number) {
  const overhangs = yield* overhangsOf(scene, upDirection(up), maxOverhang);
  const { leans, isOverhang } = overhangs;
  const [all, steep] = [new Float32Array(leans.length * 3), new Float32Array(leans.length * 3)];
  yield* inRuns(all.length, (first, last) => {
    for (let corner = first; corner < last; corner++) {
      all[corner] = leans[(corner / 3) | 0];
      steep[corner] = isOverhang[(corner / 3) | 0] ? 1 : Number.NaN;
    }
  });
  return { overhangs, all: { name: 'overhang', values: all }, steep: { name: 'ttymesh steep', values: steep } };
});

/** The scene in its default pose, with a mesh for each instance, as each has values of its own. */
export function withCornerFields(scene: Scene, added: readonly CornerField[]): Scene {
  const children: SceneNode[] = [];
  let start = 0;
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix, { materials }) => {
    const end = start + mesh.triangles.length;
    const fields = added
      .map(({ name, values }) => ({ name, width: 1, values: values.subarray(start, end) }))
      .filter(({ values }) => values.some((value) => !Number.isNaN(value)))
      .map((field) => ({ ...field, indices: sequence(end - start) }));
    start = end;
    children.push(
      createNode({
        mesh: fields.length > 0 ? createMesh({ ...mesh, fields: [...fields, ...(mesh.fields ?? [])] }) : mesh,
        materials,
        matrix: multiply(matrix, translation(scale(mesh.origin, -1))),
      }),
    );
  });
  return { ...scene, root: createNode({ children }) };
}
