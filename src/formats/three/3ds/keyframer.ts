// The keyframer places a 3DS file's meshes: in a hierarchy, as instances, and through time. three.js passes it over.

import { Group, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';
import type { Chunk } from 'three-internals/TDSLoader.js';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import type { Animated } from '../../../scene/keyframes.ts';
import { setSteps } from '../clips.ts';
import { chunksIn, floatsIn, withId } from './chunks.ts';

const [FIRST_NODE, OBJECT_NODE, LAST_NODE] = [0xb001, 0xb002, 0xb007];
const [HEADER, INSTANCE_NAME, PIVOT, NODE_ID] = [0xb010, 0xb011, 0xb013, 0xb030];
const [POSITION, ROTATION, SCALE] = [0xb020, 0xb021, 0xb022];
const FRAMES_PER_SECOND = 30;

type Key = { readonly time: number; readonly value: number[] };

/** A track has flags and two unused numbers. A key has a frame, and bits that say which spline settings follow. */
function keysIn(track: Chunk | undefined, width: number): Key[] {
  if (!track) return [];
  track.position += 10;
  const keys: Key[] = [];
  for (const count = track.readDWord(); keys.length < count && track.position < track.end; ) {
    const [frame, settings] = [track.readDWord() | 0, track.readWord()];
    for (let bit = 0; bit < 5; bit++) if (settings & (1 << bit)) track.position += 4;
    keys.push({ time: frame / FRAMES_PER_SECOND, value: floatsIn(track, width) });
  }
  if (!keys.every(({ value }) => value.every(Number.isFinite)))
    throw new InputError('damaged 3DS file: a key is not a number');
  return keys;
}

/** Each key turns on from the last, clockwise, and maybe several times round: so it becomes quarter turns at most. */
function orientationsOf(keys: readonly Key[]): Key[] {
  const orientation = new Quaternion();
  return keys.flatMap(({ time, value: [angle, ...axis] }, i) => {
    const length = i === 0 ? 1 : Math.min(Math.ceil(Math.abs(angle) / (Math.PI / 2)) || 1, 64);
    const turn = new Quaternion().setFromAxisAngle(new Vector3().fromArray(axis).normalize(), -angle / length);
    const span = i === 0 ? 0 : time - keys[i - 1].time;
    return Array.from({ length }, (_, k) => ({
      time: time - (span * (length - 1 - k)) / length,
      value: orientation.premultiply(turn).normalize().toArray(),
    }));
  });
}

function keyed(keys: readonly Key[], absent: number[]): Animated {
  const [times, values] = [keys.map(({ time }) => time), keys.flatMap(({ value }) => value)];
  const interpolation = absent.length === 4 ? 'spherical' : 'linear';
  return { value: keys[0]?.value ?? absent, tracks: keys.length > 1 ? [{ times, values, interpolation }] : [] };
}

/** A mesh's vertices are stored in place. This takes them back to its own axes, and then to the node's pivot. */
function instanceOf(mesh: Mesh, axes: Matrix4, [x = 0, y = 0, z = 0]: number[]): Mesh {
  const instance = mesh.clone();
  const mirror = new Matrix4().makeScale(axes.determinant() < 0 ? -1 : 1, 1, 1);
  instance.matrix.makeTranslation(-x, -y, -z).multiply(mirror).multiply(axes.clone().invert());
  instance.matrixAutoUpdate = false;
  return instance;
}

/** `axesOf` has each mesh with its own axes. Those that no node names stay where they are. */
export function placeMeshes(
  keyframer: Chunk | undefined,
  axesOf: Map<Mesh, Matrix4>,
): { root: Object3D; duration: number } {
  const root = new Group();
  const meshes = [...axesOf.keys()];
  const byName = new Map<string, Mesh[]>();
  for (const mesh of meshes) getOrCreate(byName, mesh.name, () => []).push(mesh);
  const unplaced = new Set(meshes);
  const byId = new Map<number, Object3D>();
  const parentIds = new Map<Object3D, number>();
  let duration = 0;
  for (const [index, node] of chunksIn(keyframer)
    .filter(({ id }) => id >= FIRST_NODE && id <= LAST_NODE)
    .entries()) {
    const parts = chunksIn(node);
    const header = withId(parts, HEADER);
    if (!header) continue;
    const name = header.readString();
    header.position += 4;
    const object = Object.assign(new Group(), { name: withId(parts, INSTANCE_NAME)?.readString() || name });
    parentIds.set(object, header.readWord());
    byId.set(withId(parts, NODE_ID)?.readWord() ?? index, object);
    const moves = keysIn(withId(parts, POSITION), 3);
    const turns = orientationsOf(keysIn(withId(parts, ROTATION), 4));
    // Some exporters write 0 for no scale.
    const scales = keysIn(withId(parts, SCALE), 3).map((key) => ({
      ...key,
      value: key.value.map((each) => each || 1),
    }));
    setSteps(object, [
      { kind: 'scale', ...keyed(scales, [1, 1, 1]) },
      { kind: 'quaternion', ...keyed(turns, [0, 0, 0, 1]) },
      { kind: 'translate', ...keyed(moves, [0, 0, 0]) },
    ]);
    for (const keys of [moves, turns, scales])
      if (keys.length > 1 && node.id === OBJECT_NODE) duration = Math.max(duration, keys[keys.length - 1].time);
    const pivot = floatsIn(withId(parts, PIVOT), 3);
    for (const mesh of node.id === OBJECT_NODE ? (byName.get(name) ?? []) : []) {
      object.add(Object.assign(instanceOf(mesh, axesOf.get(mesh) as Matrix4, pivot), { name: object.name }));
      unplaced.delete(mesh);
    }
  }
  for (const [object, id] of parentIds) {
    // A parent comes before its children, which rules out cycles.
    const parent = byId.get(id);
    (parent?.parent && parent !== object ? parent : root).add(object);
  }
  for (const mesh of unplaced) root.add(mesh);
  return { root, duration };
}
