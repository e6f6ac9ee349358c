export type Vec3 = readonly [x: number, y: number, z: number];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

export const scale = (v: Vec3, factor: number): Vec3 => [v[0] * factor, v[1] * factor, v[2] * factor];

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const length = (v: Vec3): number => Math.sqrt(dot(v, v));

/** The zero vector stays zero. */
export const normalize = (v: Vec3): Vec3 => scale(v, 1 / (length(v) || 1));

/** Entry `index` of a flat array of triples. */
export const vectorAt = (values: ArrayLike<number>, index = 0): Vec3 => [
  values[index * 3],
  values[index * 3 + 1],
  values[index * 3 + 2],
];

export const pointBetween = (from: Vec3, to: Vec3, share: number): Vec3 => add(from, scale(subtract(to, from), share));

export const meanOfPoints = (points: readonly Vec3[]): Vec3 => scale(points.reduce(add), 1 / points.length);
