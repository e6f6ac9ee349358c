// Finds the one camera and the one color range of a sequence, by reading its frames one at a time.
import { setImmediate } from 'node:timers/promises';
import type { Steps } from '../base/steps.ts';
import { statsOf } from '../files/disk.ts';
import type { LoadedModel } from '../files/load.ts';
import type { Source } from '../files/source.ts';
import { stampOf } from '../files/watch.ts';
import { extentOf } from '../render/camera/extent.ts';
import { hullOf, joinHulls } from '../render/camera/hull.ts';
import { joinTones, toneOf } from '../render/effects/exposure.ts';
import { isoAnglesOf } from '../scene/iso-view.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW } from '../scene/view.ts';
import { type Envelope, surveyKey } from '../settings/envelope.ts';
import { type Choices, viewOf, withChanges } from '../settings/options.ts';
import { sceneInPose } from '../settings/pose.ts';
import { usualFieldOf } from '../settings/usual-coloring.ts';
import { MOST_LABELS, quantityOf } from './inspect/quantities.ts';

/** A sample of the frames has about this many bytes at most. A small file counts as a 512th of that. */
const SAMPLE_BYTES = 1 << 27;
const MOST_SAMPLED = 512;

/** All frames, or every second, fourth and so on, and the last. As a sequence grows, its sample mostly stays. */
export function sampleOfFrames(frames: readonly Source[]): Source[] {
  const sizes = frames.map(({ path }) => Math.max(statsOf(path)?.size ?? 0, SAMPLE_BYTES / MOST_SAMPLED));
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  let stride = 1;
  while (bytes / stride > SAMPLE_BYTES && 2 * stride < frames.length - 1) stride *= 2;
  return frames.filter((_, i) => i % stride === 0 || i === frames.length - 1);
}

/** `main` is the envelope of the frame that decides the up axis and the field, unless this is that frame. */
function* envelopeOf(scene: Scene, choices: Choices, main?: Envelope): Steps<Envelope> {
  const shot = { ...viewOf(scene, withChanges(choices, { envelope: main })), envelope: undefined };
  // Other settings may keep the usual field from showing, for now.
  const usualField = (main ?? { usualField: usualFieldOf(scene).name }).usualField;
  const { colorBy = usualField } = choices;
  const hull = hullOf(extentOf(scene, shot));
  yield;
  const quantity = colorBy === undefined ? undefined : yield* quantityOf(scene, shot, colorBy);
  const { up = DEFAULT_VIEW.up } = scene.view;
  const view = { ...scene.view, up, isoAngles: isoAnglesOf(scene, up) };
  return {
    hull: { ...hull, staging: { ...hull.staging, view } },
    tone: toneOf(scene),
    key: surveyKey(choices),
    usualField,
    colorBy,
    low: quantity?.usualLeast ?? quantity?.least ?? Infinity,
    high: quantity?.usualMost ?? quantity?.most ?? -Infinity,
    labels: quantity ? quantity.labels?.toSorted((a, b) => a - b) : [],
  };
}

function joinedLabels(some: readonly number[], others: readonly number[]): number[] | undefined {
  const all = [...new Set([...some, ...others])].sort((a, b) => a - b);
  return all.length <= MOST_LABELS ? all : undefined;
}

const joined = (main: Envelope, other: Envelope): Envelope => ({
  ...main,
  hull: joinHulls(main.hull, other.hull),
  tone: joinTones(main.tone, other.tone),
  low: Math.min(main.low, other.low),
  high: Math.max(main.high, other.high),
  labels: main.labels && other.labels && joinedLabels(main.labels, other.labels),
});

/** In a watch it remembers what it found in each file, so that a sequence that grows is not read again. */
export class Survey {
  private known = new Map<string, Envelope>();

  /**
   * Gives each frame as it has been read: the envelope of all so far, and its error if it has one. The last good frame
   * is the main one, as the first is often noise or all zeros. The first comes next, since those two mostly span the rest.
   */
  async *of(
    frames: readonly Source[],
    choices: Choices,
    load: (frame: Source) => Promise<LoadedModel>,
  ): AsyncGenerator<{ frame: Source; envelope?: Envelope; error?: unknown }> {
    const kept = new Map<string, Envelope>();
    let main: Envelope | undefined;
    let envelope: Envelope | undefined;
    for (const left = [...frames]; left.length > 0; ) {
      const frame = (main ? left.shift() : left.pop()) as Source;
      const lead = main && [main.usualField, main.hull.staging.view.up];
      const key = JSON.stringify([frame.path, stampOf(frame.path), surveyKey(choices), lead]);
      try {
        const own = this.known.get(key) ?? (await measureFrame(await load(frame), frame, choices, main));
        if (choices.watch) kept.set(key, own);
        main ??= own;
        envelope = envelope ? joined(envelope, own) : own;
        yield { frame, envelope };
      } catch (error) {
        yield { frame, envelope, error };
      }
    }
    this.known = kept;
  }
}

/** Lets keys be read between the steps. */
async function measureFrame(
  model: LoadedModel,
  { path }: Source,
  choices: Choices,
  main?: Envelope,
): Promise<Envelope> {
  const steps = envelopeOf(sceneInPose(model.scene, choices.joint, path), choices, main);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await setImmediate();
  }
}
