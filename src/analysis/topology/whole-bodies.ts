// Bodies as people count them: each with its cavities, and the largest first.
import { cached } from '../../base/cached.ts';
import { sequence } from '../../geometry/arrays.ts';
import type { Scene } from '../../scene/scene.ts';
import { boxesOfBodies } from './body-shapes.ts';
import { BOX } from './box-tree.ts';
import { forEachSurface } from './surfaces.ts';
import { topologyOf } from './topology.ts';

export interface WholeBodies {
  /** For each shell of the scene, the place of its body in the list. */
  readonly placeOfShell: Uint32Array;
  readonly triangleCounts: Float64Array;
  /** Six numbers for each. */
  readonly boxes: Float64Array;
}

export const bodyName = (place: number): string => `body ${place + 1}`;

/** The size is the diagonal of the box. Scraps that count as no body, such as slivers, go with the largest. */
export const wholeBodiesOf = cached((scene: Scene): WholeBodies => {
  const { grouping, owners } = topologyOf(scene).membership();
  const allBoxes = boxesOfBodies(scene, grouping);
  // Float32 hides the noise that would shuffle copies of one shape.
  const diagonals = Float32Array.from(owners, (_, body) => {
    let squared = 0;
    for (let at = body * BOX; at < body * BOX + 3; at++) squared += (allBoxes[at + 3] - allBoxes[at]) ** 2;
    return Math.sqrt(squared);
  });
  const order = Array.from(sequence(owners.length))
    .filter((body) => owners[body] === body)
    .sort((a, b) => diagonals[b] - diagonals[a]);
  const [places, boxes] = [new Uint32Array(owners.length), new Float64Array(order.length * BOX)];
  order.forEach((body, place) => {
    places[body] = place;
    for (let k = 0; k < BOX; k++) boxes[place * BOX + k] = allBoxes[body * BOX + k];
  });
  const placeOfShell = grouping.groupOf.map((body) => (owners[body] < 0 ? 0 : places[owners[body]]));
  const triangleCounts = new Float64Array(order.length);
  forEachSurface(scene, ({ survey: { shells }, firstShell }) => {
    const { count, groupOf } = shells;
    if (count === 1) triangleCounts[placeOfShell[firstShell]] += groupOf.length;
    else for (let i = 0; i < groupOf.length; i++) triangleCounts[placeOfShell[firstShell + groupOf[i]]]++;
  });
  return { placeOfShell, triangleCounts, boxes };
});
