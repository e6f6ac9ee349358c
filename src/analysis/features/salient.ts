// The features that keys step through.
import { cachedSteps, inRuns, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Scene } from '../../scene/scene.ts';
import { spatialIndexOf } from '../spatial/spatial-index.ts';
import { compareRound, findBores } from './bores.ts';
import type { FaceFeature, Feature, RoundFeature } from './feature.ts';
import { flatFace } from './flat.ts';
import { joinedSurfaceOf, precisionAt } from './joined.ts';
import { roundFinderOf } from './round-at.ts';

/** Faces and shafts are sought from this many places, spread evenly over the area, so no large one is missed. */
const PLACES = 512;
/** Growing a shaft in vain is slow, so on curved surfaces it is tried from one place in this many. */
const PLACES_FOR_A_SHAFT = 6;
const MOST_FACES = 24;

/** Triangles at even steps of the running area. */
function* spreadByArea(areas: Float64Array): Steps<Uint32Array> {
  const step = areas.reduce((sum, area) => sum + area, 0) / PLACES;
  const triangles = new Growable(Uint32Array);
  let ahead = step / 2;
  yield* inRuns(areas.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      ahead -= areas[triangle];
      if (ahead >= 0) continue;
      triangles.push(triangle);
      ahead = step + (ahead % step);
    }
  });
  return triangles.view();
}

/** Every bore, then the larger shafts, then the largest flat faces, largest first. */
export const salientFeatures = cachedSteps(function* (scene: Scene): Steps<readonly Feature[]> {
  const index = yield* spatialIndexOf(scene);
  if (index.isCloud) return [];
  const [surface, found] = [yield* joinedSurfaceOf(scene), yield* findBores(scene)];
  const rounds = yield* roundFinderOf(scene);
  const shafts = new Set<RoundFeature>();
  const faces: FaceFeature[] = [];
  let passed = 0;
  const isSeen = new Uint8Array(index.count);
  for (const triangle of yield* spreadByArea(surface.areas)) {
    if (isSeen[triangle] || found.boreOf.has(triangle)) continue;
    const { triangles, face } = yield* flatFace(surface, triangle, precisionAt(index, triangle));
    for (const each of triangles) isSeen[each] = 1;
    // The facet of a coarse shaft passes for a face.
    const shaft = face || ++passed % PLACES_FOR_A_SHAFT === 0 ? yield* rounds.ofTriangle(triangle) : undefined;
    if (shaft) shafts.add(shaft);
    else if (face) faces.push(face);
    yield;
  }
  faces.sort((a, b) => b.area - a.area);
  return [...found.bores, ...[...shafts].sort(compareRound), ...faces.slice(0, MOST_FACES)];
});
