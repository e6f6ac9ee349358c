// Which closed bodies are solids, and which are the walls of cavities in them.
import { Growable } from '../../geometry/growable.ts';
import type { Grouping } from '../../geometry/union-find.ts';
import { BOX } from '../../math/boxes.ts';
import { cross, normalize, subtract, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { BoxTree } from '../spatial/box-tree.ts';
import type { BodyMeasures } from './bodies.ts';
import { boxesOfBodies, trianglesOfBodies } from './body-shapes.ts';
import { type Triangles, windingNumbers } from './winding.ts';

export interface Solids {
  readonly volume: number;
  /** How many bodies have some thickness. */
  readonly count: number;
  readonly cavities: number;
  readonly insideOut: number;
  readonly mayOverlap: boolean;
  /** For each body: itself if it is a solid, the one around it if it is a cavity, and -1 if it has no thickness. */
  readonly owners: Int32Array;
}

interface Body {
  readonly id: number;
  /** Not negative. */
  readonly volume: number;
  readonly isInward: boolean;
  /** How far it may reach into another body and still only touch it. */
  readonly slack: number;
  /** The smallest body that it lies inside. */
  parent?: Body;
  isCavity?: boolean;
}

/** A sheet with faces on both sides gets a volume from rounding errors alone: up to this share of its size cubed. */
const FLAT_VOLUME = 1e-9;
/** A body can count as a speck only below this share of the largest body's volume. */
const SPECK_VOLUME = 1e-4;
/** A body's slack is this share of its volume over its area, which is about half of its thickness. */
const SLACK = 1e-3;
/** The number of faces to probe, shared among the bodies in one box, and the least that each body gets. */
const [PROBED_FACES, MIN_PROBED_FACES] = [256, 12];
/** More bodies than this are not searched for overlaps. */
const MAX_COMPARED = 2000;

/** The bodies' boxes, each shrunk by its body's slack. */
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
    const a = vectorAt(corners, 0);
    const normal = normalize(cross(subtract(vectorAt(corners, 1), a), subtract(vectorAt(corners, 2), a)));
    if (normal.every((value) => value === 0)) return;
    for (let i = 0; i < 9; i++) {
      const middle = (corners[i % 3] + corners[3 + (i % 3)] + corners[6 + (i % 3)]) / 3;
      probes.push(corners[i] + 0.1 * (middle - corners[i]) + normal[i % 3] * (isInward ? slack : -slack));
    }
  });
}

/** Bodies come smallest first, so the first one that is found around a body is its parent. */
function findParents(bodies: readonly Body[], boxes: Float64Array, trianglesOf: ReturnType<typeof trianglesOfBodies>) {
  const inner = innerBoxes(bodies, boxes);
  const orphans = new BoxTree(inner);
  bodies.forEach((parent, rank) => {
    const box = boxAt(boxes, parent.id);
    const fits = (other: number): boolean =>
      boxAt(inner, other).every((value, i) => (i < 3 ? value >= box[i] : value <= box[i]));
    const candidates: number[] = [];
    orphans.search(box, (other) => {
      if (other < rank && fits(other)) candidates.push(other);
    });
    if (candidates.length === 0) return;

    const probes = new Growable(Float64Array);
    const most = Math.max(MIN_PROBED_FACES, PROBED_FACES / candidates.length);
    const ends = candidates.map((other) => {
      addProbes(bodies[other], trianglesOf(bodies[other].id, most), probes);
      return probes.length / 3;
    });
    const windings = windingNumbers(probes.view(), trianglesOf(parent.id));
    candidates.forEach((other, i) => {
      if (windings.subarray(ends[i - 1] ?? 0, ends[i]).includes(0)) return;
      bodies[other].parent = parent;
      orphans.remove(other);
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

/** Leaves out two-sided sheets, and specks thinner than their rounding error: neither has an inside. */
function thickBodies({ volumes, areasByWinding, roundingErrors }: BodyMeasures): Body[] {
  const largest = volumes.reduce((most, volume) => Math.max(most, Math.abs(volume)), 0);
  const bodies: Body[] = [];
  volumes.forEach((signed, id) => {
    const [volume, area] = [Math.abs(signed), areasByWinding[id * 2] / 2];
    const isSpeck = volume < roundingErrors[id] * area && volume < SPECK_VOLUME * largest;
    if (area === 0 || volume <= FLAT_VOLUME * (2 * area) ** 1.5 || isSpeck) return;
    bodies.push({ id, volume, isInward: signed < 0, slack: (SLACK * volume) / area, isCavity: false });
  });
  return bodies;
}

/** A cavity lies inside a solid and faces the other way. Any other body is a solid, inside out if it faces inward. */
export function findSolids(scene: Scene, grouping: Grouping, measures: BodyMeasures): Solids {
  const bodies = thickBodies(measures);
  if (bodies.some(({ isInward }) => isInward !== bodies[0].isInward)) {
    // Of two bodies of one shape, the outward one holds the other.
    const sortKey = ({ volume, isInward }: Body): number => volume * (isInward ? 1 - FLAT_VOLUME : 1);
    bodies.sort((a, b) => sortKey(a) - sortKey(b));
    findParents(bodies, boxesOfBodies(scene, grouping), trianglesOfBodies(scene, grouping));
  }

  let [filled, emptied, cavities, insideOut] = [0, 0, 0, 0];
  const owners = new Int32Array(grouping.count).fill(-1);
  for (const body of bodies.toReversed()) {
    const { parent, isInward, volume } = body;
    body.isCavity = parent !== undefined && !parent.isCavity && parent.isInward !== isInward;
    owners[body.id] = parent && body.isCavity ? parent.id : body.id;
    if (body.isCavity) [emptied, cavities] = [emptied + volume, cavities + 1];
    else [filled, insideOut] = [filled + volume, insideOut + Number(isInward)];
  }
  const mayOverlap =
    bodies.length > MAX_COMPARED || (bodies.length > 1 && haveOverlappingBoxes(bodies, boxesOfBodies(scene, grouping)));
  const volume = filled - emptied > FLAT_VOLUME * filled ? filled - emptied : 0;
  return { volume, count: bodies.length, cavities, insideOut, mayOverlap, owners };
}
