import { inOrder, transposed } from '../math/matrix.ts';
import { anglesOfRotation, quaternionOfRotation, rotationOfAngles, rotationOfQuaternion } from '../math/rotation.ts';
import { aimedView, cameraOf, middleOf } from '../picture/aim.ts';
import type { Canvas } from '../render/camera/camera.ts';
import { orientationOf } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import type { Shot } from '../settings/inspection.ts';

/**
 * How the picture lags behind its settings just after they change. The settings jump at once and the lag dies away, so
 * the picture ends exactly on them, and a spin or a drag goes on meanwhile.
 */
export interface Glide {
  readonly startsAt: number;
  readonly endsAt: number;
  /** A quaternion, in screen axes. */
  readonly turn: readonly number[];
  readonly zoomRatio: number;
  readonly pan: readonly [x: number, y: number];
}

/** A change to one of these is eased. */
export const GLIDING_FIELDS = ['view', 'up', 'turn', 'rotate', 'zoom', 'pan', 'center'] as const;

const SHORTEST_SECONDS = 0.14;
const LONGEST_SECONDS = 0.55;

/** The lag with which `to` looks as `from` did. There is none if nobody could see it, or for the walking camera. */
export function glideBetween(
  scene: Scene,
  from: Shot,
  to: Shot,
  canvas: Canvas,
  now: number,
  leastSeconds = 0,
): Glide | undefined {
  if (from.position || to.position) return undefined;
  const turn = quaternionOfRotation(inOrder(transposed(orientationOf(to)), orientationOf(from)));
  // Named views differ in their framing too, so the cameras are compared and not the settings.
  const [was, is] = [from, { ...to, rotate: turned(to, turn) }].map((shot) => {
    const view = aimedView(scene, shot, canvas);
    const { lens } = cameraOf(scene, view, canvas);
    return { scale: lens.scaleX, pan: middleOf(lens).map((middle, i) => view.pan[i] - middle) };
  });
  const zoomRatio = was.scale / is.scale;
  const distance = Math.acos(Math.min(1, turn[3])) + Math.abs(Math.log(zoomRatio)) / 3;
  const pan = [was.pan[0] - is.pan[0], was.pan[1] - is.pan[1]] as const;
  if (!(distance + Math.hypot(...pan) * to.zoom > 1e-3)) return undefined;
  const seconds = SHORTEST_SECONDS + (LONGEST_SECONDS - SHORTEST_SECONDS) * Math.min(1, distance / 2);
  return { startsAt: now, endsAt: now + Math.max(seconds, leastSeconds), turn, zoomRatio, pan };
}

const turned = ({ rotate }: Shot, quaternion: readonly number[]): Shot['rotate'] =>
  anglesOfRotation(inOrder(rotationOfAngles(rotate), rotationOfQuaternion(quaternion)));

/** The share of a glide that is left. It starts fast, so that a key is answered at once. */
export const lagAt = ({ startsAt, endsAt }: Pick<Glide, 'startsAt' | 'endsAt'>, now: number): number =>
  ((endsAt - now) / (endsAt - startsAt)) ** 2;

/** What is on screen at this moment. */
export function glided<T extends Shot>(shot: T, glide: Glide | undefined, now: number): T {
  if (!glide || now >= glide.endsAt) return shot;
  const { turn, zoomRatio, pan } = glide;
  const lag = lagAt(glide, now);
  // A pan that keeps step with the width of the view makes a zoom head straight for its goal.
  const panLag = Math.abs(zoomRatio - 1) < 1e-6 ? lag : (zoomRatio ** -lag - 1) / (1 / zoomRatio - 1);
  return {
    ...shot,
    rotate: turned(shot, [turn[0] * lag, turn[1] * lag, turn[2] * lag, turn[3] * lag + 1 - lag]),
    zoom: shot.zoom * zoomRatio ** lag,
    pan: [shot.pan[0] + pan[0] * panLag, shot.pan[1] + pan[1] * panLag],
  };
}
