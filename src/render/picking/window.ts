// Picking's use of the pipeline: a small square around the pointer is drawn again, to learn which triangles show there.
import { finish } from '../../base/steps.ts';
import type { Lens } from '../camera/camera.ts';
import { onGrid } from '../frame.ts';
import { FrameBuffers, type Plan, rasterize, shadeFaces } from '../pipeline.ts';
import { NO_TRIANGLE } from '../raster/visibility.ts';
import { fragments } from '../shading/fragments.ts';
import { interpolateGeometry } from '../shading/interpolate.ts';
import { findMaterials } from '../shading/materials.ts';
import type { Shader } from '../shading/shaders.ts';
import type { Spot } from './sight.ts';

/** A face that is clearer than this is looked through, as the cut-out part of a leaf is. */
const LEAST_ALPHA = 0.02;

/** A triangle, and the point of the canvas at which it shows. */
interface ShownFace {
  readonly instance: number;
  readonly triangle: number;
  readonly x: number;
  readonly y: number;
}

/** The faces within `radius` pixel heights of the point (x, y) of a frame, with `steps` samples from there to each side. */
export class PickWindow {
  private readonly buffers = new FrameBuffers();
  private readonly plan: Plan;
  private readonly lens: Lens;
  private readonly steps: number;
  /** Samples to a pixel height. */
  private readonly density: number;
  /** By sample: the id of the nearest triangle that can be seen. */
  private readonly ids: Int32Array;

  constructor(plan: Plan, [x, y]: readonly [number, number], radius: number, steps: number) {
    const { camera } = plan.frame;
    const side = 2 * steps + 1;
    const density = steps / radius;
    const size = -camera.lens.scaleY * density;
    const centerX = side / 2 + ((camera.lens.centerX - x) * size) / camera.lens.scaleX;
    const centerY = side / 2 + (camera.lens.centerY - y) * density;
    const lens = { ...camera.lens, width: side, height: side, centerX, centerY, scaleX: size, scaleY: -size };
    [this.plan, this.lens, this.steps, this.density] = [plan, lens, steps, density];
    this.ids = new Int32Array(side * side);

    const frame = onGrid(plan.frame, { lens, samplesPerSide: 1 });
    const windowPlan = { ...plan, frame, style: { faces: this.noteIds } };
    this.buffers.film.clear(side, side);
    finish(shadeFaces(windowPlan, finish(rasterize(windowPlan, this.buffers)), undefined, this.buffers.film));
  }

  /** A sample's fragments come from front to back. Only styles that color faces heed their alpha. */
  private readonly noteIds: Shader = (frame) => {
    const { count, pixel, id, alpha } = fragments;
    const heedsAlpha = typeof this.plan.style.faces === 'function';
    interpolateGeometry(frame);
    findMaterials(frame);
    for (let i = 0; i < count; i++) if (!heedsAlpha || alpha[i] >= LEAST_ALPHA) this.ids[pixel[i]] ||= id[i];
  };

  /** The face that shows closest to the middle of the window, and within the canvas. */
  closestFace(): ShownFace | undefined {
    const { ids, lens, steps } = this;
    const whole = this.plan.frame.camera.lens;
    let best: { id: number; x: number; y: number } | undefined;
    let least = steps ** 2 + 1;
    for (let sample = 0; sample < ids.length; sample++) {
      const [column, row] = [sample % lens.width, Math.floor(sample / lens.width)];
      const squared = (column - steps) ** 2 + (row - steps) ** 2;
      if (ids[sample] === NO_TRIANGLE || squared >= least) continue;
      const x = whole.centerX + ((column + 0.5 - lens.centerX) * whole.scaleX) / lens.scaleX;
      const y = whole.centerY + ((row + 0.5 - lens.centerY) * whole.scaleY) / lens.scaleY;
      if (isOnCanvas(whole, x, y)) [best, least] = [{ id: ids[sample], x, y }, squared];
    }
    if (!best) return undefined;
    const { sources } = this.buffers.visibility;
    return {
      instance: this.instanceOf(sources[best.id * 2]),
      triangle: sources[best.id * 2 + 1],
      x: best.x,
      y: best.y,
    };
  }

  /** Whether an opaque face is in front of a spot, whose z in view space is given. One that the spot lies on is not. */
  hides({ right, down }: Spot, z: number): boolean {
    const { ids, depths, slopes } = this.buffers.visibility;
    const [column, row] = [right, down].map((offset) => Math.round(offset * this.density) + this.steps);
    const sample = row * this.lens.width + column;
    const slack = Math.abs(slopes[ids[sample] * 3]) + Math.abs(slopes[ids[sample] * 3 + 1]) + 2 / this.lens.scaleX;
    return this.plan.style.faces !== undefined && depths[sample] > z / (1 - z * this.lens.perspective) + slack;
  }

  /** A draw does not know its instance, as no frame needs that. It has the same mesh and the same matrix. */
  private instanceOf(drawIndex: number): number {
    const { instances, frame } = this.plan;
    const { mesh, toView } = this.buffers.drawList.draws[drawIndex];
    return instances.meshes.findIndex(
      (each, i) => each === mesh && instances.matrixOf(i, frame.camera.toView).every((value, k) => value === toView[k]),
    );
  }
}

export const isOnCanvas = ({ width, height }: Lens, x: number, y: number): boolean =>
  x >= 0 && x <= width && y >= 0 && y <= height;
