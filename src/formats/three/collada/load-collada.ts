// Collada, from three.js's parser, materials and skins. Its own tree would copy every instance, and lose the shear of
// a matrix and the transform of a node that is instanced alone.

import { type Bone, BufferGeometry, Group, type Material, Mesh, type Object3D, Skeleton, TextureLoader } from 'three';
import { ColladaComposer } from 'three-internals/collada/ColladaComposer.js';
import type { Instance, NodeData } from 'three-internals/collada/ColladaParser.js';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { colladaDeclaration } from '../../declaration.ts';
import { asBuffer, withoutByteOrderMark } from '../../text/encoding.ts';
import { ownMotions, setWeights } from '../clips.ts';
import { ownShapes } from '../shapes.ts';
import type { TreeLoader } from '../task.ts';
import { colladaMaterial, mendTransparency } from './effects.ts';
import { readColladaMesh, readMorph } from './geometry.ts';
import { readMotions } from './motions.ts';
import { LenientParser, referenceIn } from './parser.ts';

const MISSING_NOTE = 'left out {instance} of something that is not in the file';

export const loadCollada: TreeLoader = async ({ bytes }, tally) => {
  const text = asBuffer(await withoutByteOrderMark(bytes)).toString();
  const { library, collada } = new LenientParser().parse(text);
  mendTransparency(library);
  const composer = new ColladaComposer(library, collada, new TextureLoader(), new TextureLoader());
  const byId = (name: string) =>
    new Map(collada.getElementsByTagName(name).map((xml) => [xml.getAttribute('id'), xml]));
  const [geometryElements, nodeElements, controllerElements] = ['geometry', 'node', 'controller'].map(byId);
  const motions = readMotions(collada, library, tally);
  const objects = new Map<NodeData, Object3D>();
  const materials = new Map<string, Material | undefined>();
  const geometries = new Map<string, ReturnType<typeof readGeometry>>();
  const bindings: (() => void)[] = [];

  /** `id` may name a skin, a morph, or a skin on a morph. */
  function readGeometry(id: string) {
    const outer = library.controllers[id];
    const inner = outer && library.controllers[outer.id];
    const element = geometryElements.get((inner ?? outer)?.id ?? id);
    const mesh = element?.child('mesh');
    if (!mesh) return void tally.add(element ? 'left out {spline or exact solid}' : MISSING_NOTE);
    const { shape, symbols } = readColladaMesh(mesh, tally);
    const skin = outer?.skin && composer.buildSkin(outer.skin);
    const fits = skin?.weights.array.length === (4 * shape.positions.length) / 3;
    if (skin && !fits) tally.add('ignored {skin} that does not fit its mesh');
    const geometry = new BufferGeometry();
    const morphElement = controllerElements.get(inner ? outer.id : id)?.child('morph');
    const morph = morphElement && readMorph(morphElement, shape.positions, geometryElements);
    const weighting = fits ? { influences: skin.indices.array, weights: skin.weights.array } : undefined;
    ownShapes.set(geometry, { ...shape, skin: weighting, targets: morph?.targets });
    return { geometry, symbols, skin, morph };
  }

  /** A joint is named by its sid below one of the skeleton's roots, or else anywhere, or by its id or name. */
  function jointFinder({ skeletons }: Instance): (name: string) => Object3D | undefined {
    const near = new Set(skeletons.map((id) => library.nodes[id]));
    for (const node of near) for (const id of node?.nodes ?? []) near.add(library.nodes[id]);
    const nodes = [...near, ...objects.keys()].filter((node) => node !== undefined).reverse();
    const named = (['name', 'id', 'sid'] as const).flatMap((key) =>
      nodes.map((node) => [node[key], objects.get(node)] as const),
    );
    const byName = new Map(named);
    return (name) => byName.get(name);
  }

  function meshOf(instance: Instance, name: string): Mesh[] {
    const read = getOrCreate(geometries, instance.id, () => readGeometry(instance.id));
    if (!read) return [];
    const { geometry, symbols, skin, morph } = read;
    const bound = Object.values(instance.materials);
    // Some exporters bind their one material to another symbol, or use a material's id as its symbol.
    const ids = symbols.map(
      (symbol) => instance.materials[symbol] ?? (bound.length === 1 ? bound[0] : undefined) ?? symbol,
    );
    const used = ids.map((id) => getOrCreate(materials, id, () => colladaMaterial(id, library, composer)));
    const mesh = Object.assign(new Mesh(geometry, used as Material[]), { name });
    if (morph) setWeights(mesh, motions.weightsOf(morph.id, morph.weights));
    if (!skin) return [mesh];
    bindings.push(() => {
      const find = jointFinder(instance);
      const bones = skin.joints.map((joint) => find(joint.name));
      if (bones.includes(undefined)) return tally.add('ignored {skin} whose joints are missing');
      const skeleton = new Skeleton(
        bones as Bone[],
        skin.joints.map((joint) => joint.boneInverse),
      );
      Object.assign(mesh, { skeleton, bindMatrix: skin.bindMatrix });
    });
    return [mesh];
  }

  function objectOf(id: string): Object3D[] {
    const [node, xml] = [library.nodes[id], nodeElements.get(id)];
    if (!node || !xml) {
      tally.add(MISSING_NOTE);
      return [];
    }
    const known = objects.get(node);
    if (known) return [known];
    const object = Object.assign(new Group(), { name: node.name, matrix: node.matrix, matrixAutoUpdate: false });
    objects.set(node, object);
    const steps = motions.stepsOf(xml);
    if (steps) ownMotions.set(object, steps);
    const meshes = [...node.instanceGeometries, ...node.instanceControllers].flatMap((each) => meshOf(each, node.name));
    const owned = [...meshes, ...node.nodes.flatMap(objectOf)];
    for (const child of owned) child.parent = object;
    object.children = [...owned, ...node.instanceNodes.flatMap(objectOf)];
    if (object.children.length > 0 && (xml.child('lookat') ?? xml.child('skew')))
      throw new InputError('Collada with a lookat or a skew on a shape needs the assimp program');
    return [object];
  }

  const chosen = referenceIn(collada.child('scene')?.child('instance_visual_scene'), 'url');
  const scene = library.visualScenes[chosen] ?? Object.values(library.visualScenes)[0];
  const root = new Group();
  // A file may be a bare library of meshes.
  root.children = scene
    ? scene.children.flatMap(({ id }) => objectOf(id))
    : [...geometryElements.keys()].flatMap((id) => meshOf({ id: id ?? '', materials: {}, skeletons: [] }, id ?? ''));
  for (const bind of bindings) bind();
  const asset = collada.child('asset');
  const declared = colladaDeclaration(
    asset?.child('unit')?.getAttribute('meter'),
    asset?.child('up_axis')?.textContent,
  );
  const pictureNames = Object.values(library.images).flatMap((image) => image?.init_from.match(/^(?!data:).+/) ?? []);
  return { root, pictureNames, clips: motions.clips, ...declared };
};
