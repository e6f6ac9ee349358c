import { cached, getOrCreate } from '../../base/cached.ts';
import { DEMOS } from '../../files/demos.ts';
import { loadModelFile } from '../../files/load.ts';
import { BLACK, fromSrgb, type Rgb, WHITE } from '../../image/color.ts';
import { identity, inOrder, transformDirection, transformPoint, transposed } from '../../math/matrix.ts';
import { anglesOfRotation } from '../../math/rotation.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import type { ColorDepth } from '../../present/capabilities.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { orientationOf, rotationOfEye, uprightRotation } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import { DEFAULT_VIEW, type View } from '../../scene/view.ts';
import { forEachPointBatch } from '../../scene/world-points.ts';
import { ball, HOUSE, moved, part, sceneOf } from './shapes.ts';

/** The background of the pictures, in any theme. Black and white things both stand out from it. */
export const STAGE = fromSrgb(0.17, 0.19, 0.24);
/** With fewer colors the background is one from the palette, as any other would be dithered into a pattern. */
export const stageFor = (colors: ColorDepth): Rgb =>
  colors === '256' ? fromSrgb(48 / 255, 48 / 255, 48 / 255) : colors === '16' ? BLACK : STAGE;
export const CLAY = fromSrgb(0.9, 0.84, 0.76);

/** What the camera frames. As no turn changes its outline, the scale holds still. */
export const UNIT_BALL = sceneOf(ball(WHITE));

export const COTTAGE = sceneOf(part(HOUSE, CLAY));

/** What every step starts from. Effects are off, as they would add to what the formulas say. */
export const BASE_VIEW: Partial<View> = {
  view: 'front',
  eye: 5,
  shadows: false,
  occlusion: false,
  outlines: false,
};

/** Flat colors, with no light to change them. */
export const UNLIT: Partial<View> = {
  plain: true,
  ambient: 1,
  lights: [{ kind: 'directional', vector: [0, 0, 1], color: BLACK }],
};

/** Shows the z-buffer itself, which is black where nothing was drawn. */
export const DEPTH_VIEW: Partial<View> = { style: 'depth', background: BLACK };

/** A view's `rotate`, for an eye some degrees around toward +x, and some above. */
export const seenFrom = (around: number, above: number): Vec3 => anglesOfRotation(rotationOfEye([around, above]));

/** Takes a point or direction in screen axes back to the scene's. */
export const fromScreen = (view: View, point: Vec3): Vec3 => transformDirection(transposed(orientationOf(view)), point);

export const toScreen = (view: View, point: Vec3): Vec3 => transformPoint(orientationOf(view), point);

export const inUnitBall = cached((scene: Scene): Scene => {
  const upright = uprightRotation(scene.view.up ?? 'y');
  return moved(scene, inOrder(extentOf(scene, DEFAULT_VIEW).toUnit, upright));
});

const DIRECTIONS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z): Vec3 => [x, y, z])));

/** A few vertices that stick out, each the farthest in some direction. They are easy to follow by eye. */
export const extremeVertices = cached((scene: Scene): Vec3[] => {
  const found = DIRECTIONS.filter((way) => way.some(Boolean)).map((way) => ({ way, reach: -Infinity, at: way }));
  forEachPointBatch(scene, [DEFAULT_POSE], identity(), (points) => {
    for (const best of found) {
      const [x, y, z] = best.way;
      for (let i = 0; i < points.length; i += 3) {
        const reach = x * points[i] + y * points[i + 1] + z * points[i + 2];
        if (reach > best.reach) Object.assign(best, { reach, at: vectorAt(points, i / 3) });
      }
    }
  });
  return [...new Map(found.map(({ at }) => [at.join(), at])).values()].reverse();
});

const demos = new Map<string, Promise<Scene>>();

/** One of the models of `--demo`. Lessons that name the same one share it. */
export const bundled = (demo: string): Promise<Scene> =>
  getOrCreate(demos, demo, async () => (await loadModelFile(DEMOS.filter(({ name }) => name === demo)[0].path)).scene);
