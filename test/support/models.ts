import assert from 'node:assert/strict';
import { sceneArea, sceneContents } from '../../src/analysis/measure.ts';
import { InputError } from '../../src/base/errors.ts';
import { readModel } from '../../src/formats/read-model.ts';
import { listAttributes } from '../../src/geometry/attributes.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';

/** Reads a model from memory, through the same door as a file. */
export function read(content, extension = '', sideFiles = {}) {
  return readModel(content.whole ? content : new Uint8Array(Buffer.from(content)), extension, {
    readSideFile: async (name) => (Object.hasOwn(sideFiles, name) ? Buffer.from(sideFiles[name]) : undefined),
    readModel: () => Promise.reject(new InputError('not found')),
    progress: async () => {},
  });
}

export const meshOf = async (...words: Parameters<typeof read>) => (await read(...words)).scene.root.mesh;

export const figuresOf = ({ scene }) => ({ ...sceneContents(scene), area: sceneArea(scene), ...sceneBounds(scene) });

/** Throws unless a mesh keeps the promises that the renderer relies on. */
export function assertSound({ mesh, materials }) {
  const { positions, triangles, lines, points, parts } = mesh;
  const count = positions.length / 3;
  assert(Number.isInteger(count) && [...positions, ...mesh.origin].every(Number.isFinite), 'positions are finite');
  const used = new Set([...triangles, ...lines, ...points]);
  assert(used.size === count && [...used].every((index) => index < count), 'each position is used, and no other');
  for (const [kind, size] of Object.entries({ triangles: 3, lines: 2, points: 1 })) {
    const starts = [...parts.map((part) => part[kind].start), mesh[kind].length / size];
    assert.deepEqual(starts, [0, ...parts.map((part) => part[kind].end)], `the parts cover the ${kind}`);
  }
  assert(
    parts.every(({ material }) => materials[material]),
    'each part has a material',
  );
  for (const { name, width, values, indices } of listAttributes(mesh)) {
    assert.equal((indices ?? values).length, indices ? triangles.length : count * width, `${name} are complete`);
    assert(!indices?.some((index) => index !== NO_VALUE && (index + 1) * width > values.length), `${name} exist`);
  }
  assert(!mesh.bodyColors?.values.some((value) => !(value >= 0 && value <= 1)), 'colors are in range');
  assert(!mesh.alphas?.values.some((value) => !(value >= 0 && value <= 1)), 'alphas are in range');
}
