// assimp fills in what a file leaves unsaid. Taking that out of its GLB lets our own defaults show.

import type { GLTF } from '@gltf-transform/core';
import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { type Container, openContainer } from '../gltf/container.ts';
import type { ReadContext } from '../reader.ts';

/** The format, the name and the gray of each material that assimp makes up. */
const INVENTED_MATERIAL =
  /^(\w+ (DefaultMaterial|%%%DEFAULT|<IFCDefault>|LWODefaultSurface|<MS3D_DefaultMat>)(_\w+)? 0\.[3689]|x material 0\.5|ac material 0\.6)$/;

/** What it writes in all four channels of a vertex that has no color. */
const NO_COLOR: Record<string, number> = { amf: 0, dxf: Math.fround(0.6) };

function isInvented(format: string, json: GLTF.IGLTF, { name, pbrMetallicRoughness }: GLTF.IMaterial): boolean {
  const { baseColorFactor = [], baseColorTexture } = pbrMetallicRoughness ?? {};
  const grays = new Set(baseColorFactor.slice(0, 3).map((value) => Number(value.toFixed(4))));
  const picture = baseColorTexture && json.images?.[json.textures?.[baseColorTexture.index].source ?? -1];
  const isPlain = !picture || picture.uri === '$texture_dummy.bmp';
  return isPlain && INVENTED_MATERIAL.test(`${format} ${name} ${[...grays]}`);
}

/** Gives the default color to the vertices that have none, in place, and says whether any has its own. */
function fillColors({ json, buffers }: Container, accessor: number, noColor: number): boolean {
  const { bufferView = -1, byteOffset = 0, count = 0 } = json.accessors?.[accessor] ?? {};
  const start = (json.bufferViews?.[bufferView].byteOffset ?? 0) + byteOffset;
  const view = new DataView(buffers[0].buffer, buffers[0].byteOffset + start, 16 * count);
  let hasOwn = false;
  for (let at = 0; at < view.byteLength; at += 16) {
    if ([0, 4, 8, 12].some((offset) => view.getFloat32(at + offset, true) !== noColor)) hasOwn = true;
    else
      for (const [i, value] of [...DEFAULT_MATERIAL.bodyColor, 1].entries()) view.setFloat32(at + 4 * i, value, true);
  }
  return hasOwn;
}

/** The same GLB with other JSON. */
function withJson(glb: Uint8Array, json: GLTF.IGLTF): Uint8Array {
  const text = Buffer.from(JSON.stringify(json));
  const padding = Buffer.alloc(-text.length & 3, ' ');
  const header = Buffer.from(glb.subarray(0, 20));
  const file = Buffer.concat([header, text, padding, glb.subarray(20 + header.readUInt32LE(12))]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(text.length + padding.length, 12);
  return file;
}

export async function withoutInventions(glb: Uint8Array, format: string, context: ReadContext): Promise<Uint8Array> {
  const container = await openContainer(glb, context);
  const { json } = container;
  for (const primitive of json.meshes?.flatMap(({ primitives }) => primitives) ?? []) {
    const { attributes } = primitive;
    const material = json.materials?.[primitive.material ?? -1];
    if (material && isInvented(format, json, material)) delete primitive.material;
    if (format in NO_COLOR && attributes.COLOR_0 !== undefined) {
      if (!fillColors(container, attributes.COLOR_0, NO_COLOR[format])) delete attributes.COLOR_0;
    }
  }
  return withJson(glb, json);
}
