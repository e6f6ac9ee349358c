// Coloring by a number. The number is interpolated first and mapped last, so that every color is one of the scale's.
import type { DataField } from '../../geometry/attributes.ts';
import { type Mesh, NO_VALUE } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { largestScale, type Matrix, multiply, scaling, translation, transposed } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import type { Camera } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';
import type { ColorScale } from '../options.ts';

/** Which of the scale's colors a number has, or -1 for none. */
export function placeOnScale({ low, high, colors, labels, endsAtHigh }: ColorScale, value: number): number {
  if (Number.isNaN(value) || (endsAtHigh && value > high)) return -1;
  if (labels) return labels.get(Math.round(value)) ?? -1;
  const share = low === high ? 0.5 : (value - low) / (high - low);
  return clamp(share * colors.length, 0, colors.length - 1) | 0;
}

/** Undefined leaves the model its own color. */
export function colorOnScale(scale: ColorScale, value: number): Rgb | undefined {
  const place = placeOnScale(scale, value);
  return place < 0 ? scale.missing : scale.colors[place];
}

export const fieldOnScale = ({ source }: ColorScale, { fields }: Mesh): DataField | undefined =>
  fields?.find(({ name }) => name === source);

/** The inverse of the camera's matrix, which only turns, scales evenly and moves. */
export function viewToScene({ toView }: Camera): Matrix {
  const shrink = 1 / largestScale(toView) ** 2;
  const back = multiply(scaling([shrink, shrink, shrink]), transposed(toView));
  return multiply(back, translation([-toView[3], -toView[7], -toView[11]]));
}

/** A scale's number at a vertex. `corner` is its place in the mesh's triangles, if it is in one. */
type VertexNumbers = (vertex: number, corner?: number) => number;

export interface MeshOnScale {
  readonly scale: ColorScale;
  readonly numberAt: VertexNumbers;
}

/** The scale for a mesh's lines and points. One that colors only some places is for faces alone. */
export function wholeScaleOf({ options, camera }: Frame, mesh: Mesh, toView: Matrix): MeshOnScale | undefined {
  const scale = mesh.isProp ? undefined : options.scales?.findLast(({ missing }) => missing);
  return scale && { scale, numberAt: vertexNumbersOf(scale, mesh, toView, camera) };
}

function vertexNumbersOf(scale: ColorScale, mesh: Mesh, toView: Matrix, camera: Camera): VertexNumbers {
  if (typeof scale.source === 'number') {
    const [x, y, z, offset] = multiply(viewToScene(camera), toView).subarray(scale.source * 4);
    const { positions: p } = mesh;
    return (vertex) => x * p[vertex * 3] + y * p[vertex * 3 + 1] + z * p[vertex * 3 + 2] + offset;
  }
  const { values, indices } = fieldOnScale(scale, mesh) ?? {};
  return (vertex, corner) => {
    const index = !indices ? vertex : corner === undefined ? NO_VALUE : indices[corner];
    return values && index !== NO_VALUE ? values[index] : Number.NaN;
  };
}
