// A shape is a list of faces, and a face is a list of points, counterclockwise seen from outside.

export const TURN = 2 * Math.PI;

export const add = (a, b) => a.map((value, axis) => value + b[axis]);
export const scale = (v, factor) => v.map((value) => value * factor);
export const subtract = (a, b) => add(a, scale(b, -1));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const normalize = (v) => scale(v, 1 / Math.hypot(...v));

/** The values of a function at `count` even steps around a circle. */
export const around = (count, valueAt) => Array.from({ length: count }, (_, step) => valueAt((TURN * step) / count));

const mapPoints = (shape, change) => shape.map((face) => face.map(change));

export const move = (shape, offset) => mapPoints(shape, (point) => add(point, offset));

export function turnAboutZ(shape, radians) {
  const [c, s] = [Math.cos(radians), Math.sin(radians)];
  return mapPoints(shape, ([x, y, z]) => [c * x - s * y, s * x + c * y, z]);
}

// Shapes are made along z. These turn that axis into another.
export const alongX = (shape) => mapPoints(shape, ([x, y, z]) => [z, y, -x]);
export const alongY = (shape) => mapPoints(shape, ([x, y, z]) => [x, z, -y]);

/** The shape and its mirror image in the plane z = 0. */
export const onBothSides = (shape) => [
  ...shape,
  ...mapPoints(shape, ([x, y, z]) => [x, y, -z]).map((face) => face.reverse()),
];

/** A skin over rings of equally many points. Where a ring shrinks to one point, its quads become triangles. */
export function loft(rings) {
  const quads = rings.slice(1).flatMap((ring, before) =>
    ring.map((point, i) => {
      const next = (i + 1) % ring.length;
      return [rings[before][i], rings[before][next], ring[next], point];
    }),
  );
  return quads.map((quad) => quad.filter((point, i) => Math.hypot(...subtract(point, quad.at(i - 1))) > 1e-9));
}

const circle = (radius, z, sides) => around(sides, (angle) => [radius * Math.cos(angle), radius * Math.sin(angle), z]);

/** Sweeps a profile of [radius, z] pairs around the z axis. */
export const lathe = (sides, ...profile) => loft(profile.map(([radius, z]) => circle(radius, z, sides)));

export const cylinder = (sides, radius, from, to) => lathe(sides, [0, from], [radius, from], [radius, to], [0, to]);

/** Draws a counterclockwise outline of [x, y] pairs out along z. */
export function extrude(from, to, ...outline) {
  const [back, front] = [from, to].map((z) => outline.map(([x, y]) => [x, y, z]));
  return [back.toReversed(), ...loft([back, front]), front];
}

export const box = ([left, right], [bottom, top], [back, front]) =>
  extrude(back, front, [left, bottom], [right, bottom], [right, top], [left, top]);
