import { inOrder, type Matrix, transformPoint, translation } from '../../math/matrix.ts';
import { rotationOfAngles } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vector.ts';
import { namedRotation, orientationOf } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { type Extent, extentOf } from './extent.ts';
import { footprintOfTurn, footprintOfView } from './fit.ts';
import type { Footprint } from './footprint.ts';

/** The pixels to draw into. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
  /** Whether the pixels carry only shape, as the display has one or two colors for several of them. */
  readonly sharesColors?: boolean;
}

/**
 * Maps view space onto a grid. View space has x right, y up and z toward the eye, in model radii, with the eye at
 * (0, 0, e). With w = 1 − z / e, a point lands at center + scale × (x, y) / w. The grid's y runs down, and its cell
 * (i, j) is sampled at (i + ½, j + ½). Depth is z / w: greater is nearer, and it is linear across the grid.
 */
export interface Lens {
  readonly width: number;
  readonly height: number;
  readonly centerX: number;
  readonly centerY: number;
  readonly scaleX: number;
  readonly scaleY: number;
  /** 1 / e, and 0 for a parallel projection. */
  readonly perspective: number;
  /** Points with a smaller w are behind the near plane. */
  readonly nearW: number;
}

export interface Camera {
  readonly extent: Extent;
  /** From the scene to view space. */
  readonly toView: Matrix;
  /** Onto the canvas's pixels. */
  readonly lens: Lens;
}

/** The share of the canvas that a fitted model takes. */
const FILL = 0.96;
/** No lens could fit the model from any closer. A closer eye keeps the lens of this distance, and the model grows. */
export const CLOSEST_FITTING_EYE = 1.5;
const NEAR_W = 0.01;

/** How many times larger than fitted the model's middle looks, by zoom and by an eye that has moved in. */
export const magnificationOf = ({ zoom, ortho, eye }: View): number =>
  zoom * (ortho ? 1 : Math.max(eye, CLOSEST_FITTING_EYE) / eye);

/** Where the model's center is in view space. */
export const shiftOf = ({ pan }: View): Vec3 => [pan[0], pan[1], pan[2] ?? 0];

export function createCamera(scene: Scene, view: View, canvas: Canvas, nearW = NEAR_W): Camera {
  const extent = extentOf(scene, view);
  const orientation = orientationOf(view);
  const perspective = view.ortho ? 0 : 1 / Math.max(view.eye, CLOSEST_FITTING_EYE);

  let framing: Framing;
  if (view.fit === 'view') {
    framing = framingOf(footprintOfView(extent, orientation, perspective), view, canvas);
  } else {
    const level = namedRotation(view);
    const tilted = inOrder(level, rotationOfAngles(view.rotate));
    const [home, here] = [level, tilted].map((tilt) =>
      framingOf(footprintOfTurn(extent, view.up, tilt, perspective), view, canvas),
    );
    // A tilted model may shrink to stay in the picture, but never grows while the user turns it.
    framing = { ...here, scale: Math.min(home.scale, here.scale) };
  }

  const scaleY = -framing.scale * magnificationOf(view);
  const scaleX = -scaleY / canvas.pixelAspect;
  return {
    extent,
    toView: inOrder(extent.toUnit, orientation, translation(shiftOf(view))),
    lens: {
      width: canvas.width | 0,
      height: canvas.height | 0,
      centerX: canvas.width / 2 - framing.middleX * scaleX,
      centerY: canvas.height / 2 - framing.middleY * scaleY,
      scaleX,
      scaleY,
      perspective: view.ortho ? 0 : 1 / view.eye,
      nearW,
    },
  };
}

interface Framing {
  /** Pixel heights to a model radius. */
  readonly scale: number;
  /** The point of the plane z = 0 that is in the middle of the canvas. */
  readonly middleX: number;
  readonly middleY: number;
}

/** The `iso` view centers the picture. The others center the model's bounds, so that they can be measured from. */
function framingOf({ left, right, bottom, top }: Footprint, view: View, canvas: Canvas): Framing {
  const middleX = view.view === 'iso' ? (left + right) / 2 : 0;
  const middleY = view.view === 'iso' ? (bottom + top) / 2 : 0;
  const halfWidth = Math.max(right - middleX, middleX - left);
  const halfHeight = Math.max(top - middleY, middleY - bottom);
  const fitted = (FILL / 2) * Math.min((canvas.width * canvas.pixelAspect) / halfWidth, canvas.height / halfHeight);
  // A lone point, or a line seen end on, has no size to fit.
  return { scale: Math.max(halfWidth, halfHeight) > 1e-9 ? fitted : canvas.height / 2, middleX, middleY };
}

/** The same picture on a grid that is `factor` times as fine. Under 1, the grid is rounded up to whole cells. */
export const refineLens = (lens: Lens, factor: number): Lens => ({
  width: Math.ceil(lens.width * factor) | 0,
  height: Math.ceil(lens.height * factor) | 0,
  centerX: lens.centerX * factor,
  centerY: lens.centerY * factor,
  scaleX: lens.scaleX * factor,
  scaleY: lens.scaleY * factor,
  perspective: lens.perspective,
  nearW: lens.nearW,
});

/** Where a point of the scene lands on the canvas, in pixels, and its z in view space. */
export function projectPoint({ toView, lens }: Pick<Camera, 'toView' | 'lens'>, point: Vec3): Vec3 {
  const [x, y, z] = transformPoint(toView, point);
  const w = 1 - z * lens.perspective;
  return [lens.centerX + (lens.scaleX * x) / w, lens.centerY + (lens.scaleY * y) / w, z];
}

/** The z in view space that has this depth. */
export const zOfDepth = (depth: number, perspective: number): number => depth / (1 + depth * perspective);
