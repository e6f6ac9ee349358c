// In a file with no names, the bodies are the parts.
import { hasSeveralBodies, namesTellApart } from '../../analysis/part-sizes.ts';
import { surveyScene } from '../../analysis/topology/surfaces.ts';
import { surveyOf } from '../../analysis/topology/survey.ts';
import { bodyName, wholeBodiesOf } from '../../analysis/topology/whole-bodies.ts';
import { cachedSteps, type Steps } from '../../base/steps.ts';
import { gather, sequence } from '../../geometry/arrays.ts';
import { groupSteps } from '../../geometry/corners.ts';
import { createMesh, type Mesh, type Part } from '../../geometry/mesh.ts';
import { submesh } from '../../geometry/submesh.ts';
import { partsOf } from '../../scene/parts.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';

const NOTHING = { start: 0, end: 0 };

/** The mesh with its triangles in this order. */
function* reordered(mesh: Mesh, order: Uint32Array): Steps<Mesh> {
  const { lines, points, parts, diagonals, smoothingGroups } = mesh;
  return yield* submesh(mesh, {
    corners: sequence(order.length * 3).map((corner) => order[Math.floor(corner / 3)] * 3 + (corner % 3)),
    lines,
    points,
    parts,
    splits: [],
    diagonals: diagonals?.map((_, i) => diagonals[order[i]]),
    smoothingGroups: smoothingGroups && gather(smoothingGroups, order),
  });
}

/** A part for each run of triangles that have one body and one material. Lines and points keep their own parts. */
function partsAlong({ parts }: Mesh, order: Uint32Array, bodyOf: (triangle: number) => number): Part[] {
  const materials = new Uint32Array(order.length);
  for (const { material, triangles } of parts) materials.fill(material, triangles.start, triangles.end);
  const runs: Part[] = [];
  for (let start = 0, end = 0; start < order.length; start = end) {
    const [body, material] = [bodyOf(order[start]), materials[order[start]]];
    while (end < order.length && bodyOf(order[end]) === body && materials[order[end]] === material) end++;
    runs.push({ name: bodyName(body), material, triangles: { start, end }, lines: NOTHING, points: NOTHING });
  }
  const triangles = { start: order.length, end: order.length };
  const others = parts.filter(({ lines, points }) => lines.end > lines.start || points.end > points.start);
  return [...runs, ...others.map((part) => ({ ...part, triangles }))];
}

/** A scene with several bodies and no names for them gets a part for each body. Any other stays as it is. */
export const withBodiesAsParts = cachedSteps(function* (scene: Scene): Steps<Scene> {
  if (namesTellApart(scene)) return scene;
  yield* surveyScene(scene);
  if (!hasSeveralBodies(scene)) return scene;
  yield;
  const { placeOfShell, triangleCounts } = wholeBodiesOf(scene);
  // The instances of a mesh share one order, that of the first, so that they still share its arrays.
  const sorted = new Map<Mesh, { mesh: Mesh; order: Uint32Array }>();
  let nextShell = 0;

  function* named(mesh: Mesh): Steps<Partial<SceneNode>> {
    const { shells } = yield* surveyOf(mesh);
    const places = placeOfShell.subarray(nextShell, nextShell + shells.count);
    nextShell += shells.count;
    if (places.every((place) => place === places[0])) return { name: bodyName(places[0]) };
    let shared = sorted.get(mesh);
    if (!shared) {
      const { members: order } = yield* groupSteps(gather(places, shells.groupOf), triangleCounts.length);
      shared = { mesh: yield* reordered(mesh, order), order };
      sorted.set(mesh, shared);
    }
    const parts = partsAlong(mesh, shared.order, (triangle) => places[shells.groupOf[triangle]]);
    return { name: partsOf(scene)[0].name, mesh: createMesh({ ...shared.mesh, parts }) };
  }

  // Each instance is a body of its own, so it gets a node of its own. They come in the order that numbers the shells.
  function* split(node: SceneNode): Steps<SceneNode> {
    const own = node.mesh?.triangles.length ? yield* named(node.mesh) : {};
    const children: SceneNode[] = [];
    for (const child of node.children) children.push(yield* split(child));
    return createNode({ ...node, ...own, children });
  }
  return { ...scene, root: yield* split(scene.root) };
});
