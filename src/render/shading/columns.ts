// A batch keeps each component in an array of its own, so that one checked index serves for all of them.

export type Vectors = Readonly<Record<'x' | 'y' | 'z', Float64Array>>;
export type Colors = Readonly<Record<'red' | 'green' | 'blue', Float64Array>>;
/** One for each corner of a triangle. */
export type Corners<Each> = Readonly<Record<'a' | 'b' | 'c', Each>>;

export const vectors = (length: number): Vectors => ({
  x: new Float64Array(length),
  y: new Float64Array(length),
  z: new Float64Array(length),
});

export const colors = (length: number): Colors => ({
  red: new Float64Array(length),
  green: new Float64Array(length),
  blue: new Float64Array(length),
});

export const corners = <Each>(create: () => Each): Corners<Each> => ({ a: create(), b: create(), c: create() });

export function setVector(out: Vectors, i: number, x: number, y: number, z: number): void {
  out.x[i] = x;
  out.y[i] = y;
  out.z[i] = z;
}

export function setUnit(out: Vectors, i: number, x: number, y: number, z: number): void {
  const inverse = 1 / Math.sqrt(x * x + y * y + z * z + 1e-100);
  out.x[i] = x * inverse;
  out.y[i] = y * inverse;
  out.z[i] = z * inverse;
}

export function setColor(out: Colors, i: number, red: number, green: number, blue: number): void {
  out.red[i] = red;
  out.green[i] = green;
  out.blue[i] = blue;
}

export const dotAt = (one: Vectors, other: Vectors, i: number): number =>
  one.x[i] * other.x[i] + one.y[i] * other.y[i] + one.z[i] * other.z[i];
