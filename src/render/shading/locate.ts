import type { Lens } from '../camera/camera.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';
import { FACET_CAPACITY, facets, setUpFacets } from './facets.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';

/** By the low bits of an id: the facet that may hold it. */
const lookup = new Int32Array(4 * FACET_CAPACITY);

/** Finds each fragment's facet, and where on it the fragment lies. */
export function locate(frame: Frame, buffer: VisibilityBuffer, draws: readonly Draw[]): void {
  if (facets.count + BATCH_SIZE > FACET_CAPACITY) facets.count = 0;
  const firstNew = facets.count;
  findFacets();
  setUpFacets(firstNew, frame, buffer, draws);
  findWeights(frame.sampleLens);
}

/** Whether a triangle is new is a toss-up, so each is added to the store, and then counted or not with no branch. */
function findFacets(): void {
  const { count, id, facet } = fragments;
  const idOfFacet = facets.id;
  const candidates = lookup;
  const mask = candidates.length - 1;
  let facetCount = facets.count | 0;
  for (let i = 0; i < count; i++) {
    const candidate = candidates[id[i] & mask];
    const isNew = +(candidate >= facetCount) | +(idOfFacet[candidate] !== id[i]);
    idOfFacet[facetCount] = id[i];
    facet[i] = candidates[id[i] & mask] = candidate ^ ((candidate ^ facetCount) & (0 - isNew));
    facetCount = (facetCount + isNew) | 0;
  }
  facets.count = facetCount;
}

function findWeights({ centerX, centerY, scaleX, scaleY }: Lens): void {
  const { count, facet, column, row, leeway, visibleWeights, weights, weightSum } = fragments;
  const planes = facets.weightPlanes;
  // biome-ignore format: one axis a line
  const stepX = 1 / scaleX, firstX = (0.5 - centerX) * stepX,
    stepY = 1 / scaleY, firstY = (0.5 - centerY) * stepY;
  for (let i = 0; i < count; i++) {
    const at = facet[i];
    const x = firstX + column[i] * stepX;
    const y = firstY + row[i] * stepY;
    let a = planes.a.x[at] * x + planes.a.y[at] * y + planes.a.z[at];
    let b = planes.b.x[at] * x + planes.b.y[at] * y + planes.b.z[at];
    let c = planes.c.x[at] * x + planes.c.y[at] * y + planes.c.z[at];
    if (leeway[i] > 0 && (+(a < 0) | +(b < 0) | +(c < 0)) !== 0) {
      // Step onto the triangle. Merely dropping the negative weight could land far along a thin one.
      const towardA = -leeway[i] * (planes.a.x[at] * stepX + planes.a.y[at] * stepY);
      const towardB = -leeway[i] * (planes.b.x[at] * stepX + planes.b.y[at] * stepY);
      const towardC = -leeway[i] * (planes.c.x[at] * stepX + planes.c.y[at] * stepY);
      const share = Math.max(shareToZero(a, towardA), shareToZero(b, towardB), shareToZero(c, towardC));
      a += share * towardA;
      b += share * towardB;
      c += share * towardC;
    }
    weightSum[i] = a + b + c;
    // A fragment can still lie a little outside its triangle, which snapping moved. It then takes a point on the edge.
    const inverse = 1 / (aboveZero(a) + aboveZero(b) + aboveZero(c));
    visibleWeights.a[i] = weights.a[i] = aboveZero(a) * inverse;
    visibleWeights.b[i] = weights.b[i] = aboveZero(b) * inverse;
    visibleWeights.c[i] = weights.c[i] = aboveZero(c) * inverse;
  }
}

/** How much of `change` brings a negative weight up to 0, or all of it if that is not enough. */
const shareToZero = (weight: number, change: number): number =>
  weight >= 0 ? 0 : change > -weight ? -weight / change : 1;

/** Twice the value, or next to nothing if it is negative, with no branch. */
const aboveZero = (value: number): number => value + Math.abs(value) + 1e-100;
