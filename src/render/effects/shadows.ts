import type { Steps } from '../../base/steps.ts';
import { identity, inOrder, type Matrix, matrixOfRows, rowOf, translation, transposed } from '../../math/matrix.ts';
import { clamp, mix, smoothstep } from '../../math/scalar.ts';
import { add, cross, length, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';
import { orientationOf } from '../../scene/orientation.ts';
import type { View } from '../../scene/view.ts';
import { type Lens, shiftOf } from '../camera/camera.ts';
import type { Extent } from '../camera/extent.ts';
import { drawFaces, isOpaque } from '../faces.ts';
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
/** In texels, for lookups at the rim of the model's sphere. */
const MARGIN = 8;
/** The allowed drift among many small instances. Their shadows fall close by, so a turn moves them far less. */
const CROWD_DRIFT = 4;
/** Light that bounces off its surroundings reaches into a shadow, and keeps the shape there readable. */
const LIGHT_IN_SHADOW = 0.22;

/** What the map was drawn from, so that the next moving frame can tell whether to reuse it. */
interface MapSource {
  readonly placement: object;
  readonly extent: Extent;
  readonly view: View;
  readonly culls: boolean;
  /** From the scene's axes to the light's. */
  readonly turn: Matrix;
  /** How many texels a shadow may move before the map is drawn again. */
  readonly allowedDrift: number;
}

/** The scene's depth as the main light sees it. Whatever is farther from the light than that is in shadow. */
export class ShadowMap {
  private readonly buffer = new VisibilityBuffer();
  /** From view space to the first texel of a lookup, before the division by w, and to z toward the light. */
  private toTexels = identity();
  private lens = lensOfLight(1, 0);
  private filter = { span: 1, normalOffset: 0.5, darknessPerTexel: 0.5 };

  /** By texel: the nearest and the farthest depth in the box that starts there, or NaN until they are needed. */
  private bounds = new Float32Array(0);

  private drawn?: MapSource = undefined;

  /**
   * A moving frame keeps the last one's map until the model has turned against the light by enough to move a shadow by
   * a texel. Says whether it did.
   */
  keep(frame: Frame, placement: object, culls: boolean): boolean {
    const { drawn, lens } = this;
    const { view } = frame;
    const aim = lightCameraOf(frame);
    if (!drawn || !aim || !frame.isMoving || placement !== drawn.placement) return false;
    if (frame.camera.extent !== drawn.extent || culls !== drawn.culls) return false;
    const isSameLens = Math.abs(aim.size / (lens.width - 2 * MARGIN) - 1) < 0.1 && aim.perspective === lens.perspective;
    if (!isSameLens || view.zoom !== drawn.view.zoom || view.pan !== drawn.view.pan) return false;
    const turn = inOrder(transposed(orientationOf(view)), drawn.turn);
    if (length(subtract(rowOf(turn, 2), aim.direction)) * lens.scaleX > drawn.allowedDrift) return false;
    this.place(inOrder(aim.centering, turn));
    return true;
  }

  /**
   * False if the light casts no shadows. `placement` stands for where the instances are. The light culls backs as the
   * eye does, so it shines into a room, and through the inverted hull of a toon outline.
   */
  *draw(
    frame: Frame,
    instances: InstanceList,
    placement: object,
    vertices: ProjectedVertices,
    culls: boolean,
  ): Steps<boolean> {
    const aim = lightCameraOf(frame);
    this.drawn = undefined;
    if (!aim) return false;
    const look = lookFrom(aim.direction);
    const toLight = inOrder(aim.centering, look);
    this.lens = lensOfLight(aim.size, aim.perspective);
    this.filter = {
      span: aim.taps - 1,
      // Lifted off its surface by the reach of the lookup, a point cannot be shadowed by that surface.
      normalOffset: (0.75 * aim.taps) / this.lens.scaleX,
      darknessPerTexel: (aim.strength * (1 - LIGHT_IN_SHADOW)) / (aim.taps - 1) ** 2,
    };
    this.place(toLight);
    if (this.filter.span > 1) this.bounds = new Float32Array(2 * this.lens.width ** 2).fill(Number.NaN);

    this.buffer.clear(this.lens.width, this.lens.height);
    yield* drawFaces(instances, vertices, {
      toView: inOrder(frame.camera.toView, toLight),
      lens: this.lens,
      rasterizer: new TriangleRasterizer(this.buffer, this.lens, culls),
      takes: isOpaque,
    });
    if (this.buffer.drawn.isEmpty) return false;
    if (frame.isMoving)
      this.drawn = {
        placement,
        extent: frame.camera.extent,
        view: frame.view,
        culls,
        turn: inOrder(orientationOf(frame.view), look),
        allowedDrift: instances.isCrowd ? CROWD_DRIFT : 1,
      };
    return true;
  }

  /** `toLight` takes view space to the light's own, which has the light on its z axis. */
  private place(toLight: Matrix): void {
    const { centerX, scaleX, perspective } = this.lens;
    const first = centerX - this.filter.span / 2;
    const lean = -first * perspective;
    this.toTexels = inOrder(toLight, matrixOfRows([scaleX, 0, lean, first], [0, -scaleX, lean, first], [0, 0, 1, 0]));
  }

  /** Finds the share of the main light at each fragment, from the depths around its place in the map. */
  findShadows(): void {
    const { count, position, normal, unshadowed } = fragments;
    const { normalOffset, span, darknessPerTexel } = this.filter;
    const { perspective } = this.lens;
    const { depths, width } = this.buffer;
    const { bounds } = this;
    const m = matrixInUse;
    const limit = width - span - 1;
    for (let k = 0; k < 12; k++) m[k] = this.toTexels[k];

    for (let i = 0; i < count; i++) {
      const px = position.x[i] + normalOffset * normal.x[i];
      const py = position.y[i] + normalOffset * normal.y[i];
      const pz = position.z[i] + normalOffset * normal.z[i];
      const z = m[8] * px + m[9] * py + m[10] * pz + m[11];
      const inverseW = 1 / (1 - z * perspective);
      const x = (m[0] * px + m[1] * py + m[2] * pz + m[3]) * inverseW;
      const y = (m[4] * px + m[5] * py + m[6] * pz + m[7]) * inverseW;
      const depth = (z + normalOffset / 2) * inverseW;
      unshadowed[i] = 1;
      if (!(x > 0 && y > 0 && x < limit && y < limit)) continue;

      const first = (Math.imul(y | 0, width) + (x | 0)) | 0;
      if (span > 1) {
        // Most fragments are far from a shadow's edge, and many share a box.
        if (Number.isNaN(bounds[first << 1])) this.findBounds(first);
        const isDark = +(bounds[(first << 1) | 1] > depth);
        // The first one is filtered anyway, so that V8 has seen the filter before it compiles this loop.
        if ((isDark | +(bounds[first << 1] <= depth)) !== 0 && i > 0) {
          unshadowed[i] -= isDark * darknessPerTexel * span * span;
          continue;
        }
      }

      // A box of `span` texels slides smoothly over the map, so the first and last rows and columns count in part.
      const pastX = x - (x | 0);
      const pastY = y - (y | 0);
      const last = (first + Math.imul(span, width)) | 0;
      let blocked = mix(blockers(depths, first, span, pastX, depth), blockers(depths, last, span, pastX, depth), pastY);
      for (let at = (first + width) | 0; at < last; at += width) blocked += blockers(depths, at, span, pastX, depth);
      unshadowed[i] -= darknessPerTexel * blocked;
    }
  }

  private findBounds(first: number): void {
    const { depths, width } = this.buffer;
    const { span } = this.filter;
    let nearest = -Infinity;
    let farthest = Infinity;
    for (let start = first; start <= first + span * width; start += width) {
      for (let at = start; at <= start + span; at++) {
        if (depths[at] > nearest) nearest = depths[at];
        if (depths[at] < farthest) farthest = depths[at];
      }
    }
    this.bounds[first << 1] = nearest;
    this.bounds[(first << 1) | 1] = farthest;
  }
}

/** A copy of `toTexels`, where the loop can read it without checks. */
const matrixInUse = identity();

/** How many texels of a row are nearer to the light than `depth`. `span` is 1 or 3. */
const blockers = (depths: Float32Array, at: number, span: number, past: number, depth: number): number =>
  mix(+(depths[at] > depth), +(depths[at + span] > depth), past) +
  (span === 1 ? 0 : +(depths[at + 1] > depth) + +(depths[at + 2] > depth));

/** The camera at the light, from which the map is drawn. */
interface LightCamera {
  /** From the model's center toward the light. */
  readonly direction: Vec3;
  readonly centering: Matrix;
  readonly perspective: number;
  readonly size: number;
  readonly taps: number;
  readonly strength: number;
}

function lightCameraOf({ lights: [light], view, camera, isMoving }: Frame): LightCamera | undefined {
  const isPoint = light.kind === 'point';
  const back = scale(shiftOf(view), -1);
  const toward = isPoint ? add(light.vector, back) : light.vector;
  const distance = length(toward);
  if (distance < (isPoint ? CLOSEST_POINT_LIGHT : 0.5)) return undefined;
  // A still has finer texels and reads more of them, which leaves its shadows just as soft.
  const taps = isMoving ? 2 : 4;
  const softness = Math.max(SOFTNESS / Math.sqrt(Math.max(view.zoom, 1)), 1 / -camera.lens.scaleY);
  return {
    direction: normalize(toward),
    centering: translation(back),
    perspective: isPoint ? 1 / distance : 0,
    size: clamp(Math.ceil(taps / softness), 16, MAX_MAP_SIZE),
    taps,
    strength: isPoint ? smoothstep(CLOSEST_POINT_LIGHT, FADING_POINT_LIGHT, distance) : 1,
  };
}

/** Turns `direction` onto the z axis. */
function lookFrom(direction: Vec3): Matrix {
  const right = normalize(cross(Math.abs(direction[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0], direction));
  return matrixOfRows([...right, 0], [...cross(direction, right), 0], [...direction, 0]);
}

/** A lens that fits the model's bounding sphere in `size` texels. */
function lensOfLight(size: number, perspective: number): Lens {
  const scale = (size / 2) * Math.sqrt(1 - perspective * perspective);
  const width = size + 2 * MARGIN;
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
