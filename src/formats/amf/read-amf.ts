// AMF, as in ISO/ASTM 52915. three.js's loader has no constellations and no colors but those of objects and materials.

import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import { inOrder, type Matrix, scaling, translation } from '../../math/matrix.ts';
import { rotationOfAngles } from '../../math/rotation.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { createNode, createScene, type SceneNode } from '../../scene/scene.ts';
import { unitNamed } from '../../scene/units.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { type AmfElement, childrenNamed, numberIn, parseAmf } from './elements.ts';
import { AmfObjects, amfMetadata, amfName } from './objects.ts';

/** Slic3r and its heirs add a scale and a mirror, and write their angles in radians. */
function placeOf(instance: AmfElement, isSlic3r: boolean): Matrix {
  const vector = (read: (axis: string) => number): Vec3 => vectorAt([...'xyz'].map(read));
  const factor = (name: string): number => numberIn(instance, name, 1);
  const matrix = inOrder(
    scaling(vector((axis) => factor('scale') * factor(`scale${axis}`) * factor(`mirror${axis}`))),
    rotationOfAngles(vector((axis) => numberIn(instance, `r${axis}`, 0) * (isSlic3r ? 180 / Math.PI : 1))),
    translation(vector((axis) => numberIn(instance, `delta${axis}`, 0))),
  );
  if (!matrix.every(Number.isFinite)) throw new InputError('an instance has a move or a turn that is not a number');
  return matrix;
}

export async function readAmf(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const tally = new Tally();
  const notes: string[] = [];
  const objects = new AmfObjects(tally);
  const amf = await parseAmf(bytes, context, (element, parent) => objects.take(element, parent));
  objects.addMaterials(childrenNamed(amf, 'material'));

  const elements = childrenNamed(amf, 'object', 'constellation');
  const childrenOf = new Map<AmfElement, SceneNode[]>();
  const nodes = elements.map((element) =>
    createNode({ name: amfName(element), children: getOrCreate(childrenOf, element, () => []) }),
  );
  // Slicers give their constellation the id of an object, and mean the object by it.
  const byId = new Map<string | undefined, SceneNode>();
  for (const [i, { name, attributes }] of elements.entries()) {
    if (name === 'object' || !byId.has(attributes.id)) byId.set(attributes.id, nodes[i]);
  }
  const isSlic3r = /^(Slic3r|PrusaSlicer|SuperSlicer)/.test(amfMetadata(amf, 'cad') ?? '');
  const placed = new Set<SceneNode>();
  for (const [element, children] of childrenOf) {
    for (const mesh of childrenNamed(element, 'mesh')) {
      const draft = objects.draftOf(element, mesh);
      if (draft)
        children.push(
          createNode({ name: amfName(element), mesh: await runWithPauses(meshOfDraft(draft, notes), context) }),
        );
    }
    for (const instance of childrenNamed(element, 'instance')) {
      const node = byId.get(instance.attributes.objectid);
      if (!node) throw new InputError(`an instance names object ${instance.attributes.objectid}, which does not exist`);
      children.push(createNode({ matrix: placeOf(instance, isSlic3r), children: [node] }));
      placed.add(node);
    }
  }
  const free = nodes.filter((node) => !placed.has(node));
  // If all are placed, there is a cycle, which the check of every model names.
  const scene = createScene(createNode({ children: free.length > 0 ? free : nodes }), { view: { up: 'z' } });
  return {
    format: 'amf',
    scene: { ...scene, inSceneFile: { up: 'y' } },
    units: unitNamed(amf.attributes.unit?.trim().toLowerCase() || 'millimeter'),
    notes: [...notes, ...tally.notes()],
    loadTextures: async () => {},
  };
}
