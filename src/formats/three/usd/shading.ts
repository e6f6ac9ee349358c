// Which material a prim has, and its network of shaders as a three.js material. USD's colors are linear.

import {
  ClampToEdgeWrapping,
  Matrix3,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  RepeatWrapping,
  Texture,
  type Wrapping,
} from 'three';
import { cached } from '../../../base/cached.ts';
import type { ChannelRead } from '../../pack-channels.ts';
import type { Tally } from '../../tally.ts';
import type { Assets } from './assets.ts';
import { isWithin } from './compose.ts';
import type { Prim } from './prim.ts';

const PURPOSES = [':preview', '', ':full'];
const WRAPS: Record<string, Wrapping> = {
  black: ClampToEdgeWrapping,
  clamp: ClampToEdgeWrapping,
  mirror: MirroredRepeatWrapping,
};
const LONGEST_CHAIN = 64;
const MISPLACED_NOTE = 'placed {texture} by the coordinates of another';

/** The names of each input: in UsdPreviewSurface, and then in MaterialX's and Omniverse's usual surfaces. */
const INPUTS = {
  color: ['diffuseColor', 'base_color', 'diffuse_texture', 'diffuse_color_constant'],
  emission: ['emissiveColor'],
  metallic: ['metallic', 'metalness', 'base_metalness', 'metallic_constant'],
  roughness: ['roughness', 'specular_roughness', 'reflection_roughness_constant'],
  opacity: ['opacity'],
  threshold: ['opacityThreshold'],
  normal: ['normal'],
  occlusion: ['occlusion'],
};

function isInCollection(prim: Prim, collection: string): boolean {
  const [owner, name] = [prim.at(collection), collection.split('.')[1]];
  const nearest = (list: string): number =>
    Math.max(
      -1,
      ...(owner?.targets(`${name}:${list}`) ?? []).map((path) => (isWithin(prim.path, path) ? path.length : -1)),
    );
  return nearest('includes') > nearest('excludes');
}

const bindingsOf = cached((prim: Prim) => prim.propertyNames.filter((name) => name.startsWith('material:binding')));

/** The path of the material that one prim, or an ancestor, binds to it. Collections come before a direct binding. */
function bindingBy(owner: Prim, prim: Prim, purpose: string): { name: string; path: string } | undefined {
  if (bindingsOf(owner).length === 0) return undefined;
  for (const name of bindingsOf(owner)) {
    if (name.replace(/:[^:]+$/, '') !== `material:binding:collection${purpose}`) continue;
    const [collection, path] = owner.targets(name);
    if (path && isInCollection(prim, collection)) return { name, path };
  }
  const name = `material:binding${purpose}`;
  const [path] = owner.targets(name);
  return path ? { name, path } : undefined;
}

/** The nearest binding counts, unless one further up is marked as stronger. */
export function boundMaterial(prim: Prim): Prim | undefined {
  for (const purpose of PURPOSES) {
    let bound: string | undefined;
    for (let owner: Prim | undefined = prim; owner; owner = owner.parent) {
      const binding = bindingBy(owner, prim, purpose);
      if (!binding) continue;
      if (!bound || owner.metadata(binding.name, 'bindMaterialAs') === 'strongerThanDescendants') bound = binding.path;
    }
    if (bound) return prim.at(bound);
  }
  return undefined;
}

/** The attribute at the end of a chain of connections: a shader's output, or an input with a value. */
type Source = readonly [prim: Prim, name: string];

function sourceOf(prim: Prim, name: string, depth = 0): Source | undefined {
  if (prim.type === 'Shader' && name.startsWith('outputs:')) return [prim, name];
  const [path] = prim.targets(name);
  const next = path && depth < LONGEST_CHAIN ? prim.at(path) : undefined;
  const further = next && sourceOf(next, path.split('.')[1] ?? 'outputs:', depth + 1);
  return further ?? (prim.value(name) === undefined ? undefined : [prim, name]);
}

const isOutput = (source?: Source): boolean => source?.[1].startsWith('outputs:') ?? false;
const idOf = (shader: Prim): string => String(shader.value('info:id') ?? '');

function inputValue(shader: Prim, input: string): unknown {
  const source = sourceOf(shader, `inputs:${input}`);
  return source?.[0].value(source[1]);
}

const inputNumbers = (shader: Prim, input: string, fallback: number[]): number[] =>
  fallback.map((own, i) => Number([inputValue(shader, input) ?? []].flat()[i] ?? own));

/** What feeds one input of a surface. With a texture, `factor` scales it. */
interface Feed {
  readonly factor?: number[];
  readonly texture?: Texture;
  /** How each channel of the texture's output is read: one, or red, green and blue. */
  readonly reads?: readonly Required<ChannelRead>[];
  /** The one that is read: texture coordinates, or else the value itself. */
  readonly primvar?: string;
}

function primvarOf(reader: Prim | undefined): string | undefined {
  const name = reader && (inputValue(reader, 'varname') ?? inputValue(reader, 'geomprop'));
  return name ? `primvars:${name}` : undefined;
}

function textureFeed([shader, output]: Source, file: string, assets: Assets): Feed {
  const texture = new Texture(assets.picture(file));
  texture.wrapS = WRAPS[String(inputValue(shader, 'wrapS'))] ?? RepeatWrapping;
  texture.wrapT = WRAPS[String(inputValue(shader, 'wrapT'))] ?? RepeatWrapping;
  texture.matrixAutoUpdate = false;
  let reader = sourceOf(shader, 'inputs:st')?.[0];
  for (let i = 0; reader && idOf(reader).includes('UsdTransform2d') && i < LONGEST_CHAIN; i++) {
    const [[x, y], [u, v]] = [inputNumbers(reader, 'scale', [1, 1]), inputNumbers(reader, 'translation', [0, 0])];
    const angle = (inputNumbers(reader, 'rotation', [0])[0] * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    texture.matrix.multiply(new Matrix3(x * cos, -y * sin, u, x * sin, y * cos, v, 0, 0, 1));
    reader = sourceOf(reader, 'inputs:in')?.[0];
  }
  const [scale, bias] = [inputNumbers(shader, 'scale', [1, 1, 1, 1]), inputNumbers(shader, 'bias', [0, 0, 0, 0])];
  const isSrgb = inputValue(shader, 'sourceColorSpace') === 'sRGB';
  const single = ['r', 'g', 'b', 'a'].indexOf(output.replace('outputs:', ''));
  const indices = single < 0 ? [0, 1, 2] : [single];
  const reads = indices.map((index) => ({
    index,
    scale: scale[index],
    bias: bias[index],
    isSrgb: isSrgb && index < 3,
  }));
  return { texture, reads, factor: reads.map((read) => read.scale), primvar: primvarOf(reader) };
}

function feedOf(surface: Prim, inputs: readonly string[], assets: Assets, tally: Tally): Feed {
  const source = inputs
    .map((input) => sourceOf(surface, `inputs:${input}`))
    .find((each) => each && (isOutput(each) || each[0].value(each[1]) !== ''));
  if (!source) return {};
  const [prim, name] = source;
  if (!isOutput(source) && typeof prim.value(name) !== 'string') return { factor: Array.from(prim.numbers(name)) };
  const holder = isOutput(source) ? sourceOf(prim, 'inputs:file') : source;
  const file = holder?.[0].asset(holder[1]);
  if (file && !file.includes('<UDIM>')) return textureFeed(source, file, assets);
  const primvar = primvarOf(prim);
  if (file) tally.add('left out {texture} in UDIM tiles');
  else if (!primvar) tally.add('left out {computed input} of a material');
  return { primvar };
}

export interface Shading {
  readonly material: MeshStandardMaterial;
  readonly uvs?: string;
  /** The primvars that give its color and its opacity. */
  readonly colors?: string;
  readonly alphas?: string;
}

function mapOf({ texture, reads = [] }: Feed): Texture | null {
  return texture ? Object.assign(texture, { userData: { reads } }) : null;
}

/** Scale and bias give a normal's axes from -1 to 1, and our maps hold them from 0 to 1. */
function normalMapOf({ texture, reads = [] }: Feed): Texture | null {
  const areAll = (scale: number, bias: number): boolean =>
    reads.every((read) => read.scale === scale && read.bias === bias);
  // Many files leave out the usual scale and bias, without which no normal could lean left or down.
  if (reads.length < 3 || areAll(2, -1) || areAll(1, 0)) return texture ?? null;
  // Only the direction counts, so a map that reaches past 1 is shrunk to fit.
  const span = 2 * Math.max(...reads.flatMap(({ scale, bias }) => [bias, scale + bias].map(Math.abs)), 1e-6);
  const fitted = reads.map((read) => ({
    ...read,
    scale: read.scale / span,
    bias: read.bias / span + 0.5,
    isSrgb: false,
  }));
  return mapOf({ texture, reads: fitted });
}

/** A scale that only dims stays the material's factor, which then asks for blending. */
function opacityOf(feed: Feed): { opacity: number; alphaMap: Texture | null } {
  const [read] = feed.reads ?? [];
  if (read && (read.bias !== 0 || read.scale > 1)) return { opacity: 1, alphaMap: mapOf(feed) };
  return { opacity: feed.factor?.[0] ?? 1, alphaMap: mapOf({ ...feed, reads: read && [{ ...read, scale: 1 }] }) };
}

const placementOf = ({ matrix, wrapS, wrapT }: Texture): string => `${matrix.elements} ${wrapS} ${wrapT}`;

/** A map is read with its scale and bias, so its factor is 1. */
function addFinish(material: MeshStandardMaterial, feeds: Record<keyof typeof INPUTS, Feed>, tally: Tally): void {
  const { metallic, roughness, occlusion, normal } = feeds;
  material.metalness = metallic.texture ? 1 : (metallic.factor?.[0] ?? 0);
  material.roughness = roughness.texture ? 1 : (roughness.factor?.[0] ?? 0.5);
  material.metalnessMap = mapOf(metallic);
  material.roughnessMap = mapOf(roughness);
  material.aoMap = mapOf(occlusion);
  material.normalMap = normalMapOf(normal);
  // We have one map for both.
  if (metallic.texture && roughness.texture && placementOf(metallic.texture) !== placementOf(roughness.texture))
    tally.add(MISPLACED_NOTE);
}

/** Undefined if the material has no surface that we can read. */
export function shadingOf(prim: Prim, assets: Assets, tally: Tally): Shading | undefined {
  const sources = ['', 'mtlx:', 'mdl:'].map((context) => sourceOf(prim, `outputs:${context}surface`));
  const surface = sources.find(isOutput)?.[0];
  const isPreview = surface && idOf(surface).includes('UsdPreviewSurface');
  if (!surface || !(isPreview || INPUTS.color.some((input) => sourceOf(surface, `inputs:${input}`)))) {
    if (prim.children.length > 0 || prim.propertyNames.length > 0)
      tally.add('left out {material} with no UsdPreviewSurface');
    return undefined;
  }
  if (!isPreview) tally.add('simplified {material} with no UsdPreviewSurface');
  const entries = Object.entries(INPUTS).map(([role, inputs]) => [role, feedOf(surface, inputs, assets, tally)]);
  const feeds: Record<keyof typeof INPUTS, Feed> = Object.fromEntries(entries);
  const { color, emission, opacity, threshold } = feeds;
  const rgb = ([r, g = r, b = r]: number[]): [number, number, number] => [r, g, b];
  const material = new MeshStandardMaterial({ name: prim.name, ...opacityOf(opacity) });
  material.color.setRGB(...rgb(color.factor ?? [color.primvar ? 1 : 0.18]));
  material.emissive.setRGB(...rgb(emission.factor ?? [0]));
  Object.assign(material, {
    map: color.texture,
    emissiveMap: emission.texture,
    alphaTest: threshold.factor?.[0] ?? 0,
    transparent: material.opacity < 1,
  });
  const biased = [color, emission].filter(({ reads }) => reads?.some(({ bias }) => bias !== 0));
  tally.add('left out the bias of {color texture}', biased.length);
  addFinish(material, feeds, tally);
  const textured = Object.values(feeds).filter(({ texture }) => texture);
  const uvs = textured.find(({ primvar }) => primvar)?.primvar;
  tally.add(MISPLACED_NOTE, textured.filter(({ primvar }) => primvar && primvar !== uvs).length);
  return {
    material,
    uvs,
    colors: color.texture ? undefined : color.primvar,
    alphas: opacity.texture ? undefined : opacity.primvar,
  };
}
