// assimp makes up materials and colors where a file has none. They are taken out, so that our own defaults show.
// It also copies sRGB colors to where glTF has linear ones.

import type { GLTF } from '@gltf-transform/core';
import { srgbToLinear } from '../../image/color.ts';
import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { type Container, gltfExtension } from '../gltf/container.ts';

/** The format, the name and the gray of each material that assimp makes up. */
const INVENTED_MATERIAL =
  /^(\w+ (DefaultMaterial|%%%DEFAULT|<IFCDefault>|LWODefaultSurface|<MS3D_DefaultMat>)(_\w+)? 0\.[3689]|x material 0\.5|ac material 0\.6)$/;

/** What it writes in all four channels of a vertex that has no color. */
const NO_COLOR: Record<string, number> = { dxf: Math.fround(0.6) };

function isInvented(format: string, json: GLTF.IGLTF, { name, pbrMetallicRoughness }: GLTF.IMaterial): boolean {
  const { baseColorFactor = [], baseColorTexture } = pbrMetallicRoughness ?? {};
  const grays = new Set(baseColorFactor.slice(0, 3).map((value) => Number(value.toFixed(4))));
  const picture = baseColorTexture && json.images?.[json.textures?.[baseColorTexture.index].source ?? -1];
  const isPlain = !picture || picture.uri === '$texture_dummy.bmp';
  return isPlain && INVENTED_MATERIAL.test(`${format} ${name} ${[...grays]}`);
}

/** Blender alone stores linear colors. */
const linear = (format: string, value: number): number => (format === 'blend' ? value : srgbToLinear(value));

function linearizeFactors(format: string, material: GLTF.IMaterial): void {
  const glossy = gltfExtension<Record<string, number[]>>(material, 'KHR_materials_pbrSpecularGlossiness');
  const base = material.pbrMetallicRoughness?.baseColorFactor;
  for (const color of [base, material.emissiveFactor, glossy?.diffuseFactor, glossy?.specularFactor]) {
    color?.splice(0, 3, ...color.slice(0, 3).map((value) => linear(format, value)));
  }
}

/** Makes vertex colors linear in place, with the default where there is none, and says whether any vertex has its own. */
function linearizeColors(format: string, { json, buffers }: Container, accessor: number): boolean {
  const { bufferView = -1, byteOffset = 0, count = 0 } = json.accessors?.[accessor] ?? {};
  const start = (json.bufferViews?.[bufferView].byteOffset ?? 0) + byteOffset;
  const view = new DataView(buffers[0].buffer, buffers[0].byteOffset + start, 16 * count);
  let hasOwn = false;
  for (let at = 0; at < view.byteLength; at += 16) {
    const isOwn = [0, 4, 8, 12].some((offset) => view.getFloat32(at + offset, true) !== NO_COLOR[format]);
    for (let i = 0; i < 3; i++) {
      const value = isOwn ? linear(format, view.getFloat32(at + 4 * i, true)) : DEFAULT_MATERIAL.bodyColor[i];
      view.setFloat32(at + 4 * i, value, true);
    }
    if (isOwn) hasOwn = true;
    else view.setFloat32(at + 12, 1, true);
  }
  return hasOwn;
}

export function removeInventions(container: Container, format: string): void {
  const { json } = container;
  for (const primitive of json.meshes?.flatMap(({ primitives }) => primitives) ?? []) {
    const { attributes } = primitive;
    const material = json.materials?.[primitive.material ?? -1];
    if (material && isInvented(format, json, material)) delete primitive.material;
    if (attributes.COLOR_0 !== undefined && !linearizeColors(format, container, attributes.COLOR_0))
      delete attributes.COLOR_0;
  }
  for (const material of json.materials ?? []) linearizeFactors(format, material);
}
