import { Loader, type Material, type Mesh, type Object3D } from 'three';
import { ColladaLoader } from 'three/addons/loaders/ColladaLoader.js';
import { colladaDeclaration } from '../../converted/declarations.ts';
import { asBuffer, withoutByteOrderMark } from '../../text/encoding.ts';
import type { TreeLoader } from '../task.ts';

export const loadCollada: TreeLoader = async ({ bytes }) => {
  const text = asBuffer(await withoutByteOrderMark(bytes)).toString();
  const root = new ColladaLoader().parse(text, '')?.scene as Object3D;
  root.traverse((object) => {
    const { material } = object as Mesh<never, Material>;
    if (material?.name === '') material.name = Loader.DEFAULT_MATERIAL_NAME;
  });
  root.rotation.set(0, 0, 0);
  root.scale.setScalar(1);
  return { root, ...colladaDeclaration(text.replace(/<!--.*?-->/gs, '')) };
};
