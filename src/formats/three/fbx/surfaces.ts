// FBX's materials and textures as those of three.js.

import { ClampToEdgeWrapping, Color, MeshPhongMaterial, SRGBColorSpace, Texture, TextureLoader } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import type { Tally } from '../../tally.ts';
import { type PictureFile, repeating } from '../materials.ts';
import { type FbxDocument, type FbxNode, propertyOf } from './document.ts';

/** The properties that a texture may stand for: FBX's own, and those of the physical materials of Maya and 3ds Max. */
const MAP_PROPERTIES = {
  map: /^DiffuseColor$|\|(TEX_color_map|baseColor|base_color_map)$/,
  alphaMap: /^Transparen(tColor|cyFactor)$|\|(opacity|opacity_map|cutout_map)$/,
  emissiveMap: /^EmissiveColor$|\|(TEX_emissive_map|emissionColor|emit_color_map)$/,
  normalMap: /^NormalMap$|\|(TEX_normal_map|normalCamera|norm_map)$/,
  bumpMap: /^Bump$/,
  specularMap: /^(Specular(Color|Factor)|ShininessExponent)$/,
};
const BASE_COLORS = ['Maya|baseColor', 'Maya|base_color', '3dsMax|main|basecolor'];

/** The ways in which a texture or a video names its picture, best first. */
export const fileNamesOf = (node: FbxNode): string[] =>
  [node.RelativeFilename, node.FileName, node.Filename].filter(
    (name): name is string => typeof name === 'string' && name !== '',
  );

/** Bytes, or base64 in a text file. Either may come in several pieces. */
function contentOf(content: unknown): Uint8Array {
  if (typeof content === 'string')
    return Buffer.concat(content.split(/=+/).map((piece) => Buffer.from(piece, 'base64')));
  const pieces = (content as { propertyList?: unknown[] }).propertyList ?? [content];
  return Buffer.concat(pieces.flatMap((piece) => (piece instanceof ArrayBuffer ? new Uint8Array(piece) : [])));
}

function colorOf(node: FbxNode, name: string, absent: number): Color {
  const [factor] = propertyOf(node, `${name}Factor`, [1]);
  const [red, green, blue] = propertyOf(node, `${name}Color`, [absent, absent, absent]).map((value) => value * factor);
  return new Color().setRGB(red, green, blue, SRGBColorSpace);
}

/** Programs disagree on the transparent color and its factor, and most write the outcome as `Opacity` too. */
function opacityOf(node: FbxNode): number {
  const [factor] = propertyOf(node, 'TransparencyFactor', [0]);
  const clearness = propertyOf(node, 'TransparentColor', [0, 0, 0]).reduce((sum, value) => sum + value / 3, 0);
  // None means to write a part that cannot be seen.
  return propertyOf(node, 'Opacity', [1 - factor * clearness])[0] || 1;
}

/** Returns a function from a Material record to its material. */
export function surfaceReader(document: FbxDocument, tally: Tally): (node: FbxNode) => MeshPhongMaterial {
  const { objects, linksTo, childrenOf } = document;
  // A picture that several records share is embedded in only one.
  const contents = new Map<string, Uint8Array>();
  for (const node of objects.filter(({ name, Content }) => name === 'Video' && Content)) {
    const bytes = contentOf(node.Content);
    if (bytes.length > 0) for (const name of fileNamesOf(node)) contents.set(name, bytes);
  }

  function readTexture(node: FbxNode): Texture | null {
    const names = [node, ...childrenOf(node, 'Video')].flatMap(fileNamesOf);
    const embedded = names.find((name) => contents.has(name));
    if (names.length === 0) return null;
    const texture = repeating(
      embedded ? new Texture({ name: embedded, bytes: contents.get(embedded) }) : new TextureLoader().load(names[0]),
    );
    if (propertyOf(node, 'WrapModeU', [0])[0]) texture.wrapS = ClampToEdgeWrapping;
    if (propertyOf(node, 'WrapModeV', [0])[0]) texture.wrapT = ClampToEdgeWrapping;
    texture.repeat.fromArray(propertyOf(node, 'Scaling', [1, 1]));
    texture.offset.fromArray(propertyOf(node, 'Translation', [0, 0]));
    texture.userData.uvSet = String((node.UVSet as { value?: string })?.value).replace(/"/g, '');
    return texture;
  }
  const textures = new Map(objects.filter(({ name }) => name === 'Texture').map((node) => [node, readTexture(node)]));

  function layersOf(material: FbxNode, properties: RegExp): Texture[] {
    const links = [...linksTo(material, 'Texture'), ...linksTo(material, 'LayeredTexture')];
    return links
      .filter(({ property = '' }) => properties.test(property))
      .flatMap(({ node }) => (node.name === 'Texture' ? node : childrenOf(node, 'Texture')))
      .flatMap((node) => textures.get(node) ?? []);
  }

  function mapOf(material: FbxNode, properties: RegExp): Texture | null {
    const layers = layersOf(material, properties);
    tally.add('left out {texture layer}', new Set(layers.map(({ image }) => (image as PictureFile).name)).size - 1);
    return layers[0] ?? null;
  }

  function readMaterial(node: FbxNode): MeshPhongMaterial {
    const [opacity, alphaMap] = [opacityOf(node), mapOf(node, MAP_PROPERTIES.alphaMap)];
    const material = new MeshPhongMaterial({
      name: node.attrName ?? '',
      color: colorOf(node, 'Diffuse', 0.8),
      emissive: colorOf(node, 'Emissive', 0),
      specular: colorOf(node, 'Specular', /lambert/i.test(JSON.stringify(node.ShadingModel)) ? 0 : 0.2),
      shininess: propertyOf(node, 'ShininessExponent', propertyOf(node, 'Shininess', [20]))[0],
      opacity: alphaMap ? 1 : opacity,
      transparent: opacity < 1,
      alphaMap,
      map: mapOf(node, MAP_PROPERTIES.map),
      emissiveMap: mapOf(node, MAP_PROPERTIES.emissiveMap),
      normalMap: mapOf(node, MAP_PROPERTIES.normalMap),
      bumpMap: layersOf(node, MAP_PROPERTIES.bumpMap)[0] ?? null,
      specularMap: layersOf(node, MAP_PROPERTIES.specularMap)[0] ?? null,
      userData: { isColorStandIn: true },
    });
    // These are linear.
    const base = BASE_COLORS.find((name) => name in node);
    if (base) material.color.fromArray(propertyOf(node, base, material.color.toArray()));
    if (material.emissiveMap) material.emissive.setScalar(propertyOf(node, 'EmissiveFactor', [1])[0]);
    return material;
  }

  const materials = new Map<FbxNode, MeshPhongMaterial>();
  return (node) => getOrCreate(materials, node, () => readMaterial(node));
}
