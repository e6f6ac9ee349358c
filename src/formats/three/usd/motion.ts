// A prim's transform and its time samples, as the steps of our transforms.

import { AnimationClip, type KeyframeTrack, Matrix4, type Object3D } from 'three';
import { type Animated, DEFAULT_POSE, type Track, valueAt } from '../../../scene/keyframes.ts';
import { matrixOfSteps, type TransformStep } from '../../../scene/transform.ts';
import { matrixOfColumns } from '../../gltf/skeleton.ts';
import type { Tally } from '../../tally.ts';
import { BAD_CHANNEL_NOTE, isUsableTrack, ownMotions } from '../clips.ts';
import { asNumbers, type Prim } from './prim.ts';

type Convert = (value: ArrayLike<number>) => readonly number[];

const RESET = '!resetXformStack!';

export const resetsTransform = (prim: Prim): boolean => prim.words('xformOpOrder').includes(RESET);

/** USD's rows are three.js's columns, as its vectors are rows. */
export const matrix4At = (values: ArrayLike<number>, index = 0): Matrix4 =>
  values.length >= 16 * (index + 1) ? new Matrix4().fromArray(values, 16 * index) : new Matrix4();

/** The steps of one operation, such as `rotateZYX`, in the order in which they apply. */
function stepsOfOperation(operation: string, isInverse: boolean): [TransformStep['kind'], Convert][] {
  const [, kind, axes] = /^(.*?)([XYZ]*)$/s.exec(operation) as string[];
  const sign = isInverse ? -1 : 1;
  const spread = (value: ArrayLike<number>, rest: number, only = axes): number[] =>
    [...'XYZ'].map((axis, i) => (only && only !== axis ? rest : value[axes.length === 1 ? 0 : i]));
  if (kind === 'translate') return [['translate', (value) => spread(value, 0).map((part) => sign * part)]];
  if (kind === 'scale') return [['scale', (value) => spread(value, 1).map((part) => part ** sign)]];
  if (kind === 'orient') return [['quaternion', (q) => [q[0], q[1], q[2], sign * q[3]]]];
  if (kind === 'transform') {
    return [['matrix', (value) => [...matrixOfColumns(isInverse ? matrix4At(value).invert().elements : value)]]];
  }
  const order = isInverse ? [...axes].reverse() : [...axes];
  return order.map((axis) => ['rotate', (value) => spread(value, 0, axis).map((angle) => sign * angle)]);
}

export function setMotion<Placed extends Object3D>(object: Placed, steps: readonly TransformStep[]): Placed {
  const rows = matrixOfSteps(steps, DEFAULT_POSE);
  object.matrix.fromArray([...rows, 0, 0, 0, 1]).transpose();
  object.matrixAutoUpdate = false;
  if (steps.some(({ tracks }) => tracks)) ownMotions.set(object, steps);
  return object;
}

/** A stage has one animation, of which this collects the tracks. */
export class StageClip {
  readonly morphTracks: KeyframeTrack[] = [];
  private end = 0;
  private readonly tally: Tally;

  constructor(tally: Tally) {
    this.tally = tally;
  }

  /** The default pose is that at the start. */
  animated(prim: Prim, name: string, convert: Convert, interpolation: Track['interpolation'] = 'linear'): Animated {
    const value = convert(asNumbers(prim.value(name)));
    const samples = prim.samples(name);
    if (!samples || samples.times.length < 2) return { value };
    const values = samples.values.flatMap((each) => convert(asNumbers(each)));
    const track = { times: samples.times, values, interpolation };
    if (!isUsableTrack(track, value.length)) {
      this.tally.add(BAD_CHANNEL_NOTE);
      return { value };
    }
    if (values.every((each, i) => each === value[i % value.length])) return { value };
    this.end = Math.max(this.end, samples.times[samples.times.length - 1]);
    return { value: valueAt({ value, tracks: [track] }, { clip: 0, time: 0 }), tracks: [track] };
  }

  step(prim: Prim, name: string, kind: TransformStep['kind'], convert: Convert): TransformStep {
    return { kind, ...this.animated(prim, name, convert, kind === 'quaternion' ? 'spherical' : 'linear') };
  }

  /** The operation that is listed last applies first. */
  stepsOf(prim: Prim): TransformStep[] {
    const order = prim.words('xformOpOrder');
    return order
      .slice(order.lastIndexOf(RESET) + 1)
      .reverse()
      .flatMap((entry) => {
        const name = entry.replace('!invert!', '');
        if (prim.metadata(name, 'spline') !== undefined) this.tally.add(BAD_CHANNEL_NOTE);
        if (prim.value(name) === undefined) return [];
        const steps = stepsOfOperation(name.split(':')[1] ?? '', name !== entry);
        return steps.map(([kind, convert]) => this.step(prim, name, kind, convert));
      });
  }

  /** `duration` is the stage's own, if it has one. */
  clips(duration: number): AnimationClip[] {
    return this.end > 0 ? [new AnimationClip('', duration > 0 ? duration : this.end, this.morphTracks)] : [];
  }
}
