// A wireframe for a model whose own edges would run together: the curves in which some planes cut it.

import { cached, getOrCreate } from '../../base/cached.ts';
import { sequence } from '../../geometry/arrays.ts';
import { edgeRings, nextCorner, triangleOfCorner } from '../../geometry/corners.ts';
import { faceNormals } from '../../geometry/face-normals.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { mix } from '../../math/scalar.ts';
import { dot, pointBetween, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Style } from '../../render/styles.ts';
import type { Scene } from '../../scene/scene.ts';
import { directionAt } from './light.ts';
import { part, sceneOf, weldedTriangles } from './shapes.ts';
import { simplifiedScene } from './simplified.ts';
import { CLAY } from './stage.ts';

interface Slices {
  readonly planeCount: number;
  /** The triangles without the lines. */
  readonly solid: Scene;
  readonly mesh: Mesh;
  /** For each line of the mesh, the triangle that it lies on. */
  readonly triangleOfLine: readonly number[];
}

const slices = new WeakMap<Scene, Slices>();

/** Undefined for a scene that is drawn by its own edges. */
export const slicingOf = (scene: Scene): Slices | undefined => slices.get(scene);

/** What a style must draw of a model's triangles to make a wireframe. Slices are lines, which every style draws. */
export const wireMarks = (model: Scene): Style['marks'] => (slices.has(model) ? undefined : 'edges');

function sceneWith(own: Slices): Scene {
  const scene = sceneOf(part(own.mesh, CLAY));
  slices.set(scene, own);
  return scene;
}

type Plane = readonly [normal: Vec3, distance: number];

/** So many level ones and as many upright ones, like the parallels and meridians of a globe. */
function planesFor({ positions }: Mesh, count: number): Plane[] {
  const top = positions.reduce((most, value, at) => (at % 3 === 1 ? Math.max(most, value) : most), 0);
  return Array.from({ length: count }, (_, i): Plane[] => [
    [[0, 1, 0], mix(-top, top, (i + 1) / (count + 1))],
    [directionAt((180 * i) / count), 0],
  ]).flat();
}

function sliced(solid: Scene, count: number): Scene {
  const mesh = weldedTriangles(solid);
  const { triangles } = mesh;
  const points = Array.from({ length: mesh.positions.length / 3 }, (_, i) => vectorAt(mesh.positions, i));
  const [ends, triangleOfLine]: [Vec3[], number[]] = [[], []];
  for (const [normal, distance] of planesFor(mesh, count)) {
    // A hair off, as a plane of symmetry often runs along edges.
    const heights = points.map((point) => dot(point, normal) - distance - 1e-4);
    for (const [corner, from] of triangles.entries()) {
      const to = triangles[nextCorner(corner)];
      if (heights[from] < 0 === heights[to] < 0) continue;
      // A triangle that is cut has two such edges: one up through the plane, and one down.
      ends.push(pointBetween(points[from], points[to], heights[from] / (heights[from] - heights[to])));
      if (heights[from] < 0) triangleOfLine.push(triangleOfCorner(corner));
    }
  }
  const positions = new Float32Array([...points, ...ends].flat());
  const lines = sequence(ends.length).map((end) => points.length + end);
  return sceneWith({ planeCount: 2 * count, solid, mesh: createMesh({ positions, triangles, lines }), triangleOfLine });
}

const slicedScenes = cached((_: Scene) => new Map<number, Scene>());

/**
 * A centered scene's shape, with the lines in which `count` planes of each kind cut it. Its triangles are kept a few
 * pixels wide, as polygon offset goes by their slope.
 */
export const slicedScene = (scene: Scene, count: number): Scene =>
  getOrCreate(slicedScenes(scene), count, () => sliced(simplifiedScene(scene, 100 * count ** 2), count));

const facesOf = cached((mesh: Mesh) => ({
  normals: faceNormals(mesh),
  twins: edgeRings(mesh.triangles, sequence(mesh.positions.length / 3)),
}));

/** Slices that are half hidden no longer show a shape, so this adds the edges where it turns away from a far eye. */
export function outlined(model: Scene, toEye: Vec3): Scene {
  const own = slices.get(model);
  if (!own) return model;
  const { positions, triangles } = own.mesh;
  const { normals, twins } = facesOf(own.mesh);
  const isFront = (corner: number): boolean => {
    const at = 4 * triangleOfCorner(corner);
    return normals[at] * toEye[0] + normals[at + 1] * toEye[1] + normals[at + 2] * toEye[2] > 0;
  };
  const [lines, triangleOfLine] = [[...own.mesh.lines], [...own.triangleOfLine]];
  for (let corner = 0; corner < triangles.length; corner++) {
    if (!isFront(corner) || isFront(twins[corner])) continue;
    lines.push(triangles[corner], triangles[nextCorner(corner)]);
    triangleOfLine.push(triangleOfCorner(corner));
  }
  return sceneWith({
    ...own,
    mesh: createMesh({ positions, triangles, lines: Uint32Array.from(lines) }),
    triangleOfLine,
  });
}
