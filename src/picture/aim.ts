import { transformPoint } from '../math/matrix.ts';
import { type Camera, type Canvas, createCamera, type Lens } from '../render/camera/camera.ts';
import { onGround } from '../render/effects/ground.ts';
import { lightsOf } from '../render/lights.ts';
import { STYLE_TABLE } from '../render/styles.ts';
import type { Scene } from '../scene/scene.ts';
import type { Light, View } from '../scene/view.ts';
import type { Shot } from '../settings/inspection.ts';
import { viewFrom } from './walk.ts';

/** The camera that the renderer will use, which fits the ground too. */
export function cameraOf(framedBy: Scene, view: View, canvas: Canvas): Camera {
  const { framed } = onGround({ drawn: framedBy, framed: framedBy }, view, STYLE_TABLE[view.style]);
  return createCamera(framed, view, canvas);
}

/** The point of the plane z = 0, in view space, that is in the middle of the canvas. */
export const middleOf = (lens: Lens): [x: number, y: number] => [
  (lens.width / 2 - lens.centerX) / lens.scaleX,
  (lens.height / 2 - lens.centerY) / lens.scaleY,
];

/** The lights in effect, with those that were moved. */
export const lightsIn = (scene: Scene, shot: Shot): Light[] =>
  lightsOf(scene, shot).map((light, i) => {
    const { vector = light.vector, color = light.color } = shot.moveLight?.findLast(({ index }) => index === i) ?? {};
    return { kind: light.kind, vector, color };
  });

/** A shot as the renderer takes it: lights are moved, a section turns culling off, and `center` and `position` become a pan. */
export function aimedView(framedBy: Scene, given: Shot, canvas: Canvas): View {
  const lit = given.moveLight ? { ...given, lights: lightsIn(framedBy, given), keyLight: undefined } : given;
  const shot = lit.section ? { ...lit, cull: false } : lit;
  if (shot.position) return viewFrom(shot.position, shot, canvas, (view) => cameraOf(framedBy, view, canvas));
  if (!shot.center) return shot;
  const { toView, lens } = cameraOf(framedBy, { ...shot, pan: [0, 0] }, canvas);
  const [x, y, z] = transformPoint(toView, shot.center);
  const [middleX, middleY] = middleOf(lens);
  const w = 1 - z * lens.perspective;
  return { ...shot, pan: [shot.pan[0] + middleX * w - x, shot.pan[1] + middleY * w - y] };
}
