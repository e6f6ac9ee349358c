// What the frames of a sequence share, so that they have one camera, one exposure and one color range.

import { mix } from '../math/scalar.ts';
import { extentOf } from '../render/camera/extent.ts';
import { type Hull, hullBoxScene, hullScene } from '../render/camera/hull.ts';
import type { Tone } from '../render/effects/exposure.ts';
import type { Scene } from '../scene/scene.ts';
import { rangeOnMap } from './color-kinds.ts';
import type { Shot } from './inspection.ts';
import type { Choices } from './options.ts';

/** The space and the values that the frames take up. It is plain data, and small. */
export interface Envelope {
  /** The settings that it was found with. */
  readonly key: string;
  readonly hull: Hull;
  readonly tone?: Tone;
  /** What the frames are colored by when the user does not say. */
  readonly usualField?: string;
  /** The field whose values run from `low` to `high`. */
  readonly colorBy?: string;
  readonly low: number;
  readonly high: number;
  /** All its values, in order, if they stand for kinds and so need no range. */
  readonly labels?: readonly number[];
}

/** Frames a second. */
export const USUAL_RATE = 10;

/** The settings that an envelope depends on, as text. */
export const surveyKey = ({ colorBy, up, plain, joint }: Choices): string =>
  JSON.stringify([colorBy, up, plain, joint]);

/** What the camera fits in place of the frame. */
export const sequenceFraming = ({ envelope, box }: Pick<Shot, 'envelope' | 'box'>): Scene | undefined =>
  envelope && (box ? hullBoxScene : hullScene)(envelope.hull);

/** With the sequence's range, unless one was given or the envelope is of another field. */
function withSequenceRange(shot: Shot): Shot {
  const { envelope, range, colorBy, colormap } = shot;
  if (!envelope || range || colorBy !== envelope.colorBy) return shot;
  const { low, high, labels } = envelope;
  if (!(low < high) || (labels && !colormap)) return shot;
  return { ...shot, range: rangeOnMap(low, high, colormap) };
}

/** A section's percent is of all the frames, so that its plane holds still. */
function withSequenceCut(shot: Shot): Shot {
  const { envelope, section } = shot;
  if (!envelope || !section?.isPercent) return shot;
  const { min, max } = extentOf(hullScene(envelope.hull), shot).bounds;
  const axis = 'xyz'.indexOf(section.axis);
  return {
    ...shot,
    section: { ...section, position: mix(min[axis], max[axis], section.position / 100), isPercent: false },
  };
}

/** Settles what would otherwise follow from the frame alone. */
export const withinEnvelope = (_frame: Scene, shot: Shot): Shot => withSequenceCut(withSequenceRange(shot));
