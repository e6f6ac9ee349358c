// FBX's animation stacks.

import { AnimationClip } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import type { Animated, Track } from '../../../scene/keyframes.ts';
import type { Tally } from '../../tally.ts';
import { BAD_CHANNEL_NOTE, isUsableTrack, joinedTrack } from '../clips.ts';
import { arrayOf, type FbxDocument, type FbxNode, propertyOf } from './document.ts';

const TICKS_PER_SECOND = 46_186_158_000;
/** Bits of a key's flags. */
const [CONSTANT, CUBIC] = [2, 8];
/** Keys that are no further apart than this are frames, and show their curve's shape by themselves. */
const FRAME_SECONDS = 0.11;

export interface Takes {
  readonly clips: AnimationClip[];
  /** A property of an object, with its keys in each clip. */
  animated(node: FbxNode, property: string, absent: readonly number[]): Animated;
}

const changes = (curve: FbxNode): boolean => new Set(Array.from(arrayOf(curve, 'KeyValueFloat'))).size > 1;

/** Whether straight lines from key to key visibly differ from what the flags ask for. */
function losesShape({ times, values, interpolation }: Track, flags: readonly number[]): boolean {
  if (interpolation === 'step' || !flags.some((flag) => flag & (CONSTANT | CUBIC))) return false;
  return Array.from(times).some((time, i) => times[i + 1] - time > FRAME_SECONDS && values[i + 1] !== values[i]);
}

export function readTakes({ objects, linksTo, childrenOf }: FbxDocument, tally: Tally): Takes {
  const clips: AnimationClip[] = [];
  const takeOf = new Map<FbxNode, { clip: number; start: number }>();
  const hasGeometry = objects.some(({ name }) => name === 'Geometry');
  const stacks = objects.filter(({ name }) => name === 'AnimationStack');
  for (const stack of stacks) {
    const curveNodes = childrenOf(stack, 'AnimationLayer').flatMap((layer) => childrenOf(layer, 'AnimationCurveNode'));
    let [first, last] = [Infinity, -Infinity];
    const curves = curveNodes.flatMap((each) => linksTo(each, 'AnimationCurve'));
    for (const { node } of curves) {
      const times = arrayOf(node, 'KeyTime');
      if (times.length > 0) [first, last] = [Math.min(first, times[0]), Math.max(last, times[times.length - 1])];
    }
    // Exporters write one take even if nothing moves.
    if (!(first <= last) || (stacks.length === 1 && !curves.some(({ node }) => changes(node)))) continue;
    // The take's own span counts where it cuts the keys short.
    const [[from], [to]] = ['LocalStart', 'LocalStop'].map((name) => propertyOf(stack, name, [0]));
    const [start, stop] = from < Math.min(to, last) && first < to ? [from, Math.min(to, last)] : [first, last];
    for (const node of curveNodes) takeOf.set(node, { clip: clips.length, start });
    clips.push(new AnimationClip(stack.attrName, (stop - start) / TICKS_PER_SECOND, []));
  }

  function trackOf(curve: FbxNode | undefined, start: number): Track | undefined {
    const times = Float64Array.from(arrayOf(curve, 'KeyTime'), (ticks) => (ticks - start) / TICKS_PER_SECOND);
    if (times.length === 0) return undefined;
    const flags = Array.from(arrayOf(curve, 'KeyAttrFlags'));
    const interpolation = flags.length > 0 && flags.every((flag) => flag & CONSTANT) ? 'step' : 'linear';
    const track: Track = { times, values: arrayOf(curve, 'KeyValueFloat'), interpolation };
    if (hasGeometry && losesShape(track, flags)) tally.add('played {animation curve} straight from key to key');
    if (isUsableTrack(track, 1)) return track;
    tally.add(BAD_CHANNEL_NOTE);
    return undefined;
  }

  function readAnimated(object: FbxNode, property: string, absent: readonly number[]): Animated {
    const value = propertyOf(object, property.replace(' ', '_'), absent);
    const tracks: (Track | undefined)[] = [];
    for (const { node } of linksTo(object, 'AnimationCurveNode').filter((link) => link.property === property)) {
      const take = takeOf.get(node);
      const curves = linksTo(node, 'AnimationCurve');
      if (!take || curves.length === 0) continue;
      const names = value.length === 1 ? [curves[0].property] : ['d|X', 'd|Y', 'd|Z'];
      const parts = names.map((name) => trackOf(curves.find((link) => link.property === name)?.node, take.start));
      const still = names.map((name, i) => propertyOf(node, name ?? '', [value[i]])[0]);
      if (tracks[take.clip]) tally.add('left out {channel} of a further animation layer');
      tracks[take.clip] ??= joinedTrack(parts, still);
    }
    return { value, tracks };
  }
  const known = new Map<string, Animated>();
  const animated: Takes['animated'] = (object, property, absent) =>
    getOrCreate(known, `${object.id} ${property}`, () => readAnimated(object, property, absent));
  return { clips, animated };
}
