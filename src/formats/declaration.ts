import type { Matrix } from '../math/matrix.ts';
import { uprightRotation } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';

/** What a file says about its unit and its axes. */
export interface Declaration {
  /** The length of the file's unit, if it is known. */
  readonly meters?: number;
  /** y, unless it is given. */
  readonly up?: View['up'];
  /** It may never change for a format that scene files could already include. */
  readonly inSceneFile?: Scene['inSceneFile'];
}

/** A scale that a file gives, unless it is useless. */
export const scaleOrOne = (scale = 1): number => (scale > 0 && scale < Infinity ? scale : 1);

/** How version 1 scene files place most formats that came through assimp. Its scale is in single precision. */
export function uprightAndScaled(up: View['up'], scale = 1): { up: 'y'; matrix: Matrix } {
  return { up: 'y', matrix: uprightRotation(up).map((value) => Math.round(value) * Math.fround(scale)) };
}
