// FBX, from three.js's parsers. Its own tree would lose polygons, shear, the pivots of what moves, and the geometric
// transforms of instances.

import { type Bone, BufferGeometry, Group, Matrix4, Mesh, NumberKeyframeTrack, type Object3D, Skeleton } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import { fbxDeclaration } from '../../declaration.ts';
import { checkDepth } from '../../limits.ts';
import { mapAnimated, setSteps } from '../clips.ts';
import { ownShapes } from '../shapes.ts';
import type { TreeLoader } from '../task.ts';
import { arrayOf, type FbxNode, propertyOf, readFbxDocument } from './document.ts';
import { type FbxShape, readFbxShape } from './geometry.ts';
import { surfaceReader } from './surfaces.ts';
import { readTakes } from './takes.ts';
import { geometricSteps, type ModelTransform, modelTransform } from './transforms.ts';

export const loadFbx: TreeLoader = async ({ bytes }, tally) => {
  const document = await readFbxDocument(bytes);
  const { childrenOf } = document;
  const takes = readTakes(document, tally);
  const materialOf = surfaceReader(document, tally);
  const objects = new Map<FbxNode, Object3D>();
  const geometries = new Map<FbxNode, FbxShape & { geometry: BufferGeometry }>();
  const skinned = new Map<Mesh, readonly FbxNode[]>();

  function addMorphKeys(mesh: Mesh, channel: FbxNode, target: number): number {
    const percent = takes.animated(channel, 'DeformPercent', [Number(channel.DeformPercent) || 0]);
    const { value, tracks = [] } = mapAnimated(percent, ([share]) => [share / 100]);
    const name = `${mesh.uuid}.morphTargetInfluences[${target}]`;
    for (const [clip, track] of tracks.entries())
      if (track) takes.clips[clip].tracks.push(new NumberKeyframeTrack(name, track.times, track.values));
    return value[0];
  }

  function meshOf(node: FbxNode, model: FbxNode): Mesh[] {
    if (node.attrType !== 'Mesh' && node.attrType !== 'Line') {
      tally.add('left out {NURBS shape}');
      return [];
    }
    const { geometry, shape, clusters, channels } = getOrCreate(geometries, node, () => ({
      ...readFbxShape(node, document),
      geometry: new BufferGeometry(),
    }));
    ownShapes.set(geometry, shape);
    const mesh = new Mesh(geometry, childrenOf(model, 'Material').map(materialOf));
    mesh.name = model.attrName ?? '';
    mesh.morphTargetInfluences = channels.map((channel, target) => addMorphKeys(mesh, channel, target));
    setSteps(mesh, geometricSteps(model));
    if (clusters.length > 0) skinned.set(mesh, clusters);
    return [mesh];
  }

  function objectOf(model: FbxNode, parent?: ModelTransform, depth = 0): Object3D {
    checkDepth(depth);
    const known = objects.get(model);
    if (known) return known;
    const object = Object.assign(new Group(), { name: model.attrName ?? '' });
    objects.set(model, object);
    const transform = modelTransform(model, parent, takes);
    setSteps(object, transform.steps);
    const meshes = childrenOf(model, 'Geometry').flatMap((node) => meshOf(node, model));
    object.children = [...meshes, ...childrenOf(model, 'Model').map((child) => objectOf(child, transform, depth + 1))];
    for (const child of object.children) child.parent ??= object;
    return object;
  }

  /** A cluster's transform leads from its mesh's model to its bone. */
  function bind(mesh: Mesh, clusters: readonly FbxNode[]): void {
    const bones = clusters.map((cluster) => objectOf(childrenOf(cluster, 'Model')[0]));
    const inverses = clusters.map((cluster) => {
      const columns = arrayOf(cluster, 'Transform');
      return columns.length === 16 ? new Matrix4().fromArray(columns) : new Matrix4();
    });
    const skeleton = new Skeleton([...bones, mesh.parent] as Bone[], [...inverses, new Matrix4()]);
    Object.assign(mesh, { skeleton, bindMatrix: mesh.matrix });
  }

  for (const { SkinningType } of document.objects)
    if (SkinningType === 'DualQuaternion') tally.add('bent {skin} linearly, and not by dual quaternions');
  const root = new Group();
  root.children = childrenOf({ id: 0 }, 'Model').map((model) => objectOf(model));
  for (const [mesh, clusters] of skinned) bind(mesh, clusters);
  const setting = (name: string): number | undefined =>
    document.settings?.[name] ? propertyOf(document.settings, name, [NaN])[0] : undefined;
  return { root, clips: takes.clips, ...fbxDeclaration(setting) };
};
