import { smoothstep } from '../../math/scalar.ts';
import { magnificationOf } from '../camera/camera.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { Layers } from '../raster/layers.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from '../raster/visibility.ts';
import { NO_SURFACE, type Relief } from './relief.ts';

/** An outline is this many model radii wide, so that it looks alike at any size, but at least half a pixel. */
const WIDTH = 1 / 130;
// The cosines of the angles between faces from which a crease starts to show, and shows in full.
const FAINT_CREASE = 0.85;
const FULL_CREASE = 0.45;
/** The faintest crease changes the relief's slope by more than this. */
const MIN_BEND = 0.25;
/** A moving picture looks only for creases of about half strength or more. */
const MIN_MOVING_BEND = 0.45;
// How much of the light under it each kind of outline takes. A ridge catches light instead.
const STEP_SHADE = 0.95;
const VALLEY_SHADE = 0.9;
const RIDGE_SHADE = -0.55;

const widthInSamples = ({ sampleLens, samplesPerSide, view }: Frame): number =>
  Math.max((WIDTH * -sampleLens.scaleY) / Math.max(magnificationOf(view), 1), samplesPerSide / 2);

/** In pixels: how far from a crease or a step its outline can lie. */
export const outlineReach = (frame: Frame): number => Math.ceil(widthInSamples(frame) / frame.samplesPerSide) | 0;

/** Scratch space for the normals at the corners of two triangles. */
const normals = new Float64Array(18);

/** Finds creases and steps in depth between neighboring samples, and shades the pixels along them. */
export class Outliner {
  private readonly relief: Relief;
  private readonly buffer: VisibilityBuffer;
  private readonly layers: Layers | undefined;
  private readonly draws: readonly Draw[];
  private readonly usesNormals: boolean;
  private readonly side: number;
  private readonly isMoving: boolean;
  private readonly minBend: number;
  /** The size of a sample in model radii. */
  private readonly spacingX: number;
  private readonly spacingY: number;
  private readonly pixelSize: number;
  /** In samples, and in model radii. */
  private readonly width: number;
  private readonly widthInRadii: number;

  constructor(
    relief: Relief,
    buffer: VisibilityBuffer,
    layers: Layers | undefined,
    draws: readonly Draw[],
    frame: Frame,
  ) {
    const { sampleLens, samplesPerSide, view, isMoving } = frame;
    this.layers = layers;
    this.draws = draws;
    this.usesNormals = view.shading !== 'flat';
    this.relief = relief;
    this.buffer = buffer;
    this.side = samplesPerSide;
    this.isMoving = isMoving;
    this.minBend = isMoving ? MIN_MOVING_BEND : MIN_BEND;
    this.spacingX = 1 / sampleLens.scaleX;
    this.spacingY = -1 / sampleLens.scaleY;
    this.pixelSize = Math.min(this.spacingX, this.spacingY) * samplesPerSide;
    this.width = widthInSamples(frame);
    this.widthInRadii = this.width * this.spacingY;
  }

  addOutlines(): void {
    const { left, top, right, bottom } = this.relief.region;
    const { only } = this.buffer;
    if (!only) for (let row = top; row < bottom; row++) this.scanRun(row, left, right);
    only?.forEachRun((row, start, end) => {
      if (row >= top && row < bottom) this.scanRun(row, Math.max(start, left), Math.min(end, right));
    });
  }

  /** Only pixels at which the relief bends are worth a look at their samples. */
  private scanRun(row: number, left: number, right: number): void {
    const { depths } = this.relief;
    const { minBend, pixelSize, isMoving } = this;
    const stride = this.relief.stride | 0;
    for (let column = left | 0, at = this.relief.at(column, row) | 0; column < right; column++, at++) {
      const depth = depths[at];
      // Pixels on the model's own outline stand out from the background already.
      if (depth === NO_SURFACE && isMoving) continue;
      // biome-ignore format: the four neighbors
      const west = depths[at - 1], east = depths[at + 1], north = depths[at - stride], south = depths[at + stride];
      const bend = Math.abs(west + east - depth - depth) + Math.abs(north + south - depth - depth);
      const steepness = Math.abs(east - west) + Math.abs(south - north);
      // Halfway up a step the relief runs straight, but is steeper than it is over twice the distance.
      const widerSteepness =
        Math.abs(depths[at + 2] - depths[at - 2]) + Math.abs(depths[at + (stride << 1)] - depths[at - (stride << 1)]);
      const least = minBend * (pixelSize + steepness / 2);
      if (+(bend > least) | +(steepness - widerSteepness / 2 > least)) this.scanPixel(column, row);
    }
  }

  /** A quick test of each sample against the next in x and in y, which nearly all on a smooth surface fail. */
  private scanPixel(column: number, row: number): void {
    const { side, spacingY, buffer } = this;
    const { ids, depths, slopes, stride } = buffer;
    const first = buffer.firstSample(column, row, side);
    const firstBelow = buffer.firstSample(column, row + 1, side);
    const across = (side - +(buffer.firstSample(column + 1, row, side) < 0)) | 0;
    const down = (side - +(firstBelow < 0)) | 0;
    for (let j = 0, y = (row * side) | 0; j < down; j++, y++) {
      const start = (first + j * stride) | 0;
      const toBelow = j < side - 1 ? stride : firstBelow - start;
      for (let x = (column * side) | 0, at = start; at < start + across; x++, at++) {
        const own = Math.imul(ids[at], 3);
        const east = Math.imul(ids[at + 1], 3);
        const south = Math.imul(ids[at + toBelow], 3);
        if (own === NO_TRIANGLE || ((own ^ east) | (own ^ south)) === 0) continue;
        const slopeX = slopes[own];
        const slopeY = slopes[own + 1];
        const least = 0.5 * (spacingY + Math.abs(slopeX) + Math.abs(slopeY));
        const bendEast = Math.abs(slopes[east] - slopeX) + Math.abs(slopes[east + 1] - slopeY);
        const bendSouth = Math.abs(slopes[south] - slopeX) + Math.abs(slopes[south + 1] - slopeY);
        const breaksEast = bendEast + Math.abs(depths[at + 1] - depths[at] - slopeX) > least;
        const breaksSouth = bendSouth + Math.abs(depths[at + toBelow] - depths[at] - slopeY) > least;
        if (breaksEast && east !== NO_TRIANGLE) this.outline(x, y, at, at + 1, 0);
        if (breaksSouth && south !== NO_TRIANGLE) this.outline(x, y, at, at + toBelow, 1);
      }
    }
  }

  /** `axis` is 0 for x, and 1 for y. */
  private outline(x: number, y: number, first: number, second: number, axis: number): void {
    const { ids, depths, slopes } = this.buffer;
    const a = ids[first] * 3;
    const b = ids[second] * 3;
    // Across an unbroken surface, depth changes by something between the two slopes.
    const change = depths[second] - depths[first];
    const bend = slopes[b + axis] - slopes[a + axis];
    const gap = Math.abs(change - slopes[a + axis] - bend / 2) - Math.abs(bend) / 2;
    const step = smoothstep(0.5, 3, gap / this.widthInRadii);
    if (step > 0 && (change > 0 ? this.fadesOut(second, first) : this.fadesOut(first, second))) return;
    if (step === 0 && this.sharesNormal(ids[first], ids[second])) return;

    const ax = slopes[a] / this.spacingX;
    const ay = slopes[a + 1] / this.spacingY;
    const bx = slopes[b] / this.spacingX;
    const by = slopes[b + 1] / this.spacingY;
    const cosine = (ax * bx + ay * by + 1) / Math.sqrt((ax * ax + ay * ay + 1) * (bx * bx + by * by + 1));
    let crease = (1 - step) * smoothstep(FAINT_CREASE, FULL_CREASE, cosine);
    if (crease > 0 && step === 0 && this.isSmoothedOver(ids[first], ids[second])) crease = 0;
    const shade = step * STEP_SHADE + crease * (bend > 0 ? VALLEY_SHADE : RIDGE_SHADE);
    if (shade === 0) return;

    // A crease's line straddles it. A step's lies on the far side, like a shadow.
    const { side, width, relief } = this;
    const start = (axis === 0 ? x : y) + 1 - width / 2 + (step * (change > 0 ? -width : width)) / 2;
    const across = ((axis === 0 ? y : x) / side) | 0;
    for (let pixel = Math.floor(start / side) | 0; pixel * side < start + width; pixel++) {
      const overlap = Math.min(start + width, (pixel + 1) * side) - Math.max(start, pixel * side);
      relief.dimming[axis === 0 ? relief.at(pixel, across) : relief.at(across, pixel)] +=
        (shade * overlap) / (side * side);
    }
  }

  /** Where vertex alpha begins, the opaque triangles end but the surface goes on, so that is no step. */
  private fadesOut(near: number, far: number): boolean {
    const { layers, draws, buffer } = this;
    if (!layers || layers.counts[far] === 0) return false;
    return draws[buffer.sources[buffer.ids[near] * 2]].mesh.alphas !== undefined;
  }

  /** Triangles with a normal in common are meant to look like one curved surface, however they meet. */
  private isSmoothedOver(one: number, other: number): boolean {
    const { draws, buffer } = this;
    if (!this.usesNormals) return false;
    const draw = draws[buffer.sources[one * 2]];
    const otherDraw = draws[buffer.sources[other * 2]];
    if (draw.mesh.isFaceted || otherDraw.mesh.isFaceted) return false;
    cornerNormals(draw, buffer.sources[one * 2 + 1], normals, 0);
    cornerNormals(otherDraw, buffer.sources[other * 2 + 1], normals, 9);
    for (let a = 0; a < 9; a += 3) {
      for (let b = 9; b < 18; b += 3) {
        if (normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] > 0.999)
          return true;
      }
    }
    return false;
  }

  /** A shortcut for `isSmoothedOver`: most often the two use the same normal by index, which takes no arithmetic. */
  private sharesNormal(one: number, other: number): boolean {
    const { sources } = this.buffer;
    if (!this.usesNormals || sources[one * 2] !== sources[other * 2]) return false;
    const { indices } = this.draws[sources[one * 2]].normals;
    if (indices.length === 0) return false;
    const first = sources[other * 2 + 1] * 3;
    const own = sources[one * 2 + 1] * 3;
    const matches =
      matchesIn(indices, first, indices[own]) |
      matchesIn(indices, first, indices[own + 1]) |
      matchesIn(indices, first, indices[own + 2]);
    return matches !== 0;
  }
}

/** 1 if `index` is among the three from `first`, and else 0, with no branch. */
const matchesIn = (indices: Uint32Array, first: number, index: number): number =>
  +(index === indices[first]) | +(index === indices[first + 1]) | +(index === indices[first + 2]);

/** Writes a triangle's three unit normals in view space. It stops at one that has no direction. */
function cornerNormals(draw: Draw, triangle: number, out: Float64Array, at: number): void {
  const { values, indices } = draw.normals;
  const m = draw.normalsToView;
  for (let corner = 0, to = at; corner < 3; corner++, to += 3) {
    const from = indices[triangle * 3 + corner] * 3;
    const x = m[0] * values[from] + m[1] * values[from + 1] + m[2] * values[from + 2];
    const y = m[4] * values[from] + m[5] * values[from + 1] + m[6] * values[from + 2];
    const z = m[8] * values[from] + m[9] * values[from + 1] + m[10] * values[from + 2];
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z);
    if (!(inverse < Infinity)) return;
    out[to] = x * inverse;
    out[to + 1] = y * inverse;
    out[to + 2] = z * inverse;
  }
}
