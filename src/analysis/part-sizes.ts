// The parts that `info` lists: what has a name or, in a file with no names, each body.
import { cached, getOrCreate } from '../base/cached.ts';
import { BOX, emptyBoxes, growBox } from '../math/boxes.ts';
import type { Vec3 } from '../math/vector.ts';
import { forEachInstance } from '../scene/instances.ts';
import { DEFAULT_POSE } from '../scene/keyframes.ts';
import { partsOf } from '../scene/parts.ts';
import type { Scene, SceneNode } from '../scene/scene.ts';
import { sceneBounds } from '../scene/world-points.ts';
import { growBoxByVertex } from './topology/body-shapes.ts';
import { topologyOf } from './topology/topology.ts';
import { bodyName, wholeBodiesOf } from './topology/whole-bodies.ts';

/** Of a box along the file's axes. */
export interface Placement {
  readonly size: Vec3;
  readonly center: Vec3;
}

export interface SizedPart extends Placement {
  readonly name: string;
  readonly triangles: number;
}

export function placementOf(boxes: Float64Array, box: number): Placement {
  const at = box * BOX;
  if (boxes[at] > boxes[at + 3]) return { size: [0, 0, 0], center: [0, 0, 0] };
  return {
    size: [boxes[at + 3] - boxes[at], boxes[at + 4] - boxes[at + 1], boxes[at + 5] - boxes[at + 2]],
    center: [(boxes[at + 3] + boxes[at]) / 2, (boxes[at + 4] + boxes[at + 1]) / 2, (boxes[at + 5] + boxes[at + 2]) / 2],
  };
}

/** For each of `partsOf`, with all its instances: its box, and how many triangles it has. */
export const partMeasuresOf = cached((scene: Scene) => {
  const parts = partsOf(scene);
  const [boxes, triangleCounts] = [emptyBoxes(parts.length), new Float64Array(parts.length)];
  const firstPlaces = new Map<SceneNode, number>();
  for (const [place, { node }] of parts.entries()) getOrCreate(firstPlaces, node, () => place);
  if (parts.length === 1) boxes.set([...sceneBounds(scene).min, ...sceneBounds(scene).max]);
  forEachInstance(scene, DEFAULT_POSE, (mesh, matrix, node) => {
    const { positions } = mesh;
    mesh.parts.forEach((part, i) => {
      const place = (firstPlaces.get(node) ?? 0) + i;
      function cover(indices: Uint32Array, start: number, end: number): void {
        for (let at = start; at < end; at++) growBoxByVertex(boxes, place, matrix, positions, indices[at]);
      }
      triangleCounts[place] += part.triangles.end - part.triangles.start;
      if (mesh.parts.length > 1) {
        cover(mesh.triangles, part.triangles.start * 3, part.triangles.end * 3);
        cover(mesh.lines, part.lines.start * 2, part.lines.end * 2);
        cover(mesh.points, part.points.start, part.points.end);
      } else if (parts.length > 1) {
        for (let at = 0; at < positions.length / 3; at++) growBoxByVertex(boxes, place, matrix, positions, at);
      }
    });
  });
  return { boxes, triangleCounts };
});

/** One name for all that is in a file, as in a text STL, tells nothing apart. */
export function namesTellApart(scene: Scene): boolean {
  const parts = partsOf(scene);
  if (parts.every(({ name }) => name === '')) return new Set(parts.map(({ material }) => material.name)).size > 1;
  if (parts.length > 1) return true;
  const { start, end } = parts[0].part.triangles;
  return partMeasuresOf(scene).triangleCounts[0] > end - start;
}

export function hasSeveralBodies(scene: Scene): boolean {
  const { bodies, cavities } = topologyOf(scene);
  return bodies - cavities > 1;
}

/** What has one name is one part, whatever its materials and however many its instances. */
function namedParts(scene: Scene): SizedPart[] {
  const [parts, each] = [partsOf(scene), partMeasuresOf(scene)];
  const [boxes, triangleCounts] = [emptyBoxes(parts.length), new Float64Array(parts.length)];
  const places = new Map<string, number>();
  parts.forEach(({ name }, i) => {
    const place = getOrCreate(places, name, () => places.size);
    triangleCounts[place] += each.triangleCounts[i];
    if (each.boxes[i * BOX] < Infinity) growBox(boxes, place, each.boxes, i * BOX, (i + 1) * BOX);
  });
  return Array.from(places, ([name, place]) => ({
    name,
    triangles: triangleCounts[place],
    ...placementOf(boxes, place),
  }));
}

/**
 * Named parts come in the order of the file, and bodies with the largest first. Of more than `mostBodies`, those in the
 * middle are only counted.
 */
export function sizedPartsOf(scene: Scene, mostBodies: number): { parts: SizedPart[]; partsLeftOut?: number } {
  if (namesTellApart(scene) || !hasSeveralBodies(scene))
    return { parts: partsOf(scene).some(({ name }) => name !== '') ? namedParts(scene) : [] };
  const { triangleCounts, boxes } = wholeBodiesOf(scene);
  const partsLeftOut = Math.max(0, triangleCounts.length - mostBodies);
  const parts = Array.from({ length: triangleCounts.length - partsLeftOut }, (_, i): SizedPart => {
    const place = i < mostBodies / 2 ? i : i + partsLeftOut;
    const { size, center } = placementOf(boxes, place);
    return { name: bodyName(place), triangles: triangleCounts[place], size, center };
  });
  return partsLeftOut > 0 ? { parts, partsLeftOut } : { parts };
}
