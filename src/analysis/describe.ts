// The facts of a model, with the answers to questions about it. Plain `info` does not load this file.
import { finish } from '../base/steps.ts';
import type { Vec3 } from '../math/vector.ts';
import { upDirection } from '../scene/orientation.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW, type View } from '../scene/view.ts';
import { type DescribedScene, type Facts, factsOf } from './facts.ts';
import { boresOf } from './features/bores.ts';
import type { Bore } from './features/feature.ts';
import { bedFitOf } from './print/bed.ts';
import { crossingTrianglesOf } from './print/crossings.ts';
import { overhangsOf } from './print/overhangs.ts';
import { wallsOf } from './print/walls.ts';

/** Lengths are in the file's own units. */
export interface Inquiry {
  readonly bores?: boolean;
  readonly crossings?: boolean;
  readonly minWall?: number;
  /** Degrees from upright. */
  readonly maxOverhang?: number;
  /** Width, depth and height. */
  readonly bed?: Vec3;
  /** For the overhangs and the bed. By default, the file's own. */
  readonly up?: View['up'];
}

/** Each question adds its own fields. Null says that the answer is unknown. Lists have the worst first. */
export interface Answers {
  bores?: readonly Bore[] | null;
  /** Their diameter is across the corners. */
  hexagonalHoles?: readonly Bore[];
  crossingTriangles?: number | null;
  crossings?: readonly { position: Vec3; depth: number | null; length: number }[];
  /** Also null for a closed shape that has only edges and corners, such as a tetrahedron. */
  thinnestWall?: number | null;
  thinnestWallAt?: Vec3 | null;
  thinWalls?: readonly { position: Vec3; thickness: number }[];
  overhangArea?: number | null;
  overhangs?: readonly { position: Vec3; area: number; degrees: number }[];
  fitsBed?: boolean;
  turnOnBed?: number;
  sizeOnBed?: Vec3;
  /** The axis that the overhangs and the bed were judged by. */
  up?: View['up'];
}

export type AnsweredFacts = Facts & Answers;

const boreAnswers = (scene: Scene): Answers => ({
  bores: finish(boresOf(scene)),
  hexagonalHoles: finish(boresOf(scene, 'hexagonal')),
});

function crossingAnswers(scene: Scene): Answers {
  const { crossingTriangles, findings } = finish(crossingTrianglesOf(scene));
  return {
    crossingTriangles,
    crossings: findings.map(({ position, depth, size }) => ({ position, depth, length: size })),
  };
}

/** A wall with one side missing cannot be measured, so an open surface may have a thinner one than any that is found. */
function wallAnswers(scene: Scene, minWall: number, isSolid: boolean): Answers {
  const { thinnestWall, thinnestAt, findings } = finish(wallsOf(scene, minWall));
  return {
    thinnestWall: isSolid ? thinnestWall : null,
    thinnestWallAt: isSolid ? thinnestAt : null,
    thinWalls: findings.map(({ position, value }) => ({ position, thickness: value })),
  };
}

function overhangAnswers(scene: Scene, up: View['up'], maxDegrees: number): Answers {
  const { overhangArea, findings } = finish(overhangsOf(scene, upDirection(up), maxDegrees));
  return {
    overhangArea,
    overhangs: findings.map(({ position, size, value }) => ({ position, area: size, degrees: value })),
    up,
  };
}

function bedAnswers(scene: Scene, up: View['up'], bed: Vec3): Answers {
  const { fitsBed, turnDegrees, size } = finish(bedFitOf(scene, up, bed));
  return { fitsBed, turnOnBed: turnDegrees, sizeOnBed: size, up };
}

/** What `info --json` gives. Throws an `InputError` if the model is too large for a question. */
export function describeScene(described: DescribedScene, inquiry: Inquiry = {}): AnsweredFacts {
  const { scene } = described;
  const { bores, crossings, minWall, maxOverhang, bed, up = scene.view.up ?? DEFAULT_VIEW.up } = inquiry;
  const facts = factsOf(described);
  const ofSurface = (answer: () => Answers, unknown: Answers): Answers => (facts.bodies > 0 ? answer() : unknown);
  return {
    ...facts,
    ...(bores && ofSurface(() => boreAnswers(scene), { bores: null, hexagonalHoles: [] })),
    ...(crossings && ofSurface(() => crossingAnswers(scene), { crossingTriangles: null, crossings: [] })),
    ...(minWall !== undefined &&
      ofSurface(() => wallAnswers(scene, minWall, facts.closed && facts.volume !== 0), {
        thinnestWall: null,
        thinnestWallAt: null,
        thinWalls: [],
      })),
    ...(maxOverhang !== undefined &&
      ofSurface(() => overhangAnswers(scene, up, maxOverhang), { overhangArea: null, overhangs: [], up })),
    ...(bed && bedAnswers(scene, up, bed)),
  };
}
