// What is wrong with a model, and whether that matters. Whatever gives a verdict takes it from here.

import type { SceneTopology } from '../analysis/topology/topology.ts';
import { counted, grouped } from '../base/words.ts';
import { isCutOff } from '../formats/single-mesh.ts';

/** A model's topology, and its reader's notes. */
type Evidence = Omit<SceneTopology, 'places' | 'membership'> & { readonly notes: readonly string[] };

interface Finding {
  readonly text: string;
  /** Whether it fails a check. */
  readonly isFault: boolean;
}

const LOST_FACES = / faces? with a coordinate that is not a number$/;
const LOST_MESHES = /\bleft out [\d,]+ mesh(es)?: /;

const fault = (isSo: unknown, text: string): Finding | undefined => (isSo ? { text, isFault: true } : undefined);

const harmless = (isSo: unknown, text: string): Finding | undefined =>
  isSo ? { text: `${text} (harmless)`, isFault: false } : undefined;

/** The gravest first. */
export function findingsOf({ defects, bodies, cavities, insideOutBodies, volume, notes }: Evidence) {
  const { holes, openEdges, nonManifoldEdges, flippedEdges, degenerateTriangles } = defects;
  const solids = bodies - cavities;
  return {
    cutOff: fault(isCutOff(notes), 'cut off'),
    lostFaces: fault(
      notes.some((note) => LOST_FACES.test(note)),
      'unreadable faces',
    ),
    lostMeshes: fault(
      notes.some((note) => LOST_MESHES.test(note)),
      'missing meshes',
    ),
    noSurface: fault(bodies === 0, 'no surface'),
    holes: fault(holes, `${counted(holes, 'hole')} (${counted(openEdges, 'open edge')})`),
    nonManifold: (volume ? harmless : fault)(nonManifoldEdges, counted(nonManifoldEdges, 'non-manifold edge')),
    flipped: fault(flippedEdges, counted(flippedEdges, 'flipped edge')),
    insideOut: fault(
      insideOutBodies,
      solids > 1 ? `${grouped(insideOutBodies)} of ${grouped(solids)} bodies inside out` : 'inside out',
    ),
    noVolume: fault(volume === 0, 'no thickness'),
    slivers: harmless(degenerateTriangles, counted(degenerateTriangles, 'degenerate triangle')),
  };
}

const listOf = (evidence: Evidence): Finding[] =>
  Object.values(findingsOf(evidence)).filter((finding) => finding !== undefined);

/** Each kind of defect that a model has, such as `2 holes (8 open edges)`. */
export const defectPhrases = (evidence: Evidence): string[] => listOf(evidence).map(({ text }) => text);

/** Those that fail a check. */
export const faultsOf = (evidence: Evidence): string[] =>
  listOf(evidence).flatMap(({ text, isFault }) => (isFault ? text : []));

/** Such as `2` or `1 with 3 cavities`. */
export const bodiesText = ({ bodies, cavities }: Pick<SceneTopology, 'bodies' | 'cavities'>): string =>
  grouped(bodies - cavities) + (cavities > 0 ? ` with ${counted(cavities, 'cavity', 'cavities')}` : '');

export const watertightText = ({ watertight, closed }: Evidence): string =>
  watertight ? 'yes' : closed ? 'closed, not manifold' : 'no';
