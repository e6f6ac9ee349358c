import { expect } from 'vitest';
import { sceneContents } from '../../src/analysis/measure.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { DEFAULT_CELL_SIZE } from '../../src/present/displays.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import * as inspector from '../../src/viewer/inspect/inspector.ts';
import { initialState } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';

/** Bit k of a corner's number is its side along axis k. The faces are −x, +x, −y, +y, −z and +z. */
const FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

/** Each box is a part. One with `inward` is the wall of a cavity, and `without` and `flipped` list faces. */
export function boxes(...list) {
  const [positions, triangles, parts] = [[], [], []];
  for (const { min, max, inward = false, without = [], flipped = [], name = '' } of list) {
    const [first, start] = [positions.length / 3, triangles.length / 3];
    for (let corner = 0; corner < 8; corner++)
      positions.push(...[0, 1, 2].map((k) => ((corner >> k) & 1 ? max : min)[k]));
    FACES.forEach((face, i) => {
      const [a, b, c, d] = (inward !== flipped.includes(i) ? face.toReversed() : face).map((corner) => first + corner);
      if (!without.includes(i)) triangles.push(a, b, c, a, c, d);
    });
    const none = { start: 0, end: 0 };
    parts.push({ name, material: 0, triangles: { start, end: triangles.length / 3 }, lines: none, points: none });
  }
  return createMesh({ positions: Float32Array.from(positions), triangles: Uint32Array.from(triangles), parts });
}

export const cube = (half, rest = {}) => ({ min: [-half, -half, -half], max: [half, half, half], ...rest });
export const sceneOf = (mesh, node = {}) => createScene(createNode({ mesh, ...node }));
export const shown = (scene, notes = []) => ({ status: 'shown', scene, contents: sceneContents(scene), notes });

/** A viewer at rest. */
export function open(scene, given = {}, paths = ['a.obj']) {
  const capabilities = { colors: 'truecolor', unicode: true, cellSize: DEFAULT_CELL_SIZE, displays: ['half'] };
  const sources = paths.map((path) => ({ path }));
  const state = initialState({ columns: 80, rows: 24, capabilities }, sources, { spin: 0, ...given });
  return update({ ...state, inspector }, { type: 'file', file: shown(scene) });
}

export const press = (state, ...names) => names.reduce((last, name) => update(last, { type: 'key', name }), state);
export const near = (values, digits = 6) => [...values].map((value) => expect.closeTo(value, digits));
