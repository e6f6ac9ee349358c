import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../base/cached.ts';
import type { Animated, Track } from '../../scene/keyframes.ts';
import type { Clip } from '../../scene/scene.ts';
import { gltfName } from './container.ts';
import type { GltfSource } from './source.ts';
import { allFinite } from './topology.ts';

type Path = GLTF.AnimationChannelTargetPath;

const PATHS: readonly string[] = ['translation', 'rotation', 'scale', 'weights'] satisfies Path[];

export interface Animations {
  readonly clips: Clip[];
  /** Those whose transform some clip changes. */
  readonly movedNodes: ReadonlySet<unknown>;
  /** A property of a node, with `value` wherever no clip changes it. It has no `tracks` if none does. */
  animated(node: number, path: Path, value: readonly number[]): Animated;
}

function readTrack({ accessors }: GltfSource, sampler: GLTF.IAnimationSampler, path: Path): Track {
  const even = path === 'rotation' ? 'spherical' : 'linear';
  return {
    times: accessors.floats(sampler.input),
    values: accessors.floats(sampler.output),
    interpolation: sampler.interpolation === 'STEP' ? 'step' : sampler.interpolation === 'CUBICSPLINE' ? 'cubic' : even,
  };
}

export function readAnimations(source: GltfSource): Animations {
  const tracksOf = new Map<string, Map<number, Track>>();
  const finiteness = new Map<unknown, boolean>();
  const isUsable = (list: ArrayLike<number>): boolean =>
    getOrCreate(finiteness, list, () => list.length > 0 && allFinite(list as Float32Array));
  const leaveOut = (): void => source.tally.add('left out {unsupported or damaged animation channel}');
  const clips: Clip[] = [];
  const movedNodes = new Set<unknown>();

  for (const animation of source.json.animations ?? []) {
    let duration = -1;
    for (const { sampler: index, target } of animation.channels ?? []) {
      const sampler = animation.samplers?.[index];
      const track = sampler && PATHS.includes(target?.path) && readTrack(source, sampler, target.path);
      if (!track || !isUsable(track.times) || !isUsable(track.values)) {
        leaveOut();
        continue;
      }
      getOrCreate(tracksOf, `${target.node} ${target.path}`, () => new Map()).set(clips.length, track);
      if (target.path !== 'weights') movedNodes.add(target.node);
      duration = Math.max(duration, track.times[track.times.length - 1], 0);
    }
    if (duration >= 0) clips.push({ name: gltfName(animation), duration });
  }

  function animated(node: number, path: Path, value: readonly number[]): Animated {
    const tracks: Track[] = [];
    for (const [clip, track] of tracksOf.get(`${node} ${path}`) ?? []) {
      const listsPerKey = track.interpolation === 'cubic' ? 3 : 1;
      if (track.values.length >= track.times.length * listsPerKey * value.length) tracks[clip] = track;
      else leaveOut();
    }
    return { value, tracks: tracks.length > 0 ? tracks : undefined };
  }
  return { clips, movedNodes, animated };
}
