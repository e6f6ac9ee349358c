import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { sceneContents } from '../../analysis/measure.ts';
import { cached, getOrCreate } from '../../base/cached.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { sampleCloud } from '../../scene/sample-points.ts';
import type { Scene } from '../../scene/scene.ts';
import { part, sceneOf, weldedTriangles } from './shapes.ts';
import { CLAY, inUnitBall } from './stage.ts';

await MeshoptSimplifier.ready;

/** Three pictures of this many triangles still keep a step moving. */
export const QUICK_TRIANGLES = 8000;

function simplified({ positions, triangles }: Mesh, most: number): Mesh {
  const roughly = (from: Uint32Array, count: number): Uint32Array =>
    from.length > 3 * count ? MeshoptSimplifier.simplifySloppy(from, positions, 3, null, 3 * count, 1)[0] : from;
  // The careful way is slow for a huge mesh, and may stop short of the count in one of many small pieces.
  const [careful] = MeshoptSimplifier.simplify(roughly(triangles, 10 * QUICK_TRIANGLES), positions, 3, 3 * most, 1, [
    'Permissive',
  ]);
  const kept = roughly(careful, most);
  const used = Uint32Array.from(new Set(kept));
  const numbers = new Map([...used].map((vertex, number) => [vertex, number]));
  return createMesh({
    positions: pickRows(positions, 3, used),
    triangles: kept.map((vertex) => numbers.get(vertex) ?? 0),
  });
}

function thinned(scene: Scene, most: number): Mesh {
  const points = sampleCloud(scene, most);
  return createMesh({ positions: new Float32Array(points.flat()), points: sequence(points.length) });
}

const simplifiedScenes = cached((_: Scene) => new Map<number, Scene>());

/** The scene itself, or if it has too many triangles or points, its shape in fewer and in one color. */
export const simplifiedScene = (scene: Scene, most: number): Scene =>
  getOrCreate(simplifiedScenes(scene), most, () => {
    const { triangles, points } = sceneContents(scene);
    if (triangles <= most && points <= QUICK_TRIANGLES) return scene;
    const mesh = triangles > 0 ? simplified(weldedTriangles(scene), most) : thinned(scene, QUICK_TRIANGLES);
    return inUnitBall(sceneOf(part(mesh, CLAY)));
  });
