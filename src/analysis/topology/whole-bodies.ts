// Bodies as people count them: each with its cavities, and the largest first.
import { cached } from '../../base/cached.ts';
import { BOX } from '../../math/boxes.ts';
import type { Scene } from '../../scene/scene.ts';
import { boxesOfBodies } from './body-shapes.ts';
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

/** The bodies that own themselves, by the diagonals of their boxes. Float32 hides the noise between copies of one shape. */
function largestFirst(boxes: Float64Array, owners: Int32Array): number[] {
  const diagonals = new Float32Array(owners.length);
  const order: number[] = [];
  for (let body = 0, at = 0; body < owners.length; body++, at += BOX) {
    if (owners[body] !== body) continue;
    diagonals[body] = Math.hypot(
      boxes[at + 3] - boxes[at],
      boxes[at + 4] - boxes[at + 1],
      boxes[at + 5] - boxes[at + 2],
    );
    order.push(body);
  }
  return order.sort((a, b) => diagonals[b] - diagonals[a]);
}

/** Scraps that count as no body, such as slivers, go with the largest. */
export const wholeBodiesOf = cached((scene: Scene): WholeBodies => {
  const { grouping, owners } = topologyOf(scene).membership();
  const allBoxes = boxesOfBodies(scene, grouping);
  const order = largestFirst(allBoxes, owners);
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
