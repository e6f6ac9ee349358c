import type { Steps } from '../../geometry/steps.ts';
import { identity, inOrder, type Matrix, matrixOfRows, translation } from '../../math/matrix.ts';
import { clamp, smoothstep } from '../../math/scalar.ts';
import { cross, length, normalize, subtract, type Vec3 } from '../../math/vector.ts';
import type { Material } from '../../scene/material.ts';
import type { Lens } from '../camera/camera.ts';
import { drawFaces, isSeeThrough } from '../faces.ts';
import type { Frame } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import { TriangleRasterizer } from '../raster/triangles.ts';
import type { ProjectedVertices } from '../raster/vertices.ts';
import { VisibilityBuffer } from '../raster/visibility.ts';
import { fragments } from '../shading/fragments.ts';

/** From any closer, in model radii, a point light has parts of the model on all sides, which one map cannot hold. */
const CLOSEST_POINT_LIGHT = 1.15;
/** Shadows fade out from here in, so that they do not snap off as a light comes near. */
const FADING_POINT_LIGHT = 1.4;
/** How far a shadow's edge is blurred to either side, in model radii, unless a pixel is wider than that. */
const SOFTNESS = 0.014;
const MAX_MAP_SIZE = 1024;
/** Light that bounces off its surroundings reaches into a shadow, and keeps the shape there readable. */
const LIGHT_IN_SHADOW = 0.22;

const castsShadow = (material: Material): boolean => !isSeeThrough(material);

/** The scene's depth as the main light sees it. Whatever is farther from the light than that is in shadow. */
export class ShadowMap {
  private readonly buffer = new VisibilityBuffer();
  /** From view space to the light's own, which has the light on its z axis. */
  private toLight = identity();
  private lens = lensOfLight(1, 0);
  /** A lookup spans this many texels a side. */
  private taps = 2;
  /** The share of the light that a full shadow takes. */
  private darkness = 0;

  /** False if the light casts no shadows. */
  *draw(frame: Frame, instances: InstanceList, vertices: ProjectedVertices): Steps<boolean> {
    const [light] = frame.lights;
    const center: Vec3 = [...frame.view.pan, 0];
    const toward = light.kind === 'point' ? subtract(light.vector, center) : light.vector;
    if (length(toward) < (light.kind === 'point' ? CLOSEST_POINT_LIGHT : 0.5)) return false;

    const strength = light.kind === 'point' ? smoothstep(CLOSEST_POINT_LIGHT, FADING_POINT_LIGHT, length(toward)) : 1;
    this.darkness = strength * (1 - LIGHT_IN_SHADOW);

    // A still has finer texels and reads more of them, which leaves its shadows just as soft.
    const softness = Math.max(SOFTNESS / Math.sqrt(Math.max(frame.view.zoom, 1)), 1 / -frame.camera.lens.scaleY);
    this.taps = frame.isMoving ? 2 : 4;
    const size = clamp(Math.ceil(this.taps / softness), 16, MAX_MAP_SIZE);
    this.lens = lensOfLight(size, light.kind === 'point' ? 1 / length(toward) : 0);
    this.toLight = inOrder(translation(subtract([0, 0, 0], center)), lookFrom(normalize(toward)));

    this.buffer.clear(this.lens.width, this.lens.height);
    yield* drawFaces(instances, vertices, {
      toView: inOrder(frame.camera.toView, this.toLight),
      lens: this.lens,
      rasterizer: new TriangleRasterizer(this.buffer, this.lens),
      takes: castsShadow,
    });
    return true;
  }

  /** Finds the share of the main light at each fragment, from the depths around its place in the map. */
  findShadows(): void {
    const { count, position, normal, unshadowed } = fragments;
    const { toLight: m, taps, darkness } = this;
    const { width, centerX, scaleX, perspective } = this.lens;
    const { depths } = this.buffer;
    const reach = taps / 2;
    // Lifted off its surface by the reach of the lookup, a point cannot be shadowed by that surface.
    const lift = (1.5 * reach) / scaleX;

    for (let i = 0, at = 0; i < count; i++, at += 3) {
      const px = position[at] + lift * normal[at];
      const py = position[at + 1] + lift * normal[at + 1];
      const pz = position[at + 2] + lift * normal[at + 2];
      const z = m[8] * px + m[9] * py + m[10] * pz + m[11];
      const inverseW = 1 / (1 - z * perspective);
      const x = (m[0] * px + m[1] * py + m[2] * pz + m[3]) * inverseW * scaleX + centerX - 0.5;
      const y = centerX - 0.5 - (m[4] * px + m[5] * py + m[6] * pz + m[7]) * inverseW * scaleX;
      const depth = (z + lift / 2) * inverseW;
      if (!(x > reach && y > reach && x < width - reach - 1 && y < width - reach - 1)) {
        unshadowed[i] = 1;
        continue;
      }

      // A box of taps − 1 texels slides smoothly over the map, so the first and last of each row count in part.
      const left = (x | 0) + 1 - reach;
      const top = (y | 0) + 1 - reach;
      const pastX = x - (x | 0);
      const pastY = y - (y | 0);
      let blocked = 0;
      for (let row = 0; row < taps; row++) {
        const first = (top + row) * width + left;
        let inRow = +(depths[first] > depth) * (1 - pastX) + +(depths[first + taps - 1] > depth) * pastX;
        for (let column = 1; column < taps - 1; column++) inRow += +(depths[first + column] > depth);
        blocked += inRow * (row === 0 ? 1 - pastY : row === taps - 1 ? pastY : 1);
      }
      unshadowed[i] = 1 - (darkness * blocked) / ((taps - 1) * (taps - 1));
    }
  }
}

/** Turns `direction` onto the z axis. */
function lookFrom(direction: Vec3): Matrix {
  const right = normalize(cross(Math.abs(direction[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0], direction));
  return matrixOfRows([...right, 0], [...cross(direction, right), 0], [...direction, 0]);
}

/** A lens that fits the model's bounding sphere in `size` texels, with a margin for lookups at its rim. */
function lensOfLight(size: number, perspective: number): Lens {
  const scale = (size / 2) * Math.sqrt(1 - perspective * perspective);
  const width = size + 16;
  return {
    width,
    height: width,
    centerX: width / 2,
    centerY: width / 2,
    scaleX: scale,
    scaleY: -scale,
    perspective,
    nearW: 0.01,
  };
}
