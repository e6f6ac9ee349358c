// Flat faces.
import { cached } from '../../base/cached.ts';
import type { Steps } from '../../base/steps.ts';
import { triangleOfCorner } from '../../geometry/corners.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { toRadians } from '../../math/scalar.ts';
import { add, normalize, vectorAt } from '../../math/vector.ts';
import type { FaceFeature } from './feature.ts';
import {
  borderOf,
  cosineOf,
  edgeLength,
  heightOver,
  type JoinedSurface,
  pointWithin,
  segmentsOf,
  spreadInSteps,
  thinnestOf,
} from './joined.ts';
import { isSharp, triangleAcross } from './sharp.ts';

/** A face that meets its neighbor at less than this merely ran out of tolerance on a curved surface. */
const GENTLE_COSINE = Math.cos(toRadians(0.5));
/** With this share of its border curving on, a flat patch is a facet of a curved surface. */
const MOST_CURVED = 0.4;

/** The connected triangles in the plane of one. The plane is their mean, so it gets surer as they get more. */
export function* coplanarFrom(surface: JoinedSurface, seed: number, precision: number) {
  const { index, normals, areas } = surface;
  const { corners } = index;
  const origin = vectorAt(corners, seed * 3);
  // The sums of areas times normals, of areas times centers, and of areas.
  const sums = new Float64Array(7);
  function take(triangle: number): true {
    for (let k = 0, at = triangle * 9; k < 3; k++, at++) {
      sums[k] += areas[triangle] * normals[triangle * 3 + k];
      sums[3 + k] += areas[triangle] * ((corners[at] + corners[at + 3] + corners[at + 6]) / 3 - origin[k]);
    }
    sums[6] += areas[triangle];
    return true;
  }
  function isInPlane(triangle: number): boolean {
    const area = sums[6];
    for (let at = triangle * 9; at < triangle * 9 + 9; at += 3) {
      let [height, squared] = [0, 0];
      for (let k = 0; k < 3; k++) {
        const offset = corners[at + k] - origin[k] - sums[3 + k] / area;
        height += (offset * sums[k]) / area;
        squared += offset * offset;
      }
      if (!(Math.abs(height) <= precision * (1.5 + 2 * Math.sqrt(squared / area)))) return false;
    }
    // The side of a very low step is that near the plane too, and so is the back of a sheet.
    return cosineOf(surface, seed, triangle) > 0.9 || thinnestOf(surface, triangle) < precision / 2;
  }
  take(seed);
  const triangles = yield* spreadInSteps(surface, seed, (triangle) => isInPlane(triangle) && take(triangle));
  return { triangles, area: sums[6], normal: add(normalize(vectorAt(sums)), [0, 0, 0]) };
}

/** A facet of a curved surface has neighbors that bend gently away, and are not much narrower than it is. */
function isFacet(surface: JoinedSurface, border: readonly number[], area: number, precision: number): boolean {
  const perimeter = border.reduce((sum, edge) => sum + edgeLength(surface, edge), 0);
  const width = (2 * area) / perimeter;
  let curved = 0;
  for (const edge of border) {
    const other = triangleAcross(surface, edge, precision);
    if (other === NO_VALUE || isSharp(surface, edge, precision)) continue;
    const isGentle = cosineOf(surface, triangleOfCorner(edge), other) > GENTLE_COSINE;
    if (isGentle || heightOver(surface, surface.twins[edge]) > width / 3) curved += edgeLength(surface, edge);
  }
  return curved > MOST_CURVED * perimeter;
}

interface FlatPatch {
  readonly triangles: ReadonlySet<number>;
  /** Unless they are a facet of a curved surface. */
  readonly face?: FaceFeature;
}

/** Faces of this many triangles are remembered, as a cursor that moves over one asks for it again and again. */
const LARGE_FACE = 2000;
const largeFacesOf = cached((_: JoinedSurface): FlatPatch[] => []);

/** The triangles in the plane of one, and the face that they are. */
export function* flatFace(surface: JoinedSurface, seed: number, precision: number): Steps<FlatPatch> {
  const known = largeFacesOf(surface).find(({ triangles }) => triangles.has(seed));
  if (known) return known;
  const { triangles, area, normal } = yield* coplanarFrom(surface, seed, precision);
  const border = yield* borderOf(surface, triangles);
  if (area === 0 || isFacet(surface, border, area, precision)) return { triangles };
  const [position, outline] = [pointWithin(surface, triangles), segmentsOf(surface, border)];
  const face: FaceFeature = { kind: 'face', area, normal, position, outline };
  if (triangles.size >= LARGE_FACE) largeFacesOf(surface).push({ triangles, face });
  return { triangles, face };
}
