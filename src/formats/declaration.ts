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

/** `setting` gives a number from an FBX file's GlobalSettings. */
export function fbxDeclaration(setting: (name: string) => number | undefined): Declaration {
  const [centimeters, axis = 1, sign = 1] = ['UnitScaleFactor', 'UpAxis', 'UpAxisSign'].map(setting);
  const axes: View['up'][] = sign < 0 ? ['-x', '-y', '-z'] : ['x', 'y', 'z'];
  return { meters: centimeters && centimeters / 100, up: axes[axis], inSceneFile: { up: 'y' } };
}

/** From the text of a Collada file's `meter` and `up_axis`. The defaults are those of the specification. */
export function colladaDeclaration(meter: string | null | undefined, upAxis = ''): Declaration {
  const meters = Number(meter?.replace(',', '.') ?? 1);
  const up = upAxis === 'X_UP' ? 'x' : upAxis === 'Z_UP' ? 'z' : 'y';
  return { meters, up, inSceneFile: uprightAndScaled(up, scaleOrOne(meters)) };
}

/** The master scale is no unit: most programs write 1 whatever theirs is. */
export const threeDsDeclaration = (masterScale?: number): Declaration => ({
  up: 'z',
  inSceneFile: uprightAndScaled('z', 1 / scaleOrOne(masterScale)),
});
