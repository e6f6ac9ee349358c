// Which closed bodies are solids, and which are the walls of cavities in them.
import { Growable } from '../../geometry/growable.ts';
import { cross, normalize, subtract, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import type { BodyMeasures } from './bodies.ts';
import { boxesOfBodies, trianglesOfBodies } from './body-shapes.ts';
import { BOX, BoxTree } from './box-tree.ts';
import type { Grouping } from './union-find.ts';
import { type Triangles, windingNumbers } from './winding.ts';

export interface Solids {
  readonly volume: number;
  /** How many bodies have some thickness. */
  readonly count: number;
  readonly cavities: number;
  readonly insideOut: number;
  readonly mayOverlap: boolean;
}

interface Body {
  readonly id: number;
  /** Not negative. */
  readonly volume: number;
  readonly isInward: boolean;
  /** How far it may reach into another body and still only touch it. */
  readonly slack: number;
  /** The smallest body that it lies inside. */
  holder?: Body;
  isCavity?: boolean;
}

/** A flat body, with faces on both sides, has a volume of rounding errors: this share of its size cubed. */
const FLAT = 1e-9;
/** As a share of the largest body's volume. */
const SPECK = 1e-4;
/** As a share of a body's volume over its area, which is about half of its thickness. */
const SLACK = 1e-3;
/** How many faces are tried of all the bodies in one box, and at least of each. */
const [PROBED_FACES, LEAST_PROBED_FACES] = [256, 12];
/** More bodies than this are not searched for overlaps. */
const MOST_COMPARED = 2000;

/** Each is drawn in by its body's slack. */
function innerBoxes(bodies: readonly Body[], boxes: Float64Array): Float64Array {
  return new Float64Array(bodies.length * BOX).map((_, i) => {
    const { id, slack } = bodies[Math.floor(i / BOX)];
    return boxes[id * BOX + (i % BOX)] + (i % BOX < 3 ? slack : -slack);
  });
}

const boxAt = (boxes: Float64Array, box: number): Float64Array => boxes.subarray(box * BOX, (box + 1) * BOX);

/** Adds points just inside a body, near the corners of its faces, as those are the first to stick out of another. */
function addProbes({ isInward, slack }: Body, forEachTriangle: Triangles, probes: Growable<Float64Array>): void {
  forEachTriangle((corners) => {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(corners, corner));
    const normal = normalize(cross(subtract(b, a), subtract(c, a)));
    if (normal.every((value) => value === 0)) return;
    for (let i = 0; i < 9; i++) {
      const middle = (a[i % 3] + b[i % 3] + c[i % 3]) / 3;
      probes.push(corners[i] + 0.1 * (middle - corners[i]) + normal[i % 3] * (isInward ? slack : -slack));
    }
  });
}

/** Bodies come smallest first, so the first that is found around another is its holder, and ends the search for one. */
function findHolders(bodies: readonly Body[], boxes: Float64Array, trianglesOf: ReturnType<typeof trianglesOfBodies>) {
  const inner = innerBoxes(bodies, boxes);
  const homeless = new BoxTree(inner);
  bodies.forEach((holder, rank) => {
    const box = boxAt(boxes, holder.id);
    const fits = (other: number): boolean =>
      boxAt(inner, other).every((value, i) => (i < 3 ? value >= box[i] : value <= box[i]));
    const candidates: Body[] = [];
    homeless.search(box, (other) => {
      if (other < rank && !bodies[other].holder && fits(other)) candidates.push(bodies[other]);
      return bodies[other].holder !== undefined;
    });
    if (candidates.length === 0) return;

    const probes = new Growable(Float64Array);
    const most = Math.max(LEAST_PROBED_FACES, PROBED_FACES / candidates.length);
    const ends = candidates.map((body) => {
      addProbes(body, trianglesOf(body.id, most), probes);
      return probes.length / 3;
    });
    const windings = windingNumbers(probes.view(), trianglesOf(holder.id));
    candidates.forEach((body, i) => {
      if (!windings.subarray(ends[i - 1] ?? 0, ends[i]).includes(0)) body.holder = holder;
    });
  });
}

/** Whether the boxes of two solids, or of two cavities, do more than touch. */
function haveOverlappingBoxes(bodies: readonly Body[], boxes: Float64Array): boolean {
  const inner = innerBoxes(bodies, boxes);
  const tree = new BoxTree(inner);
  return bodies.some(({ isCavity }, rank) => {
    let count = 0;
    tree.search(boxAt(inner, rank), (other) => {
      if (other !== rank && bodies[other].isCavity === isCavity) count++;
    });
    return count > 0;
  });
}

/** Leaves out sheets with faces on both sides, and specks that are thinner than their rounding: neither faces any way. */
function thickBodies({ volumes, sides, roundings }: BodyMeasures): Body[] {
  const largest = volumes.reduce((most, volume) => Math.max(most, Math.abs(volume)), 0);
  const bodies: Body[] = [];
  volumes.forEach((signed, id) => {
    const [volume, area] = [Math.abs(signed), sides[id * 2] / 2];
    const isSpeck = volume < roundings[id] * area && volume < SPECK * largest;
    if (area === 0 || volume <= FLAT * (2 * area) ** 1.5 || isSpeck) return;
    bodies.push({ id, volume, isInward: signed < 0, slack: (SLACK * volume) / area, isCavity: false });
  });
  return bodies;
}

/** A cavity lies inside a solid and faces the other way. Any other body is a solid, inside out if it faces inward. */
export function findSolids(scene: Scene, grouping: Grouping, measures: BodyMeasures): Solids {
  const bodies = thickBodies(measures);
  let boxes: Float64Array | undefined;
  if (bodies.some(({ isInward }) => isInward !== bodies[0].isInward)) {
    boxes = boxesOfBodies(scene, grouping);
    // Of two bodies of one shape, the outward one holds the other.
    bodies.sort((a, b) => a.volume * (a.isInward ? 1 - FLAT : 1) - b.volume * (b.isInward ? 1 - FLAT : 1));
    findHolders(bodies, boxes, trianglesOfBodies(scene, grouping));
  }

  let [filled, emptied, cavities, insideOut] = [0, 0, 0, 0];
  for (const body of bodies.toReversed()) {
    const { holder, isInward, volume } = body;
    body.isCavity = holder !== undefined && !holder.isCavity && holder.isInward !== isInward;
    if (body.isCavity) [emptied, cavities] = [emptied + volume, cavities + 1];
    else [filled, insideOut] = [filled + volume, insideOut + Number(isInward)];
  }
  const mayOverlap =
    bodies.length > MOST_COMPARED ||
    (bodies.length > 1 && haveOverlappingBoxes(bodies, boxes ?? boxesOfBodies(scene, grouping)));
  const volume = filled - emptied > FLAT * filled ? filled - emptied : 0;
  return { volume, count: bodies.length, cavities, insideOut, mayOverlap };
}
