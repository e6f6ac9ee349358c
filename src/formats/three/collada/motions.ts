// A Collada node has any list of transforms, and each of their numbers may have keys. So do our motions.

import { AnimationClip, Matrix4, Quaternion, Vector3 } from 'three';
import type { AnimationData, Library } from 'three-internals/collada/ColladaParser.js';
import { getOrCreate } from '../../../base/cached.ts';
import type { Animated, Track } from '../../../scene/keyframes.ts';
import type { TransformStep } from '../../../scene/transform.ts';
import type { Tally } from '../../tally.ts';
import { BAD_CHANNEL_NOTE, isUsableTrack, joinedTrack, mapAnimated } from '../clips.ts';
import type { XmlElement } from '../dom.ts';
import { numbersIn, referenceIn, WEIGHTS_SID } from './parser.ts';

const WIDTHS: Record<string, number> = { translate: 3, scale: 3, rotate: 4, matrix: 16 };
const MEMBERS: Record<string, number> = { X: 0, Y: 1, Z: 2, ANGLE: 3 };

/** Keys for one number of a transform, or for all if there is no `member`. */
interface Channel extends Track {
  readonly member?: number;
  readonly clip: number;
}

/** Blending the numbers of two turned matrices would shrink the model, so one with keys is taken apart. */
function stepsOfMatrix(rows: Animated): TransformStep[] {
  if (!rows.tracks?.some(Boolean)) return [{ kind: 'matrix', value: rows.value.slice(0, 12) }];
  const [move, turn, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  const parts = mapAnimated(rows, (list) => {
    new Matrix4().fromArray(list).transpose().decompose(move, turn, scale);
    return [...scale, ...turn, ...move];
  });
  const { value, tracks } = mapAnimated(parts, (list) => list.slice(3, 7));
  const spherical = tracks?.map((track): Track | undefined =>
    track?.interpolation === 'linear' ? { ...track, interpolation: 'spherical' } : track,
  );
  return [
    { kind: 'scale', ...mapAnimated(parts, (list) => list.slice(0, 3)) },
    { kind: 'quaternion', value, tracks: spherical },
    { kind: 'translate', ...mapAnimated(parts, (list) => list.slice(7)) },
  ];
}

/** A turn about any axis is one about x, between a turn of that axis to x and back. */
function stepsOfRotation(turn: Animated): TransformStep[] {
  const axis = new Vector3().fromArray(turn.value);
  if (axis.length() === 0) return [];
  const toAxis = new Quaternion().setFromUnitVectors(new Vector3(1, 0, 0), axis.normalize());
  return [
    { kind: 'quaternion', value: toAxis.clone().invert().toArray() },
    { kind: 'rotate', ...mapAnimated(turn, (list) => [list[3], 0, 0]) },
    { kind: 'quaternion', value: toAxis.toArray() },
  ];
}

/** A file without clips has one, of all its animations. */
function clipsIn(collada: XmlElement, { animations }: Library): { name: string; members: AnimationData[] }[] {
  const elements = new Map(collada.getElementsByTagName('animation').map((xml) => [xml.getAttribute('id'), xml]));
  const within = (xml: XmlElement | undefined): XmlElement[] =>
    xml ? xml.getElementsByTagName('animation', [xml]) : [];
  const clips = collada.getElementsByTagName('animation_clip').map((clip) => ({
    name: clip.getAttribute('name') ?? clip.getAttribute('id') ?? '',
    members: clip
      .all('instance_animation')
      .flatMap((instance) => within(elements.get(referenceIn(instance, 'url'))))
      .flatMap((xml) => animations[xml.getAttribute('id') ?? ''] ?? []),
  }));
  return clips.length > 0 ? clips : [{ name: '', members: Object.values(animations) }];
}

export interface ColladaMotions {
  readonly clips: AnimationClip[];
  /** Undefined if no clip moves the node. */
  stepsOf(node: XmlElement): TransformStep[] | undefined;
  /** `id` is that of a morph's source of weights. */
  weightsOf(id: string, value: number[]): Animated;
}

export function readMotions(collada: XmlElement, library: Library, tally: Tally): ColladaMotions {
  const channelsOf = new Map<string, Channel[]>();
  const clips: AnimationClip[] = [];
  for (const { name, members } of clipsIn(collada, library)) {
    let duration = -1;
    for (const { channels, samplers, sources } of members) {
      for (const { id, sid, member, indices, sampler } of Object.values(channels)) {
        const [times, values, kinds] = ['INPUT', 'OUTPUT', 'INTERPOLATION'].map(
          (semantic) => sources[samplers[sampler]?.inputs[semantic] ?? '']?.array ?? [],
        ) as [number[], number[], string[]];
        if (!(library.nodes[id] || sid === WEIGHTS_SID) || times.length === 0) continue;
        getOrCreate(channelsOf, `${id}/${sid}`, () => []).push({
          times,
          values,
          interpolation: kinds.length > 0 && kinds.every((kind) => kind === 'STEP') ? 'step' : 'linear',
          member: indices ? indices[0] + 4 * (indices[1] ?? 0) : MEMBERS[member ?? ''],
          clip: clips.length,
        });
        duration = Math.max(duration, times[times.length - 1], 0);
      }
    }
    if (duration !== -1) clips.push(new AnimationClip(name, duration, []));
  }

  function animated(channels: readonly Channel[], value: number[]): Animated {
    const usable = channels.filter((each) => isUsableTrack(each, each.member === undefined ? value.length : 1));
    tally.add(BAD_CHANNEL_NOTE, channels.length - usable.length);
    const find = (clip: number, member?: number): Track | undefined =>
      usable.find((channel) => channel.clip === clip && channel.member === member);
    const partsIn = (clip: number): (Track | undefined)[] => value.map((_, member) => find(clip, member));
    return { value, tracks: clips.map((_, clip) => find(clip) ?? joinedTrack(partsIn(clip), value)) };
  }

  function stepsOf(node: XmlElement): TransformStep[] | undefined {
    const transforms = node.childNodes.filter(({ nodeName }) => Object.hasOwn(WIDTHS, nodeName));
    const channelsAt = (xml: XmlElement): Channel[] =>
      channelsOf.get(`${node.getAttribute('id')}/${xml.getAttribute('sid')}`) ?? [];
    if (transforms.every((xml) => channelsAt(xml).length === 0)) return undefined;
    return transforms.reverse().flatMap((xml) => {
      const numbers = numbersIn(xml);
      const value = Array.from({ length: WIDTHS[xml.nodeName] }, (_, i) => numbers[i] || 0);
      const keyed = animated(channelsAt(xml), value);
      if (xml.nodeName === 'matrix') return stepsOfMatrix(keyed);
      return xml.nodeName === 'rotate' ? stepsOfRotation(keyed) : { kind: xml.nodeName as 'scale', ...keyed };
    });
  }
  return { clips, stepsOf, weightsOf: (id, value) => animated(channelsOf.get(`${id}/${WEIGHTS_SID}`) ?? [], value) };
}
