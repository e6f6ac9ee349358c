import type { BoundingSphere } from '../../detail/simplify/pieces.ts';
import { identity, type Matrix } from '../../math/matrix.ts';
import { CLOSEST_FITTING_EYE, type Lens } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';

/** In model radii: a shadow reaches no farther than across the model, and is blurred by less than the second. */
const SHADOW_LENGTH = 4;
const SHADOW_BLUR = 0.06;

/** Tests spheres against the four planes through the eye and the sides of the picture. */
export class Frustum {
  /** a, b, c and d of each plane: a x + b y + c z + d is the distance to its inside. */
  private readonly planes = new Float64Array(16);
  /** The same for an instance's positions, with distances still in view space. */
  private readonly placed = new Float64Array(16);
  /** For each plane: how far a unit of the instance reaches across it, and how far from outside a shadow can. */
  private readonly stretches = new Float64Array(4);
  private readonly shadowReaches = new Float64Array(4);
  private readonly lens: Lens;
  /** A fitted model is all in the picture, and needs no tests. */
  private readonly isFitted: boolean;
  private toView = identity();

  constructor({ camera: { lens }, lights: [light], view }: Frame) {
    this.isFitted = view.zoom <= 1 && view.pan[0] === 0 && view.pan[1] === 0 && view.eye >= CLOSEST_FITTING_EYE;
    const { centerX, centerY, width, height, scaleX, scaleY, perspective } = lens;
    // Wide points and lines show a little beyond where they are.
    const margin = height / 16 + 2;
    const sides = [
      [scaleX, 0, centerX + margin],
      [-scaleX, 0, width - centerX + margin],
      [0, scaleY, centerY + margin],
      [0, -scaleY, height - centerY + margin],
    ];
    sides.forEach(([a, b, d], side) => {
      const c = -d * perspective;
      const length = Math.hypot(a, b, c);
      this.planes.set([a / length, b / length, c / length, d / length], side * 4);
      const inward = -(a * light.vector[0] + b * light.vector[1] + c * light.vector[2]) / length;
      const reach = SHADOW_LENGTH * (light.kind === 'point' ? 1 : Math.max(inward, 0));
      this.shadowReaches[side] = reach + SHADOW_BLUR + 3 / -scaleY;
    });
    this.lens = lens;
  }

  /** The tests that follow are of spheres that `m` takes to view space. */
  place(m: Matrix): void {
    const { planes, placed } = this;
    this.toView = m;
    if (this.isFitted) return;
    for (let at = 0; at < 16; at += 4) {
      for (let k = 0; k < 4; k++)
        placed[at + k] = planes[at] * m[k] + planes[at + 1] * m[k + 4] + planes[at + 2] * m[k + 8];
      placed[at + 3] += planes[at + 3];
      this.stretches[at / 4] = Math.sqrt(placed[at] ** 2 + placed[at + 1] ** 2 + placed[at + 2] ** 2);
    }
  }

  shows(sphere: BoundingSphere): boolean {
    if (this.isFitted) return true;
    for (let side = 0; side < 4; side++) if (this.outside(sphere, side) > 0) return false;
    return true;
  }

  /** Whether the main light can throw the sphere's shadow into the picture. */
  isShadedBy(sphere: BoundingSphere): boolean {
    if (this.isFitted) return true;
    for (let side = 0; side < 4; side++) if (this.outside(sphere, side) > this.shadowReaches[side]) return false;
    return true;
  }

  /** Pixels to a unit of view space, at the sphere's nearest point. */
  magnification(sphere: BoundingSphere): number {
    const m = this.toView;
    const middle = m[8] * sphere[0] + m[9] * sphere[1] + m[10] * sphere[2] + m[11];
    // The whole model lies within a radius of the center.
    const z = Math.min(middle + sphere[3] * Math.sqrt(m[8] ** 2 + m[9] ** 2 + m[10] ** 2), Math.max(middle, 1));
    return this.magnificationAt(z);
  }

  magnificationAt(z: number): number {
    const { lens } = this;
    return Math.sqrt(-lens.scaleX * lens.scaleY) / Math.max(1 - z * lens.perspective, lens.nearW);
  }

  private outside(sphere: BoundingSphere, side: number): number {
    const { placed: p } = this;
    const at = side * 4;
    return -(
      p[at] * sphere[0] +
      p[at + 1] * sphere[1] +
      p[at + 2] * sphere[2] +
      p[at + 3] +
      sphere[3] * this.stretches[side]
    );
  }
}
