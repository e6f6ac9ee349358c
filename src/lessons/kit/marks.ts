import { createMesh } from '../../geometry/mesh.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { toDegrees } from '../../math/scalar.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';
import type { Annotation } from '../../render/options.ts';

// Each of these can be read on black, on white and on the stage.
export const RED = fromSrgb(0.96, 0.28, 0.26);
export const GREEN = fromSrgb(0.13, 0.7, 0.27);
export const BLUE = fromSrgb(0.25, 0.55, 1);
export const AMBER = fromSrgb(0.92, 0.6, 0);
export const PINK = fromSrgb(0.93, 0.33, 0.82);
export const GRAY = fromSrgb(0.55, 0.57, 0.62);

/** Something drawn over a picture, in the scene's coordinates. */
export interface Mark {
  readonly color: Rgb;
  /** Each is a line through its points. */
  readonly paths?: readonly (readonly Vec3[])[];
  readonly dots?: readonly Vec3[];
  readonly tag?: { readonly text: string; readonly at: Vec3 };
  /** How much shows behind a surface, from 0 to 1. By default all of it. */
  readonly showThrough?: number;
  /** Whether its paths end in an arrowhead, in a large picture. */
  readonly isArrow?: boolean;
  /** Whether it is drawn thin, and only in a large picture. */
  readonly isFine?: boolean;
  readonly handle?: Handle;
}

/** Lets the pointer set one or two dials: they take the values that bring `at` nearest to it. */
export interface Handle {
  readonly dials: Readonly<Record<string, number>>;
  at(...values: number[]): Vec3;
}

export const line = (color: Rgb, ...points: Vec3[]): Mark => ({ color, paths: [points] });

export const dots = (color: Rgb, ...points: Vec3[]): Mark => ({ color, dots: points });

/** A dot that can be dragged. `at` gives its place for any values of `dials`, in their order. */
export const handle = (color: Rgb, dials: Handle['dials'], at: Handle['at']): Mark => ({
  ...dots(color, at(...Object.values(dials))),
  handle: { dials, at },
});

export const tag = (color: Rgb, text: string, at: Vec3): Mark => ({ color, tag: { text, at } });

/** Makes a mark fade where a surface is in front of it, which shows where it lies in space. */
export const inDepth = (mark: Mark, showThrough = 0.15): Mark => ({ ...mark, showThrough });

/** Points along a curve whose parameter runs from 0 to 1. */
export const samples = <T>(count: number, at: (share: number) => T): T[] =>
  Array.from({ length: count + 1 }, (_, i) => at(i / count));

const TAG_GAP = 0.14;

/** A line from a point along a vector, with its name just past the tip. */
export function arrow(color: Rgb, from: Vec3, vector: Vec3, name?: string): Mark {
  const tip = add(from, vector);
  const tagged = name ? { text: name, at: add(tip, scale(normalize(vector), TAG_GAP)) } : undefined;
  return { color, paths: [[from, tip]], tag: tagged, isArrow: true };
}

/** The circle that a point travels as it turns about an axis through the origin. */
export function orbitOf(color: Rgb, point: Vec3, axis: Vec3): Mark {
  const side = cross(axis, point);
  const out = cross(side, axis);
  const center = subtract(point, out);
  const at = (turns: number): Vec3 =>
    add(center, add(scale(out, Math.cos(2 * Math.PI * turns)), scale(side, Math.sin(2 * Math.PI * turns))));
  return line(color, ...samples(48, at));
}

/** The angle between two vectors, in degrees. */
export const degreesBetween = (a: Vec3, b: Vec3): number => toDegrees(Math.atan2(length(cross(a, b)), dot(a, b)));

/** In widths of a line. */
const [DOT_WIDTH, HANDLE_WIDTH, FINE_WIDTH] = [2.5, 4.2, 0.5];
/** Lines are a pixel wide up to this many pixels of height, and grow with the picture from there. */
const THIN_LINE_HEIGHT = 110;
/** In a picture of fewer pixels of height, arrowheads and fine marks would only blur the rest. */
const LARGE_HEIGHT = 60;
const BARB_LENGTH = 0.09;

/** Two short lines back from the tip, spread across the line of sight. */
function barbs([from, tip]: readonly Vec3[], toEye: Vec3): Vec3[] {
  const back = scale(normalize(subtract(from, tip)), Math.min(BARB_LENGTH, length(subtract(from, tip)) / 2));
  const side = scale(cross(back, toEye), 0.4);
  return [add(tip, add(back, side)), tip, add(tip, subtract(back, side))];
}

/** For a picture that is `height` pixels high. `toEye` is in the scene's axes. */
export function annotationsOf(marks: readonly Mark[], height: number, toEye: Vec3): Annotation[] {
  const isLarge = height >= LARGE_HEIGHT;
  return marks.flatMap(({ color, paths = [], dots = [], showThrough = 1, isArrow, isFine, handle }) => {
    if (isFine && !isLarge) return [];
    const unit = (height / THIN_LINE_HEIGHT) * (isFine ? FINE_WIDTH : 1);
    const width = Math.max(1, unit);
    const heads = isArrow && isLarge ? paths.map((path) => barbs(path, toEye)) : [];
    const ends = [...paths, ...heads].flatMap((path) => path.slice(1).flatMap((point, i) => [path[i], point]));
    const annotation = (kind: 'lines' | 'points', points: readonly Vec3[], size: number): Annotation[] => {
      if (points.length === 0) return [];
      const mesh = createMesh({ positions: new Float32Array(points.flat()), [kind]: new Uint32Array(points.keys()) });
      return [{ mesh, color, width: size, showThrough }];
    };
    const dotWidth = Math.max(isFine ? 1 : DOT_WIDTH, unit * (handle ? HANDLE_WIDTH : DOT_WIDTH));
    return [...annotation('lines', ends, width), ...annotation('points', dots, dotWidth)];
  });
}
