import { cached } from '../base/cached.ts';
import { STEP_LENGTH, type Steps } from '../base/steps.ts';
import type { Mesh, Part } from '../geometry/mesh.ts';
import { hasClearPixels } from '../image/image.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Material } from '../scene/material.ts';
import { type Lens, zOfDepth } from './camera/camera.ts';
import type { DrawList } from './draws.ts';
import type { InstanceList } from './instance-list.ts';
import type { Variation } from './options.ts';
import type { TriangleRasterizer } from './raster/triangles.ts';
import type { ProjectedVertices } from './raster/vertices.ts';
import { isOccluded, nearestFirst } from './selection/occlusion-culling.ts';

/** One run over all the triangles of a scene, from the eye or from a light. */
export interface FacePass {
  readonly toView: Matrix;
  readonly lens: Lens;
  readonly rasterizer: TriangleRasterizer;
  readonly takes: (material: Material, hasVertexAlpha: boolean) => boolean;
  /** Told of each part that shows, if the pass is to be shaded. */
  readonly drawList?: DrawList;
  readonly depthOf?: Variation['depthOf'];
}

const hasAlpha = cached(hasClearPixels);

/** Exporters often mark as see-through what is not, and that would cost it its shadows. */
export function isSeeThrough({ alphaMode, opacity, bodyMap }: Material, hasVertexAlpha: boolean): boolean {
  if (hasVertexAlpha) return true;
  if (alphaMode === 'opaque') return false;
  const picture = bodyMap?.texture.levels[0];
  return opacity < 1 || (picture !== undefined && hasAlpha(picture));
}

export const isOpaque = (material: Material, hasVertexAlpha: boolean): boolean =>
  !isSeeThrough(material, hasVertexAlpha);

/** Each run costs a draw. Past this many, a part is drawn whole as see-through. */
const MOST_RUNS = 4096;

/** The parts, cut into runs with and without vertex alpha, so that opaque triangles cast shadows and hide lines. */
const runsByAlpha = cached(({ parts, triangles, alphas }: Mesh): Part[] => {
  const indices = alphas?.indices ?? triangles;
  // A level of detail fits its alphas, which leaves them a hair short of 1.
  const isFull = (corner: number): boolean => (alphas?.values[indices[corner]] ?? 1) > 0.999;
  const isOpaqueAt = (i: number): boolean => isFull(i * 3) && isFull(i * 3 + 1) && isFull(i * 3 + 2);
  return parts.flatMap((part) => {
    const runs: (Part & { isSolid: boolean })[] = [];
    for (let { start } = part.triangles, end = start + 1; end <= part.triangles.end; end++) {
      if (end < part.triangles.end && isOpaqueAt(end) === isOpaqueAt(start)) continue;
      if (runs.push({ ...part, triangles: { start, end }, isSolid: isOpaqueAt(start) }) > MOST_RUNS) return part;
      start = end;
    }
    return runs;
  });
});

/** Says whether the pass left any parts out. */
export function* drawFaces(instances: InstanceList, vertices: ProjectedVertices, pass: FacePass): Steps<boolean> {
  const { rasterizer, takes, drawList } = pass;
  let hasLeftOut = false;
  let sincePause = 0;
  const order = instances.isCrowd ? nearestFirst(instances, pass.toView) : undefined;
  for (let i = 0; i < instances.count; i++) {
    const instance = order ? order[i] : i;
    const mesh = instances.meshes[instance];
    const toView = instances.matrixOf(instance, pass.toView);
    if (order && isOccluded(mesh, toView, pass.lens, rasterizer.buffer)) continue;
    let isProjected = false;
    const runs = mesh.alphas && runsByAlpha(mesh.rest ?? mesh);
    for (const part of runs ?? mesh.parts) {
      const { triangles, material: index } = part;
      if (triangles.start === triangles.end) continue;
      const material = instances.materials[instance][index];
      if (!takes(material, runs !== undefined && !('isSolid' in part && part.isSolid))) {
        hasLeftOut = true;
        continue;
      }
      if (!isProjected) {
        if (mesh.positions.length > 3 * STEP_LENGTH) yield* vertices.projectInSteps(mesh.positions, toView, pass.lens);
        else vertices.project(mesh.positions, mesh.positions.length / 3, toView, pass.lens);
        if (pass.depthOf) replaceDepths(mesh, vertices, pass.lens, pass.depthOf);
      }
      isProjected = true;
      let shows = false;
      for (let start = triangles.start; start < triangles.end; start += STEP_LENGTH) {
        const end = Math.min(start + STEP_LENGTH, triangles.end);
        shows = rasterizer.draw(mesh, { start, end }, toView, vertices, drawList?.count ?? 0) || shows;
        sincePause += end - start;
        if (sincePause < STEP_LENGTH) continue;
        sincePause = 0;
        yield;
      }
      if (shows) drawList?.add(mesh, material, toView);
    }
  }
  return hasLeftOut;
}

function replaceDepths(
  mesh: Mesh,
  { depths }: ProjectedVertices,
  lens: Lens,
  depthOf: NonNullable<FacePass['depthOf']>,
): void {
  for (let vertex = 0; vertex < mesh.positions.length / 3; vertex++) {
    depths[vertex] = depthOf(zOfDepth(depths[vertex], lens.perspective), vertex);
  }
}
