import { WHITE } from '../image/color.ts';
import { inOrder, transformDirection, transformPoint } from '../math/matrix.ts';
import { vectorAt } from '../math/vector.ts';
import { momentOf } from '../scene/instances.ts';
import { valueAt } from '../scene/keyframes.ts';
import { orientationOf } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import type { Light, View } from '../scene/view.ts';
import { extentOf } from './camera/extent.ts';

/** A photographer's three lights: the key from the upper left, a cool fill from the right, and a rim from behind. */
const DEFAULT_RIG: readonly Light[] = [
  { kind: 'directional', vector: [-0.58, 0.6, 0.55], color: WHITE },
  { kind: 'directional', vector: [0.9, -0.15, 0.4], color: [0.15, 0.17, 0.21] },
  { kind: 'directional', vector: [0.7, 0.45, -0.6], color: [0.36, 0.42, 0.52] },
];

/** The lights in effect, in screen axes, the main one first. */
export function lightsOf(scene: Scene, view: View): Light[] {
  const lights =
    view.lights.length > 0 ? view.lights : scene.lights.length > 0 ? sceneLights(scene, view) : DEFAULT_RIG;
  const [main, ...others] = lights;
  const { vector = main.vector, color = main.color } = view.keyLight ?? {};
  return [{ kind: main.kind, vector, color }, ...others];
}

function sceneLights(scene: Scene, view: View): Light[] {
  const moment = momentOf(scene, view);
  const toScreen = inOrder(extentOf(scene, view).toUnit, orientationOf(view));
  return scene.lights.map(({ kind, space, vector, color }) => {
    const given = vectorAt(valueAt(vector, moment));
    const turned = kind === 'point' ? transformPoint(toScreen, given) : transformDirection(orientationOf(view), given);
    return { kind, vector: space === 'scene' ? turned : given, color: vectorAt(valueAt(color, moment)) };
  });
}
