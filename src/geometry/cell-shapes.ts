// The cells of finite elements, with VTK's numbers for their types and its order of their nodes (vtkCellType.h).
import { meanOfPoints, type Vec3, vectorAt } from '../math/vector.ts';

/** A cell's side, or the whole of a flat cell. Its numbers count from the cell's first node. */
export interface CellFace {
  readonly corners: readonly number[];
  /** The polygons that draw it. In a quadratic cell they pass through the nodes between the corners too. */
  readonly patches: readonly (readonly number[])[];
}

export interface CellShape {
  readonly isSolid: boolean;
  readonly nodeCount: number;
  /** All are wound the same way, which may be inward. */
  readonly faces: readonly CellFace[];
  /** Of a quadratic solid: where each node lies in the cell's own coordinates. */
  readonly places?: readonly Vec3[];
}

export const CELL_TYPE = {
  empty: 0,
  vertices: 2,
  polyline: 4,
  triangle: 5,
  strip: 6,
  polygon: 7,
  quad: 9,
  tetrahedron: 10,
  hexahedron: 12,
  quadraticPolygon: 36,
  /** In place of nodes it has the count of its faces, and then each face's size and nodes. */
  polyhedron: 42,
} as const;

/** Each face and each edge is a word, with a hexadecimal digit for each corner. Each place has a corner's x, y and z. */
type Outline = readonly [faces: string, edges?: string, places?: string];

const TRIANGLE: Outline = ['012', '01 12 20'];
const QUAD: Outline = ['0123', '01 12 23 30'];
const TETRAHEDRON: Outline = ['013 123 203 021', '01 12 20 03 13 23', '000 200 020 002'];
const HEXAHEDRON: Outline = [
  '0473 1265 0154 3762 0321 4567',
  '01 12 23 30 45 56 67 74 04 15 26 37',
  '000 200 220 020 002 202 222 022',
];
const WEDGE: Outline = ['1034 2145 0253 012 354', '01 12 20 34 45 53 03 14 25', '000 200 020 002 202 022'];
const PYRAMID: Outline = ['0321 014 124 234 304', '01 12 23 30 04 14 24 34', '000 200 220 020 112'];

const parseWords = (text: string): number[][] =>
  text.split(' ').map((word) => [...word].map((digit) => Number.parseInt(digit, 16)));

/** `middles` has the node on the edge after each corner, or -1. */
function patchesOf(corners: number[], middles: number[], center: number | undefined): number[][] {
  if (middles[0] < 0) return [corners];
  if (middles[1] < 0) {
    return [
      [corners[0], middles[0], middles[2], corners[3]],
      [middles[0], corners[1], corners[2], middles[2]],
    ];
  }
  const before = (k: number): number => middles[(k || corners.length) - 1];
  if (center !== undefined) return corners.map((corner, k) => [corner, middles[k], center, before(k)]);
  return [...corners.map((corner, k) => [corner, middles[k], before(k)]), middles];
}

/** The corners, the middles of these edges and faces, and the center. */
function placesOf(placeWords: string, sides: readonly number[][]): Vec3[] {
  const corners = parseWords(placeWords).map((digits) => vectorAt(digits));
  const middleOf = (some: number[]): Vec3 => meanOfPoints(some.map((k) => corners[k]));
  return [...corners, ...[...sides, [...corners.keys()]].map(middleOf)];
}

/** The corners come first, then a node on each edge, then one on each face, for as long as `nodeCount` lasts. */
function shapeOf([faceWords, edgeWords = '', placeWords]: Outline, nodeCount: number): CellShape {
  const rings = parseWords(faceWords);
  const cornerCount = Math.max(...rings.flat()) + 1;
  const edges = parseWords(edgeWords).slice(0, nodeCount - cornerCount);
  const faces = rings.map((corners, face) => {
    const middles = corners.map((from, k) => {
      const edge = edges.findIndex((ends) => ends.includes(from) && ends.includes(corners[(k + 1) % corners.length]));
      return edge < 0 ? -1 : cornerCount + edge;
    });
    const center = cornerCount + edges.length + face;
    return { corners, patches: patchesOf(corners, middles, center < nodeCount ? center : undefined) };
  });
  const places = placeWords && nodeCount > cornerCount ? placesOf(placeWords, [...edges, ...rings]) : undefined;
  return { isSolid: faces.length > 1, nodeCount, faces, places: places?.slice(0, nodeCount) };
}

const OUTLINES: [Outline, nodeCountOfType: Record<number, number>][] = [
  [TRIANGLE, { 5: 3, 22: 6, 34: 7 }],
  [QUAD, { 9: 4, 23: 8, 28: 9 }],
  [['0123', '01 23'], { 30: 6 }],
  [TETRAHEDRON, { 10: 4, 24: 10 }],
  [HEXAHEDRON, { 12: 8, 25: 20, 33: 24, 29: 27 }],
  [WEDGE, { 13: 6, 31: 12, 26: 15, 32: 18 }],
  [PYRAMID, { 14: 5, 27: 13, 37: 19 }],
  // A pixel, a voxel, and prisms of five and six sides.
  [['0132'], { 8: 4 }],
  [['0462 1375 0154 2673 0231 4576'], { 11: 8 }],
  [['43210 56789 0165 1276 2387 3498 4059'], { 15: 10 }],
  [['543210 6789ab 0176 1287 2398 34a9 45ba 506b'], { 16: 12 }],
];

/** By type, for the types that have a fixed number of nodes and at least one face. */
export const CELL_SHAPES: readonly (CellShape | undefined)[] = Array.from({ length: 256 }, (_, type) => {
  const found = OUTLINES.find(([, nodeCounts]) => type in nodeCounts);
  return found && shapeOf(found[0], found[1][type]);
});
