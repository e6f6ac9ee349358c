import { type AnimationClip, InterpolateDiscrete, type KeyframeTrack, type Object3D } from 'three';
import { getOrCreate } from '../../base/cached.ts';
import { type Animated, DEFAULT_POSE, type Track, valueAt } from '../../scene/keyframes.ts';
import type { Clip } from '../../scene/scene.ts';
import { matrixOfSteps, type TransformStep } from '../../scene/transform.ts';
import { printableLine } from '../reader.ts';
import type { Tally } from '../tally.ts';

export const BAD_CHANNEL_NOTE = 'left out {unsupported or damaged animation channel}';

/** A track's name is its object's name or uuid, and then a property. */
const TARGET = /^(.*)\.(position|quaternion|scale|morphTargetInfluences(?:\[\d+\])?)$/s;

/** For a format whose transforms are more than a scale, a turn and a move. Tracks are by the index of the clip. */
export const ownMotions = new WeakMap<Object3D, readonly TransformStep[]>();

/** Gives an object its transform as steps, which may have keys. */
export function setSteps(object: Object3D, steps: readonly TransformStep[]): void {
  object.matrix.fromArray([...matrixOfSteps(steps, DEFAULT_POSE), 0, 0, 0, 1]).transpose();
  object.matrixAutoUpdate = false;
  ownMotions.set(object, steps);
}

const ownWeights = new WeakMap<Object3D, Animated>();

/** Gives a mesh the weights of all its morph targets, which may have keys. */
export const setWeights = (mesh: Object3D, weights: Animated): void => void ownWeights.set(mesh, weights);

export interface TreeAnimation {
  readonly clips: Clip[];
  /** Undefined if no clip moves the object. */
  motionOf(object: Object3D): readonly TransformStep[] | undefined;
  weightsOf(object: Object3D, value: readonly number[]): Animated;
}

export const isUsableTrack = ({ times, values }: Track, width: number): boolean =>
  times.length > 0 &&
  values.length === times.length * width &&
  [times, values].every((list) => Array.prototype.every.call(list, Number.isFinite));

/** One track for a list of numbers that each have their own, or else keep their `value`. */
export function joinedTrack(parts: readonly (Track | undefined)[], value: readonly number[]): Track | undefined {
  const times = [...new Set(parts.flatMap((part) => Array.from(part?.times ?? [])))].sort((a, b) => a - b);
  if (times.length === 0) return undefined;
  const singles = value.map((own, i) => ({ value: [own], tracks: [parts[i]] }));
  const values = new Float64Array(times.length * value.length);
  for (const [key, time] of times.entries()) {
    for (const [i, single] of singles.entries()) values[key * value.length + i] = valueAt(single, { clip: 0, time })[0];
  }
  const isStepped = parts.every((part) => !part || part.interpolation === 'step');
  return { times, values, interpolation: isStepped ? 'step' : 'linear' };
}

/** The same keys with other values. */
export function mapAnimated({ value, tracks }: Animated, change: (list: readonly number[]) => number[]): Animated {
  const listOf = ({ values }: Track, key: number): number[] => value.map((_, i) => values[key * value.length + i]);
  const mapTrack = (track: Track): Track => ({
    ...track,
    values: Array.from(track.times).flatMap((_, key) => change(listOf(track, key))),
  });
  return { value: change(value), tracks: tracks?.map((track) => track && mapTrack(track)) };
}

function convertTrack(track: KeyframeTrack, property: string): Track {
  const even = property === 'quaternion' ? 'spherical' : 'linear';
  const interpolation = track.getInterpolation() === InterpolateDiscrete ? 'step' : even;
  return { times: track.times, values: track.values, interpolation };
}

export function readClips(root: Object3D, sources: readonly AnimationClip[], tally: Tally): TreeAnimation {
  const objects = new Set([root]);
  const uuids = new Map([['', root.uuid]]);
  for (const { name, uuid, children } of objects) {
    if (!uuids.has(name)) uuids.set(name, uuid);
    for (const child of children) objects.add(child);
  }
  const tracksOf = new Map<string, Track[]>();
  for (const [clip, { tracks }] of sources.entries()) {
    for (const track of tracks) {
      const [, object, property] = TARGET.exec(track.name) ?? [];
      if (!property) continue;
      getOrCreate(tracksOf, `${uuids.get(object) ?? object} ${property}`, () => [])[clip] = convertTrack(
        track,
        property,
      );
    }
  }

  function animated({ uuid }: Object3D, property: string, value: readonly number[]): Animated {
    const tracks = tracksOf.get(`${uuid} ${property}`)?.map((track) => {
      if (isUsableTrack(track, value.length)) return track;
      tally.add(BAD_CHANNEL_NOTE);
      return undefined;
    });
    return { value, tracks };
  }

  function motionOf(object: Object3D): readonly TransformStep[] | undefined {
    const steps = ownMotions.get(object) ?? [
      { kind: 'scale', ...animated(object, 'scale', object.scale.toArray()) },
      { kind: 'quaternion', ...animated(object, 'quaternion', object.quaternion.toArray()) },
      { kind: 'translate', ...animated(object, 'position', object.position.toArray()) },
    ];
    return steps.some(({ tracks }) => tracks?.some(Boolean)) ? steps : undefined;
  }

  function weightsOf(object: Object3D, value: readonly number[]): Animated {
    const own = ownWeights.get(object);
    if (own) return own;
    const whole = animated(object, 'morphTargetInfluences', value);
    const singles = value.map((each, i) => animated(object, `morphTargetInfluences[${i}]`, [each]));
    const partsIn = (clip: number): (Track | undefined)[] => singles.map(({ tracks }) => tracks?.[clip]);
    return { value, tracks: sources.map((_, clip) => whole.tracks?.[clip] ?? joinedTrack(partsIn(clip), value)) };
  }

  const clips = sources.map(({ name, duration }) => ({
    name: printableLine(String(name ?? '')),
    duration: duration > 0 && duration < Infinity ? duration : 0,
  }));
  return { clips, motionOf, weightsOf };
}
