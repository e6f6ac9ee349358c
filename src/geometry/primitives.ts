// Closed shapes, centered on the origin and standing along y, with normals and texture coordinates.
import { getOrCreate } from '../base/cached.ts';
import { finish } from '../base/steps.ts';
import { normalize, type Vec3 } from '../math/vector.ts';
import { assembleMesh } from './assemble.ts';
import type { Mesh } from './mesh.ts';

/** Multiples of four, so that a shape reaches its full radius along each axis. */
const [CYLINDER_SIDES, SPHERE_SIDES] = [96, 64];

interface Corner {
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly uv: readonly [u: number, v: number];
}

/** Corners in one place share their position, so that the shape has no seam. */
function meshOfFaces(faces: readonly (readonly Corner[])[]): Mesh {
  const all = faces.flat();
  const places = new Map(all.map(({ position }) => [position.join(), position]));
  const numbers = new Map([...places.keys()].map((key, i) => [key, i]));
  const attribute = (key: 'normal' | 'uv') => ({
    values: new Float32Array(all.flatMap((corner) => corner[key])),
    indices: Uint32Array.from(all.keys()),
  });
  return finish(
    assembleMesh({
      positions: new Float32Array([...places.values()].flat()),
      corners: Uint32Array.from(all, ({ position }) => numbers.get(position.join()) as number),
      faceSizes: Uint32Array.from(faces, ({ length }) => length),
      normals: attribute('normal'),
      uvs: attribute('uv'),
    }),
  ).mesh;
}

/** Each side shows the whole texture. */
export function closedBox(size: Vec3): Mesh {
  // biome-ignore format: a table
  const sides: [normal: Vec3, right: Vec3, up: Vec3][] = [
    [[0, 0, 1], [1, 0, 0], [0, 1, 0]], [[0, 0, -1], [-1, 0, 0], [0, 1, 0]],
    [[1, 0, 0], [0, 0, -1], [0, 1, 0]], [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
    [[0, 1, 0], [1, 0, 0], [0, 0, -1]], [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
  ];
  return meshOfFaces(
    sides.map(([normal, right, up]) =>
      [0, 1, 2, 3].map((i): Corner => {
        const [u, v] = [Number(i === 1 || i === 2), i >> 1];
        const along = (k: number): number => size[k] * (normal[k] / 2 + right[k] * (u - 0.5) + up[k] * (v - 0.5));
        return { position: [along(0), along(1), along(2)], normal, uv: [u, v] };
      }),
    ),
  );
}

/** A circle about the y axis, with the surface's normal there and its height in the texture. */
interface Ring {
  readonly radius: number;
  readonly y: number;
  readonly normal: readonly [outward: number, up: number];
  readonly v: number;
}

/** The texture's seam is at the back. */
function cornerOn({ radius, y, normal: [outward, up], v }: Ring, side: number, sides: number): Corner {
  const angle = (2 * Math.PI * (side % sides)) / sides;
  const [x, z] = [-Math.sin(angle), -Math.cos(angle)];
  return {
    position: [radius * x, y, radius * z],
    normal: normalize([outward * x, up, outward * z]),
    uv: [side / sides, v],
  };
}

/** The faces between two rings. Where one is a point, they are triangles. */
const band = (lower: Ring, upper: Ring, sides: number): Corner[][] =>
  Array.from({ length: sides }, (_, side) => [
    ...(lower.radius > 0 ? [side, side + 1] : [side + 0.5]).map((at) => cornerOn(lower, at, sides)),
    ...(upper.radius > 0 ? [side + 1, side] : [side + 0.5]).map((at) => cornerOn(upper, at, sides)),
  ]);

/** The flat end of a cylinder, which shows the middle of the texture. */
function cap(rim: Ring, facing: 1 | -1, sides: number): Corner[] {
  return Array.from({ length: sides }, (_, i): Corner => {
    const { position, normal } = cornerOn({ ...rim, normal: [1, 0] }, facing > 0 ? i : sides - i, sides);
    return { position, normal: [0, facing, 0], uv: [(1 + normal[0]) / 2, (1 - facing * normal[2]) / 2] };
  });
}

export function closedCylinder(radius: number, height: number): Mesh {
  const [bottom, top] = [0, 1].map((v): Ring => ({ radius, y: (v - 0.5) * height, normal: [1, 0], v }));
  const sides = CYLINDER_SIDES;
  return meshOfFaces([...band(bottom, top, sides), cap(bottom, -1, sides), cap(top, 1, sides)]);
}

export function closedCone(radius: number, height: number): Mesh {
  const [base, tip] = [0, 1].map(
    (v): Ring => ({ radius: (1 - v) * radius, y: (v - 0.5) * height, normal: [height, radius], v }),
  );
  return meshOfFaces([...band(base, tip, CYLINDER_SIDES), cap(base, -1, CYLINDER_SIDES)]);
}

export function closedSphere(radius: number): Mesh {
  const count = SPHERE_SIDES / 2;
  const rings = Array.from({ length: count + 1 }, (_, i): Ring => {
    const [outward, up] = [Math.sin((Math.PI * (i % count)) / count), -Math.cos((Math.PI * i) / count)];
    return { radius: radius * outward, y: radius * up, normal: [outward, up], v: i / count };
  });
  return meshOfFaces(rings.slice(1).flatMap((upper, i) => band(rings[i], upper, SPHERE_SIDES)));
}

const UNIT_SOLIDS = {
  box: () => closedBox([1, 1, 1]),
  sphere: () => closedSphere(1),
  cylinder: () => closedCylinder(1, 1),
  cone: () => closedCone(1, 1),
};
export type SolidKind = keyof typeof UNIT_SOLIDS;
const built = new Map<SolidKind, Mesh>();

/** Its sides, or its radius and height, are 1. All solids of a kind share this mesh, and a transform gives each its size. */
export const unitSolid = (kind: SolidKind): Mesh => getOrCreate(built, kind, UNIT_SOLIDS[kind]);
