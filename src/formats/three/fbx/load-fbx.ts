// FBX, from three.js's parsers. Its own tree would lose polygons, shear, the pivots of what moves, and the geometric
// transforms of instances.

import { type Bone, BufferGeometry, Group, Matrix4, Mesh, type Object3D, Skeleton } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import type { Animated } from '../../../scene/keyframes.ts';
import { fbxDeclaration } from '../../declaration.ts';
import { checkDepth } from '../../limits.ts';
import type { Tally } from '../../tally.ts';
import { joinedTrack, mapAnimated, setSteps, setWeights } from '../clips.ts';
import { ownShapes } from '../shapes.ts';
import type { TreeLoader } from '../task.ts';
import { arrayOf, type FbxDocument, type FbxNode, propertyOf, readFbxDocument } from './document.ts';
import { type FbxShape, readFbxShape } from './geometry.ts';
import { fileNamesOf, surfaceReader } from './surfaces.ts';
import { readTakes, type Takes } from './takes.ts';
import { geometricSteps, type ModelTransform, modelTransform } from './transforms.ts';

const isDrawn = ({ attrType }: FbxNode): boolean => attrType === 'Mesh' || attrType === 'Line';

function noteOmissions({ objects, childrenOf }: FbxDocument, tally: Tally): void {
  for (const node of objects) {
    if (node.name === 'Model')
      tally.add('left out {NURBS shape}', childrenOf(node, 'Geometry').filter((each) => !isDrawn(each)).length);
    if (node.SkinningType === 'DualQuaternion') tally.add('bent {skin} linearly, and not by dual quaternions');
    if (node.attrType === 'VertexCacheDeformer') tally.add('left out {vertex cache}');
    if (node.attrType === 'BlendShapeChannel')
      tally.add('left out {in-between shape}', childrenOf(node, 'Geometry').length - 1);
  }
}

/** What both trees of a file share. */
interface FbxContents {
  readonly document: FbxDocument;
  readonly takes: Takes;
  readonly materialOf: ReturnType<typeof surfaceReader>;
  readonly geometries: Map<FbxNode, FbxShape & { geometry: BufferGeometry }>;
}

/**
 * A version 1 scene file places a model as assimp 5.2 does. That knows only plain inheritance, no blend shapes, and no
 * geometric transform under a skin, and has the other rules that `isForSceneFile` chooses below.
 */
function treeOf({ document, takes, materialOf, geometries }: FbxContents, isForSceneFile: boolean): Object3D {
  const { childrenOf } = document;
  const objects = new Map<FbxNode, Object3D>();
  const skinned = new Map<Mesh, readonly FbxNode[]>();
  const bent = new Set<FbxNode>();
  const firstClusters = new Map<Object3D, FbxNode>();

  function weightsOf(channels: readonly FbxNode[]): Animated {
    const singles = channels.map((node) => takes.animated(node, 'DeformPercent', [Number(node.DeformPercent) || 0]));
    const value = singles.map((single) => single.value[0]);
    const tracks = takes.clips.map((_, clip) =>
      joinedTrack(
        singles.map((single) => single.tracks?.[clip]),
        value,
      ),
    );
    return mapAnimated({ value, tracks }, (percents) => percents.map((percent) => percent / 100));
  }

  function meshOf(node: FbxNode, model: FbxNode): Mesh {
    const materials = childrenOf(model, 'Material').map(materialOf);
    const { geometry, shape, clusters, channels } = getOrCreate(geometries, node, () => ({
      ...readFbxShape(node, document, materials.find(({ map }) => map)?.map?.userData.uvSet),
      geometry: new BufferGeometry(),
    }));
    ownShapes.set(geometry, shape);
    const mesh = new Mesh(geometry, materials);
    mesh.name = model.attrName ?? '';
    if (!isForSceneFile) setWeights(mesh, weightsOf(channels));
    setSteps(mesh, geometricSteps(model, isForSceneFile));
    // In a scene file, a skin bends only its first instance, and only if it says where all its bones were.
    const isRigid = isForSceneFile && (bent.has(node) || clusters.some(({ TransformLink }) => !TransformLink));
    if (clusters.length > 0 && !isRigid) skinned.set(mesh, clusters);
    bent.add(node);
    return mesh;
  }

  function objectOf(model: FbxNode, parent?: Object3D, inherited?: ModelTransform, depth = 0): Object3D {
    checkDepth(depth);
    const known = objects.get(model);
    if (known) return known;
    const object = Object.assign(new Group(), { name: model.attrName ?? '', parent });
    objects.set(model, object);
    const transform = modelTransform(model, isForSceneFile ? undefined : inherited, takes);
    setSteps(object, transform.steps);
    const meshes = childrenOf(model, 'Geometry')
      .filter(isDrawn)
      .map((node) => meshOf(node, model));
    object.children = [
      ...meshes,
      ...childrenOf(model, 'Model').map((child) => objectOf(child, object, transform, depth + 1)),
    ];
    for (const mesh of meshes) mesh.parent = object;
    return object;
  }

  /** A cluster's transform leads from its mesh's model to its bone. */
  function bind(mesh: Mesh, clusters: readonly FbxNode[]): void {
    const bones = clusters.map((cluster) => objectOf(childrenOf(cluster, 'Model')[0]));
    const inverses = clusters.map((own, i) => {
      // In a scene file, all meshes are bound to a bone as the first is.
      const cluster = isForSceneFile ? getOrCreate(firstClusters, bones[i], () => own) : own;
      const columns = arrayOf(cluster, 'Transform');
      return columns.length === 16 ? new Matrix4().fromArray(columns) : new Matrix4();
    });
    // The last joint holds the vertices that have no bone. In a scene file they follow the first.
    const [bone, inverse] = isForSceneFile ? [bones[0], inverses[0]] : [mesh.parent, new Matrix4()];
    const skeleton = new Skeleton([...bones, bone] as Bone[], [...inverses, inverse]);
    Object.assign(mesh, { skeleton, bindMatrix: isForSceneFile ? new Matrix4() : mesh.matrix });
  }

  const root = new Group();
  root.children = childrenOf({ id: 0 }, 'Model').map((model) => objectOf(model));
  for (const [mesh, clusters] of skinned) bind(mesh, clusters);
  return root;
}

export const loadFbx: TreeLoader = async ({ bytes }, tally) => {
  const document = await readFbxDocument(bytes);
  const takes = readTakes(document, tally);
  const contents = { document, takes, materialOf: surfaceReader(document, tally), geometries: new Map() };
  noteOmissions(document, tally);
  const setting = (name: string): number | undefined =>
    document.settings?.[name] ? propertyOf(document.settings, name, [NaN])[0] : undefined;
  return {
    root: treeOf(contents, false),
    sceneFileRoot: treeOf(contents, true),
    pictureNames: document.objects.flatMap(fileNamesOf),
    clips: takes.clips,
    ...fbxDeclaration(setting),
  };
};
