import { sceneContents } from '../../analysis/measure.ts';
import { cached } from '../../base/cached.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { type Rgb, WHITE } from '../../image/color.ts';
import {
  determinant,
  identity,
  inOrder,
  type Matrix,
  scaling,
  transformPoint,
  translation,
} from '../../math/matrix.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { createMaterial } from '../../scene/material.ts';
import { createNode, createScene, type Scene, type SceneNode } from '../../scene/scene.ts';

/** Each face is convex, and lists its corners counterclockwise as seen from outside. */
export function polygons(points: readonly Vec3[], faces: readonly (readonly number[])[]): Mesh {
  const fans = faces.flatMap((face) =>
    face.slice(2).map((corner, i) => ({
      corners: [face[0], face[i + 1], corner],
      diagonals: (i > 0 ? 1 : 0) | (i < face.length - 3 ? 4 : 0),
    })),
  );
  return createMesh({
    positions: new Float32Array(points.flat()),
    triangles: new Uint32Array(fans.flatMap(({ corners }) => corners)),
    diagonals: Uint8Array.from(fans, ({ diagonals }) => diagonals),
  });
}

export const polygon = (...points: Vec3[]): Mesh => polygons(points, [[...points.keys()]]);

/** An outline, counterclockwise in x and y, drawn out to `depth` on each side of z = 0. */
export function prism(outline: readonly (readonly [number, number])[], depth: number): Mesh {
  const count = outline.length;
  const front = [...outline.keys()];
  const sides = front.map((i) => [i, i + count, ((i + 1) % count) + count, (i + 1) % count]);
  const points = [depth, -depth].flatMap((z) => outline.map(([x, y]): Vec3 => [x, y, z]));
  return polygons(points, [front, front.map((i) => 2 * count - 1 - i), ...sides]);
}

/** Of radius 1, with `around` faces about its equator, and the true normal at each vertex. */
export function ballMesh(around: number): Mesh {
  const down = around / 2;
  const points: Vec3[] = [];
  const triangles: number[] = [];
  for (let row = 0; row <= down; row++) {
    for (let column = 0; column < around; column++) {
      const [fromTop, turn] = [(Math.PI * row) / down, (2 * Math.PI * column) / around];
      points.push([Math.sin(fromTop) * Math.sin(turn), Math.cos(fromTop), Math.sin(fromTop) * Math.cos(turn)]);
      const [here, next] = [row * around + column, row * around + ((column + 1) % around)];
      if (row < down - 1) triangles.push(here, here + around, next + around);
      if (row > 0 && row < down) triangles.push(here, next + around, next);
    }
  }
  const positions = new Float32Array(points.flat());
  return createMesh({ positions, triangles: new Uint32Array(triangles), normals: { values: positions } });
}

export const BALL = ballMesh(40);

/** It reaches 1 along each axis. */
// biome-ignore format: an outline
export const CUBE = prism([[-1, -1], [1, -1], [1, 1], [-1, 1]], 1);

// biome-ignore format: an outline
export const HOUSE = prism([[-0.6, -0.6], [0.6, -0.6], [0.6, 0.2], [0, 0.75], [-0.6, 0.2]], 0.7);

export const part = (mesh: Mesh, bodyColor: Rgb, matrix: Matrix = identity()): SceneNode =>
  createNode({ mesh, matrix, materials: [createMaterial({ bodyColor })] });

/** A box that reaches `half` from its center along each axis. */
export const block = (color: Rgb, half: Vec3, center: Vec3 = [0, 0, 0]): SceneNode =>
  part(CUBE, color, inOrder(scaling(half), translation(center)));

export const ball = (color: Rgb, radius = 1, center: Vec3 = [0, 0, 0]): SceneNode =>
  part(BALL, color, inOrder(scaling([radius, radius, radius]), translation(center)));

export const group = (matrix: Matrix, ...children: SceneNode[]): SceneNode => createNode({ matrix, children });

export const sceneOf = (...children: SceneNode[]): Scene => createScene(createNode({ children }));

export const moved = (scene: Scene, matrix: Matrix): Scene => createScene(group(matrix, scene.root));

/** All of a scene's triangles as one mesh, in their order. Corners that are in one place share a vertex. */
export const weldedTriangles = cached((scene: Scene): Mesh => {
  const contents = sceneContents(scene);
  const [positions, triangles] = [new Float32Array(3 * contents.vertices), new Uint32Array(3 * contents.triangles)];
  let [vertices, corners] = [0, 0];
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix) => {
    // A mirror turns the corners' order around.
    const order = determinant(matrix) < 0 ? [2, 1, 0] : [0, 1, 2];
    for (let first = 0; first < mesh.triangles.length; first += 3) {
      for (const k of order) triangles[corners++] = vertices + mesh.triangles[first + k];
    }
    for (let vertex = 0; vertex < mesh.positions.length / 3; vertex++) {
      positions.set(transformPoint(matrix, vectorAt(mesh.positions, vertex)), 3 * vertices++);
    }
  });
  const firsts = firstAtSamePosition(positions);
  return createMesh({ positions, triangles: triangles.map((vertex) => firsts[vertex]) });
});

/** The same as a white scene, in which each triangle has three vertices of its own. */
export const looseTriangles = cached((scene: Scene): Scene => {
  const { positions, triangles } = weldedTriangles(scene);
  const loose = createMesh({ positions: pickRows(positions, 3, triangles), triangles: sequence(triangles.length) });
  return sceneOf(part(loose, WHITE));
});

/** For a pane that holds only marks, or nothing at all. */
export const EMPTY_SCENE = sceneOf();
