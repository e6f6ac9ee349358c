// The pen of the drawing style. It decides at the middle of a line whether that shows, and then inks its whole width.
import { dot, normalize, type Vec3 } from '../../math/vector.ts';
import type { Frame } from '../frame.ts';
import { type ProjectedVertices, SUBSAMPLES } from '../raster/vertices.ts';
import { NO_TRIANGLE, type VisibilityBuffer } from '../raster/visibility.ts';
import type { Ink } from './ink.ts';

/** With fewer pixels a side, a line that is spread over two of them reads as a smear. */
const SMALLEST_SMOOTH_PICTURE = 200;
const SMALLEST_ROOMY_PICTURE = 64;
/** Lines grow by a pixel for each so many of the picture's shorter side. */
const PIXELS_PER_WIDTH = 600;
/** In samples of depth: how far behind a surface a line still counts as on it. */
const SLACK = 0.1;
/** In samples: a face that spans fewer may end before the line does, so its plane is not to be trusted there. */
const SMALL_FACE = 3;

const shorterSide = ({ wholeLens }: Frame): number => Math.min(wholeLens.width, wholeLens.height);

/** Whether lines are made of whole pixels. */
export const isCoarse = (frame: Frame): boolean =>
  frame.view.plain || frame.sharesColors || shorterSide(frame) < SMALLEST_SMOOTH_PICTURE;

/** Whether the picture is so small that lines of one weight would run together. */
export const isTiny = (frame: Frame): boolean => !frame.view.plain && shorterSide(frame) < SMALLEST_ROOMY_PICTURE;

/** In pixels. */
export const penWidth = (frame: Frame): number => (isCoarse(frame) ? 1 : 1 + shorterSide(frame) / PIXELS_PER_WIDTH);

/** To a subsample, so that rounding cannot tell a band from the whole picture. */
const snapped = (place: number): number => Math.floor(place * SUBSAMPLES + 0.49) / SUBSAMPLES;

export class Pen {
  /** As `Ink` packs it. */
  color = 0;
  /** In pixels of depth: how far a line must stand off what is beside it. */
  leastGap = 0;
  /** The line is left out where the surface goes on across it at a greater cosine than this. */
  seamCosine = 1;
  /** In pixels of depth: how much nearer than other lines it counts, where they overlap. */
  lift = 0;
  private readonly frame: Frame;
  private readonly ink: Ink;
  private readonly surfaces: VisibilityBuffer;
  /** The depth that is as long as a sample is high. */
  private readonly unit: number;
  /** Samples from one step of a line to the next. */
  private readonly stride: number;
  /** In samples. It is 0 for whole pixels. */
  private readonly radius: number;

  constructor(frame: Frame, ink: Ink) {
    this.frame = frame;
    this.ink = ink;
    this.surfaces = ink.surfaces;
    this.unit = 1 / Math.abs(frame.sampleLens.scaleY);
    this.stride = isCoarse(frame) ? frame.samplesPerSide : 1;
    // A whole number of samples across keeps level lines equally wide, wherever they fall.
    this.radius = isCoarse(frame) ? 0 : Math.max(Math.round(penWidth(frame) * frame.samplesPerSide), 2) / 2;
  }

  /** Steps along the axis in which the line is longer. Both ends are inked, so that a chain of short lines has no gap. */
  line({ points, depths }: ProjectedVertices, a: number, b: number): void {
    const { stride, ink } = this;
    const ax = points[a * 2] / SUBSAMPLES;
    const ay = points[a * 2 + 1] / SUBSAMPLES;
    const dx = points[b * 2] / SUBSAMPLES - ax;
    const dy = points[b * 2 + 1] / SUBSAMPLES - ay;
    const isSteep = Math.abs(dy) > Math.abs(dx);
    const from = ((isSteep ? ay : ax) + 0.5) / stride - 0.5;
    const span = (isSteep ? dy : dx) / stride;
    if (span === 0) return;
    const first = Math.max(Math.round(Math.min(from, from + span)), 0);
    const last = Math.min(Math.round(Math.max(from, from + span)), (isSteep ? ink.height : ink.width) / stride - 1);
    const leastGap = (this.leastGap * this.frame.samplesPerSide - SLACK) * this.unit;
    for (let step = first; step <= last; step++) {
      const t = Math.min(Math.max((step - from) / span, 0), 1);
      const x = snapped(ax + dx * t);
      const y = snapped(ay + dy * t);
      const depth = depths[a] + (depths[b] - depths[a]) * t;
      if (x < -1 || y < -1 || x > ink.width || y > ink.height || !this.shows(x, y, depth - leastGap)) continue;
      if (this.seamCosine < 1 && this.isSeam(x, y, depth, +isSteep, +!isSteep)) continue;
      this.inkPoint(x, y, depth);
    }
  }

  /**
   * Inks the place between a sample and the next one to the right or below where their two faces pass through each
   * other, if they do so at a cosine under `mostCosine` and no line is there yet.
   */
  junction(column: number, row: number, right: number, down: number, mostCosine: number): void {
    const { ids, depths, slopes, width } = this.surfaces;
    const here = row * width + column;
    const there = here + right + down * width;
    const slope = slopes[ids[here] * 3 + down];
    // At its own sample, each face is this far in front of the other's plane.
    const leadHere = depths[here] - (depths[there] - slopes[ids[there] * 3 + down]);
    const leadThere = depths[there] - (depths[here] + slope);
    if (leadHere < 0 || leadThere < 0 || leadHere + leadThere < SLACK * this.unit) return;
    // Snapping can tilt a hair-thin face any way, so the depths beyond the two samples must bend as well.
    const before = depths[here] - depths[this.sampleAt(column - right, row - down)];
    const after = depths[this.sampleAt(column + 2 * right, row + 2 * down)] - depths[there];
    if (!(after - before > (leadHere + leadThere) / 2)) return;
    const t = leadHere / (leadHere + leadThere);
    const [x, y, depth] = [snapped(column + right * t), snapped(row + down * t), depths[here] + slope * t];
    const one = this.normalThrough(x, y, depth, column, row);
    const other = this.normalThrough(x, y, depth, column + right, row + down);
    if (!one || !other || dot(one, other) > mostCosine) return;
    if (this.radius > 0 || !(this.isInked(here) || this.isInked(there))) this.inkPoint(x, y, depth);
  }

  private isInked(sample: number): boolean {
    return this.ink.depths[sample] > -Infinity;
  }

  private inkPoint(x: number, y: number, depth: number): void {
    const lifted = depth + this.lift * this.frame.samplesPerSide * this.unit;
    if (this.radius > 0) this.inkDisk(x, y, lifted);
    else this.inkPixel(x, y, lifted);
  }

  private sampleAt(column: number, row: number): number {
    const { width, height } = this.surfaces;
    return Math.min(Math.max(row, 0), height - 1) * width + Math.min(Math.max(column, 0), width - 1);
  }

  /** Whether the face at any of the samples around a point passes behind it. Faces are followed to the point itself. */
  private shows(x: number, y: number, depth: number): boolean {
    const { ids, depths, slopes } = this.surfaces;
    for (let row = Math.floor(y), bottom = row + 1; row <= bottom; row++) {
      for (let column = Math.floor(x), right = column + 1; column <= right; column++) {
        const sample = this.sampleAt(column, row);
        if (ids[sample] === NO_TRIANGLE) return true;
        const at = ids[sample] * 3;
        const range = slopes[at + 2];
        const steepness = Math.abs(slopes[at]) + Math.abs(slopes[at + 1]);
        const rise = Math.max(slopes[at] * (x - column) + slopes[at + 1] * (y - row), -range);
        const trustedRise = range < SMALL_FACE * steepness ? Math.min(rise, 0) : rise;
        // Snapping moves a face by a subsample or two.
        if (depths[sample] + trustedRise - (2 * steepness) / SUBSAMPLES <= depth) return true;
      }
    }
    return false;
  }

  /** Whether faces on both sides of a point run through it, and nearly in one plane. The offset leads to one side. */
  private isSeam(x: number, y: number, depth: number, offsetX: number, offsetY: number): boolean {
    const one = this.normalThrough(x, y, depth, Math.round(x + offsetX), Math.round(y + offsetY));
    const other = one && this.normalThrough(x, y, depth, Math.round(x - offsetX), Math.round(y - offsetY));
    if (!one || !other) return false;
    return dot(one, other) > this.seamCosine;
  }

  /** In view space, of the face at a sample, if its plane runs through the point. */
  private normalThrough(x: number, y: number, depth: number, column: number, row: number): Vec3 | undefined {
    const { ids, depths, slopes } = this.surfaces;
    const { scaleX, scaleY, centerX, centerY, perspective } = this.frame.sampleLens;
    const sample = this.sampleAt(column, row);
    if (ids[sample] === NO_TRIANGLE) return undefined;
    const slopeX = slopes[ids[sample] * 3];
    const slopeY = slopes[ids[sample] * 3 + 1];
    const miss = depths[sample] + slopeX * (x - column) + slopeY * (y - row) - depth;
    if (Math.abs(miss) > this.unit + Math.abs(slopeX) + Math.abs(slopeY)) return undefined;
    const depthAtCenter = depth + slopeX * (centerX - 0.5 - x) + slopeY * (centerY - 0.5 - y);
    return normalize([-slopeX * scaleX, -slopeY * scaleY, 1 + depthAtCenter * perspective]);
  }

  private inkPixel(x: number, y: number, depth: number): void {
    const { stride } = this;
    const left = Math.floor((x + 0.5) / stride) * stride;
    const top = Math.floor((y + 0.5) / stride) * stride;
    for (let row = top; row < top + stride; row++) this.inkRow(row, left, left + stride, depth);
  }

  private inkDisk(x: number, y: number, depth: number): void {
    const { radius } = this;
    for (let row = Math.ceil(y - radius); row < y + radius; row++) {
      const reach = Math.sqrt(Math.max(radius * radius - (row - y) ** 2, 0.25));
      this.inkRow(row, Math.ceil(x - reach), Math.ceil(x + reach), depth);
    }
  }

  private inkRow(row: number, left: number, right: number, depth: number): void {
    const { colors, depths, width, height } = this.ink;
    if (row < 0 || row >= height) return;
    for (let at = row * width + Math.max(left, 0), end = row * width + Math.min(right, width); at < end; at++) {
      if (depth <= depths[at]) continue;
      colors[at] = this.color;
      depths[at] = depth;
    }
  }
}
