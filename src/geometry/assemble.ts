import { sharedArray } from '../base/shared-memory.ts';
import { inRuns, type Steps } from '../base/steps.ts';
import { arrange, type Faults } from './arrange.ts';
import { listAttributes, vertexDataOf } from './attributes.ts';
import type { MeshDraft } from './draft.ts';
import { createMesh, type Mesh } from './mesh.ts';
import { findBadPositions, findUsedPositions, keepRows, narrowPositions } from './positions.ts';

/** Makes a mesh that keeps every promise of `Mesh`, and takes over the draft's arrays. */
export function* assembleMesh(draft: MeshDraft): Steps<{ mesh: Mesh } & Faults> {
  const isBad = draft.hasGoodPositions ? undefined : yield* findBadPositions(draft.positions);
  const { cornerPlaces, faults, lines, points, ...arranged } = yield* arrange(draft, isBad);
  const attributes = listAttributes(draft);
  for (const [i, attribute] of attributes.entries()) {
    if (!attribute.indices || !cornerPlaces) continue;
    const indices = yield* gatherInto(attribute.indices, cornerPlaces, sharedArray(Uint32Array, cornerPlaces.length));
    attributes[i] = { ...attribute, indices };
  }
  const { corners = new Uint32Array(0) } = draft;
  // Nothing needs the places after this, and fresh memory is dear.
  const triangles = cornerPlaces ? yield* gatherInto(corners, cornerPlaces, cornerPlaces) : corners;

  const positionCount = draft.positions.length / 3;
  const usesAll = draft.usesAllPositions && faults.dropped + faults.shortFaces === 0;
  const used = usesAll ? undefined : yield* findUsedPositions(positionCount, [triangles, lines, points]);
  if (used) {
    const newIndexOf = yield* placesOf(used);
    for (const indices of [triangles, lines, points]) yield* gatherInto(newIndexOf, indices, indices);
    for (const [i, attribute] of attributes.entries())
      if (!attribute.indices)
        attributes[i] = { ...attribute, values: keepRows(attribute.values, attribute.width, used) };
  }

  const mesh = createMesh({
    ...arranged,
    ...(yield* narrowPositions(used ? keepRows(draft.positions, 3, used) : draft.positions)),
    triangles,
    lines,
    points,
    ...vertexDataOf(attributes),
  });
  return { mesh, ...faults };
}

/** `gather`, with pauses. */
function* gatherInto(values: Uint32Array, places: Uint32Array, gathered: Uint32Array): Steps<Uint32Array> {
  yield* inRuns(places.length, (from, to) => {
    for (let i = from; i < to; i++) gathered[i] = values[places[i]];
  });
  return gathered;
}

/** For each row, how many marked rows come before it. */
function* placesOf(isKept: Uint8Array): Steps<Uint32Array> {
  const places = new Uint32Array(isKept.length);
  yield* inRuns(places.length - 1, (from, to) => {
    for (let i = from; i < to; i++) places[i + 1] = places[i] + isKept[i];
  });
  return places;
}
