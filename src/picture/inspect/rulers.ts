// What tells a model's size and direction: its box, a scale bar and the axes.
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { fromSrgb, luminance } from '../../image/color.ts';
import { type Bounds, centerOf, sizeOf } from '../../math/bounds.ts';
import { transformDirection } from '../../math/matrix.ts';
import { roundStep } from '../../math/scalar.ts';
import { add, vectorAt } from '../../math/vector.ts';
import type { Area } from '../../present/text-layout.ts';
import { type Camera, projectPoint } from '../../render/camera/camera.ts';
import { orientationOf } from '../../scene/orientation.ts';
import type { View } from '../../scene/view.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import { MIDDLE_INK, type Page, type Pixel } from './page.ts';

/** Red, green and blue, as in most 3D programs, at a lightness that shows on black and on white. */
const AXIS_COLORS = [fromSrgb(0.92, 0.27, 0.27), fromSrgb(0.2, 0.65, 0.25), fromSrgb(0.27, 0.5, 1)];

/** Bit k of a corner's number says whether it is at the far end of axis k. */
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7];
const edgesAlong = (axis: number): number[][] =>
  CORNERS.filter((corner) => !(corner & (1 << axis))).map((corner) => [corner, corner | (1 << axis)]);

export function boxMesh(bounds: Bounds): Mesh {
  const size = sizeOf(bounds);
  return createMesh({
    origin: centerOf(bounds),
    positions: Float32Array.from(
      CORNERS.flatMap((corner) => size.map((side, axis) => (((corner >> axis) & 1) - 0.5) * side)),
    ),
    lines: Uint32Array.from([0, 1, 2].flatMap(edgesAlong).flat()),
    isProp: true,
  });
}

/** To four digits of the largest length that it is shown with. */
export function lengthText(value: number, largest = Math.abs(value)): string {
  const unit = 10 ** Math.min(0, Math.floor(Math.log10(largest || 1)) - 3);
  return String(Number((Math.round(value / unit) * unit).toPrecision(12)));
}

export const dimensionsOf = (bounds: Bounds): string[] =>
  sizeOf(bounds).map((side, _, all) => lengthText(side, Math.max(...all)));

/** Each length goes beside the edge that is lowest in the picture or, for an upright one, leftmost. */
export function labelBox(page: Page, area: Area, camera: Camera, bounds: Bounds, isDrawing = false): void {
  const { origin, positions } = boxMesh(bounds);
  const corners = CORNERS.map((corner) => projectPoint(camera, add(origin, vectorAt(positions, corner))));
  if (corners.some(([, , z]) => 1 - z * camera.lens.perspective < camera.lens.nearW)) return;
  const [left, top] = page.cornerOf(area);
  dimensionsOf(bounds).forEach((length, axis) => {
    const edges = edgesAlong(axis).map(([a, b]) => [corners[a], corners[b]]);
    const [dx, dy] = [0, 1].map(
      (k) => edges.reduce((sum, [a, b]) => sum + (b[k] - a[k]) / 4, 0) * (k ? 1 : page.pixelAspect),
    );
    const span = Math.hypot(dx, dy);
    const sign = Math.abs(dx) > 0.2 * span ? Math.sign(dx) : Math.sign(dy);
    const [outX, outY] = [(-dy * sign) / span, (dx * sign) / span];
    const middles = edges.map(([a, b]): Pixel => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
    const outward = ([x, y]: Pixel): number => x * page.pixelAspect * outX + y * outY;
    const [x, y] = middles.reduce((best, middle) => (outward(middle) > outward(best) ? middle : best));
    const isInSight = x >= 0 && x <= camera.lens.width && y >= 0 && y <= camera.lens.height;
    if (span < 2 * page.cellHeight || !isInSight) return;
    const offset = offsetOfLabel(page, [outX, outY], length.length, isDrawing);
    const place: Pixel = [left + x + offset[0], top + y + offset[1]];
    if (isDrawing && camera.lens.perspective === 0 && page.cellHeight >= LOWEST_RULED_CELL) {
      drawDimensionLine(page, area, place, [dx, dy], offset, length.length + 2);
    }
    page.writeAt(area, place, [[AXES[axis], { color: AXIS_COLORS[axis], bold: true }], [` ${length}`]]);
  });
}

/** From an edge to the middle of its length. A drawing leaves room for the corners of the text beside a slanted edge. */
function offsetOfLabel(
  { cellWidth, cellHeight, pixelAspect }: Page,
  [x, y]: Pixel,
  digits: number,
  isDrawing: boolean,
): Pixel {
  if (!isDrawing) return [x * cellWidth * (digits / 2 + 2), y * cellHeight];
  const distance = Math.abs(x) * cellWidth * pixelAspect * (digits / 2 + 3) + Math.abs(y) * cellHeight;
  return [(x * distance) / pixelAspect, y * distance];
}

/** In pixels. With lower cells, dimension lines would be as heavy as the model's. */
const LOWEST_RULED_CELL = 10;

const PALE_INK = fromSrgb(0.68, 0.7, 0.74);

/** Arrows from a label of so many columns to both ends of a level or upright edge, and extension lines from there. */
function drawDimensionLine(page: Page, area: Area, place: Pixel, edge: Pixel, offset: Pixel, columns: number): void {
  const { cellWidth, cellHeight, pixelAspect } = page;
  if (Math.min(Math.abs(edge[0]), Math.abs(edge[1])) > 0.5) return;
  const axis = Math.abs(edge[0]) > Math.abs(edge[1]) ? 0 : 1;
  const half = Math.abs(axis === 0 ? edge[0] / pixelAspect : edge[1]) / 2;
  const gap = axis === 0 ? (columns / 2 + 1) * cellWidth : 1.1 * cellHeight;
  const head = cellHeight / 3;
  // A level line runs through the middle of the label's row.
  const middle = axis === 0 ? (Math.floor(place[1] / cellHeight) + 0.5) * cellHeight : place[0];
  const at = (along: number, across: number): Pixel =>
    axis === 0 ? [place[0] + along, middle + across] : [middle + across, place[1] + along];
  const toEdge = place[1 - axis] - offset[1 - axis] - middle;
  const [low, high] = [area, { column: area.column + area.columns, row: area.row + area.rows }].map((corner) =>
    page.cornerOf(corner),
  );
  const isInside = (pixel: Pixel): boolean => pixel.every((value, k) => value >= low[k] && value <= high[k]);
  if (half < gap + head || !isInside(at(-half, 0)) || !isInside(at(half, 0))) return;
  // Strokes are as wide as the model's lines or wider, so they are paler.
  const color = luminance(...page.ink) < luminance(...MIDDLE_INK) ? PALE_INK : MIDDLE_INK;
  for (const side of [-1, 1]) {
    const tip = at(side * half, 0);
    const clear = (Math.sign(toEdge) * head) / 2;
    page.stroke(at(side * half, toEdge - clear), at(side * half, -clear), color);
    for (const tail of [at(side * gap, 0), ...[-1, 1].map((barb) => at(side * (half - head), (barb * head) / 3))]) {
      page.stroke(tail, tip, color);
    }
  }
}

/** The share of the picture's width that the bar may take. */
const LONGEST_BAR = 0.25;

/** In the bottom right corner. In perspective it holds at the depth of the point that the view turns about. */
export function drawScaleBar(page: Page, area: Area, camera: Camera, depth: number, unit: string): void {
  const { lens, extent } = camera;
  const pixelsPerUnit = lens.scaleX / extent.radius / (1 - depth * lens.perspective);
  if (!(pixelsPerUnit > 0 && pixelsPerUnit < Infinity) || area.rows < 3) return;
  const units = roundStep((LONGEST_BAR * lens.width) / pixelsPerUnit);
  const [right, bottom] = page.cornerOf({ column: area.column + area.columns - 1, row: area.row + area.rows });
  const left = right - units * pixelsPerUnit;
  const y = bottom - Math.ceil(page.cellHeight / 4) + 0.5;
  // A stroke reaches half its width beyond its ends.
  const ends = [left + page.strokeWidth / 2, right - page.strokeWidth / 2];
  page.stroke([ends[0], y], [ends[1], y], page.ink);
  for (const x of ends) page.stroke([x, y], [x, y - page.cellHeight / 2], page.ink);
  page.writeAt(area, [(left + right) / 2, bottom - 1.5 * page.cellHeight], [[units + unit]]);
}

const AXIS_ROWS = 2.2;

/** In the bottom left corner: where the file's axes point, the farthest drawn first. */
export function drawAxes(page: Page, area: Area, view: View): void {
  const { cellHeight, pixelAspect } = page;
  const arm = Math.min(AXIS_ROWS, area.rows / 7) * cellHeight;
  const reach = arm + 0.9 * cellHeight;
  if (arm < 0.9 * cellHeight || 4 * reach > area.columns * page.cellWidth * pixelAspect) return;
  const [left, bottom] = page.cornerOf({ column: area.column, row: area.row + area.rows });
  const hub: Pixel = [Math.floor(left + reach / pixelAspect) + 1.5, Math.floor(bottom - reach) - 0.5];
  const arms = AXES.map((name, i) => ({
    name,
    color: AXIS_COLORS[i],
    tip: transformDirection(orientationOf(view), vectorAt(AXES.map((each) => +(each === name)))),
  }));
  for (const { name, color, tip } of arms.sort((a, b) => a.tip[2] - b.tip[2])) {
    const at = (length: number): Pixel => [hub[0] + (tip[0] * length) / pixelAspect, hub[1] - tip[1] * length];
    const seen = Math.hypot(tip[0], tip[1]);
    page.stroke(hub, at(arm), color);
    // An axis that points at the eye has no end to write at.
    if (seen > 0.25) page.writeAt(area, at(arm + (0.7 * cellHeight) / seen), [[name, { color, bold: true }]]);
  }
}
