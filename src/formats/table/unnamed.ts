// What columns without names hold is told from their values.

/** Some columns of a table, stored row by row. */
export interface Columns {
  readonly values: Float32Array | Float64Array;
  readonly width: number;
}

/** Where a normal and a color start among some columns. */
export interface Triples {
  readonly normal?: number;
  readonly color?: number;
}

/** More columns of numbers are as likely a grid of heights, or a matrix with a point in each column. */
export const MOST_HEADERLESS_COLUMNS = 16;

export const DEGREES_NOTE = 'x and y seem to be degrees: if so, project them to get the true shape';

/** The guesses look at this many rows, spread over the table. */
const SAMPLED_ROWS = 500;

/** The sampled values of each column. */
function sampleOf({ values, width }: Columns): number[][] {
  const rows = values.length / width;
  const count = Math.min(rows, SAMPLED_ROWS);
  return Array.from({ length: width }, (_, column) =>
    Array.from({ length: count }, (_, i) => values[Math.floor((i * rows) / count) * width + column]),
  );
}

/** `hint` is what the file's extension says of the first three. */
export function triplesAmong(columns: Columns, positions: Float64Array, hint?: keyof Triples): Triples {
  if (columns.width < 3) return {};
  if (hint && columns.width === 3) return { [hint]: 0 };
  const sample = sampleOf(columns);
  const starts = [...sample.keys()].slice(0, -2);
  // A normal comes first or last, unless it stands beside a single other value.
  const normal = [0, columns.width - 3, ...starts].find(
    (start) =>
      areUnitVectors(sample.slice(start, start + 3)) &&
      (!arePrimaries(sample.slice(start, start + 3)) || standOnSurface(columns, start, positions)),
  );
  const [from, to] =
    normal === undefined ? [0, columns.width] : normal >= 3 ? [0, normal] : [normal + 3, columns.width];
  const color = colorAmong(sample.slice(from, to));
  return { normal, color: color === undefined ? undefined : from + color };
}

/** A vector that is zero or no number is one that could not be estimated. */
function areUnitVectors([xs, ys, zs]: number[][]): boolean {
  const lengths = xs.map((x, row) => Math.hypot(x, ys[row], zs[row])).filter((length) => length > 0);
  return lengths.filter((length) => Math.abs(length - 1) < 0.015).length > 0.9 * lengths.length;
}

/** Pure red, green and blue have unit length too. */
const arePrimaries = (triple: number[][]): boolean => triple.flat().every((value) => !value || value === 1);

/** Whether the step from a point to the next with the same vector mostly runs across that vector, as on a flat face. */
function standOnSurface({ values, width }: Columns, start: number, positions: Float64Array): boolean {
  const lastRows = [-1, -1, -1];
  let votes = 0;
  for (let row = 0; row < Math.min(positions.length / 3, SAMPLED_ROWS); row++) {
    const axis = values.subarray(row * width + start, row * width + start + 3).indexOf(1);
    if (axis < 0) continue;
    if (lastRows[axis] >= 0) {
      const step = [0, 1, 2].map((k) => positions[row * 3 + k] - positions[lastRows[axis] * 3 + k]);
      votes += Math.abs(step[axis]) <= 0.2 * Math.hypot(...step) ? 1 : -1;
    }
    lastRows[axis] = row;
  }
  return votes > 0;
}

/** A fourth column is an intensity before the color, as in PTS, unless it is plainly an alpha or a class after it. */
function colorAmong(sample: number[][]): number | undefined {
  const [isFirst, isSecond] = [0, 1].map((start) => areColors(sample.slice(start, start + 3)));
  if (sample.length % 3 !== 1 || !isSecond) return isFirst ? 0 : undefined;
  if (!isFirst) return 1;
  const [first, second, third, last] = sample;
  // The channels of real colors rise and fall together.
  const gap = (a: number[], b: number[]): number => a.reduce((sum, value, row) => sum + Math.abs(value - b[row]), 0);
  const isOpaque = [1, 255].some((full) => last.every((value) => value === full));
  return isOpaque || (last.length >= 100 && gap(last, third) > 2 * gap(first, second)) ? 0 : 1;
}

function areColors(triple: number[][]): boolean {
  const channels = triple.map((values) => values.filter((value) => !Number.isNaN(value)));
  const values = channels.flat();
  if (channels.length < 3 || channels.some(({ length }) => length === 0) || values.some((value) => value < 0))
    return false;
  const largest = channels.map((channel) => Math.max(...channel));
  if (Math.max(...largest) <= 1) return true;
  // A 16-bit intensity beside a return number and a class is no color.
  const isDeep = largest.every((value) => value === 0 || (value > 255 && value <= 65_535));
  return values.every(Number.isInteger) && (isDeep || Math.max(...largest) <= 255);
}

/** Why the first of four or more columns may be something other than x, if it may. `fourth` starts with the fourth. */
export function doubtAboutX(positions: Float64Array, fourth: Columns, isRestKnown: boolean): string | undefined {
  const count = positions.length / 3;
  let [counts, rises, isWhole, varies] = [true, true, true, false];
  for (let i = 0; i < positions.length && (rises || isWhole); i += 3) {
    isWhole &&= Number.isInteger(positions[i]);
    if (i === 0) continue;
    counts &&= positions[i] === positions[i - 3] + 1;
    rises &&= positions[i] > positions[i - 3];
    varies ||= positions[i] !== positions[0];
  }
  // A few points in a row, with their colors or normals, are nothing odd.
  if (!varies || (isRestKnown && !(counts && isWhole && count >= 10))) return undefined;
  const hasFractions = (values: ArrayLike<number>, column: number, width: number): boolean => {
    for (let i = column; i < values.length; i += width) if (values[i] % 1) return true;
    return false;
  };
  const standsOut = isWhole && hasFractions(positions, 1, 3) && hasFractions(positions, 2, 3);
  // Whole numbers after two columns of fractions, such as a color or an intensity, are seldom z unless it is level.
  const [fourths] = sampleOf(fourth);
  const isLevel = fourths.every((value) => value === fourths[0]);
  const endsAtZ =
    [1, 2].every((axis) => hasFractions(positions, axis, 3)) && !isLevel && fourths.every(Number.isInteger);
  if (endsAtZ && (isRestKnown || (!isWhole && risesUnevenly(positions)))) return undefined;
  if (counts && isWhole && (count >= 3 || standsOut)) return 'counts the rows';
  if (standsOut && (rises || hasFractions(fourth.values, 0, fourth.width))) return 'may hold point numbers';
  // As after the numbers of a frame and of a particle.
  const startsLater =
    isWhole && fourth.width >= 2 && [0, 1].every((at) => hasFractions(fourth.values, at, fourth.width));
  if (startsLater && hasFractions(positions, 2, 3)) return 'may hold point numbers';
  return rises && count >= 5 ? 'only rises, as a time or a point number does' : undefined;
}

/** Whether the steps in x differ widely, as those of sorted points do and those of a clock do not. */
function risesUnevenly(positions: Float64Array): boolean {
  const xs = positions.subarray(0, 3 * SAMPLED_ROWS).filter((_, i) => i % 3 === 0);
  const steps = xs.subarray(1).map((x, i) => x - xs[i]);
  steps.sort();
  return steps[Math.floor(0.75 * steps.length)] > 2 * steps[Math.floor(0.25 * steps.length)];
}

/** Whether the points would make a needle at a place on the globe, as heights in meters over degrees do. */
export function mayBeDegrees(positions: Float64Array): boolean {
  const [xs, ys, zs] = sampleOf({ values: positions, width: 3 });
  const [width, depth, height] = [xs, ys, zs].map((values) => Math.max(...values) - Math.min(...values));
  const isOnGlobe = [xs, ys].every((values) => values.every((value) => Math.abs(value) <= 360));
  const isOffCenter = Math.hypot(xs[0], ys[0]) > 2 * Math.hypot(width, depth);
  return isOnGlobe && isOffCenter && Math.min(width, depth) > 0 && height > 100 * Math.max(width, depth);
}

/** Whether the last rows are whole numbers that could index the rows above them, as the faces of a mesh do. */
export function endsInFaces(positions: Float64Array): boolean {
  const vertices = Math.floor(positions.findLastIndex((value) => !Number.isInteger(value)) / 3) + 1;
  const corners = positions.subarray(vertices * 3);
  if (vertices < 4 || corners.length < Math.max(12, vertices)) return false;
  return corners.every((index, i) => index >= 0 && index <= vertices && index !== corners[i % 3 < 2 ? i + 1 : i - 2]);
}
