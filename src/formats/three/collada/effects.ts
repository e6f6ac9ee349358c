import { type Material, TextureLoader } from 'three';
import type { ColladaComposer } from 'three-internals/collada/ColladaComposer.js';
import type { Library } from 'three-internals/collada/ColladaParser.js';
import { DEFAULT_MATERIAL } from '../../../scene/material.ts';
import { NORMAL_MAP_NAME } from '../../obj/maps.ts';
import { type PictureFile, repeating } from '../materials.ts';

/** Despite its name, `transparency` scales opacity. An exporter that writes 0 there has taken it at its word. */
export function mendTransparency({ effects }: Library): void {
  const amounts = Object.values(effects).flatMap((effect) => {
    const { transparent, transparency } = effect?.profile?.technique?.parameters ?? {};
    return transparency && !transparent?.opaque?.endsWith('ZERO') ? transparency : [];
  });
  if (amounts.some(({ float }) => float === 0)) for (const amount of amounts) amount.float = 1 - (amount.float ?? 0);
}

/** three.js's material for an effect, which is first brought into the form that it expects. */
export function colladaMaterial(id: string, library: Library, composer: ColladaComposer): Material | undefined {
  const data = library.materials[id];
  const profile = data && library.effects[data.url]?.profile;
  const parameters = profile?.technique?.parameters;
  if (!data || !parameters) return undefined;
  // Since version 1.5, a sampler names its image with no surface between them.
  for (const sampler of Object.values(profile.samplers))
    profile.surfaces[sampler?.source ?? ''] ??= { init_from: sampler?.source };
  const texture = parameters.diffuse?.texture;
  if (texture) texture.extra.technique = { wrapU: 1, wrapV: 1, ...texture.extra.technique };
  // A constant effect has its color as emission.
  if (profile.technique?.type === 'constant' && parameters.emission) parameters.diffuse ??= parameters.emission;
  const clear = parameters.transparent?.data;
  if (clear) clear.color = [0, 1, 2, 3].map((channel) => clear.color?.[channel] ?? 1);
  if (parameters.transparency) parameters.transparency.float ??= 1;

  const material = composer.buildMaterial(data);
  material.name ||= id;
  if (!parameters.diffuse?.color && !material.map) material.color.fromArray(DEFAULT_MATERIAL.bodyColor);
  if (parameters.shininess?.float === 0) material.shininess = 0;
  if (material.emissiveMap) material.emissive.setScalar(1);
  // No exporter means to write a part that cannot be seen.
  if (material.opacity === 0) Object.assign(material, { opacity: 1, transparent: false });
  // A bump map may hold heights.
  if (!NORMAL_MAP_NAME.test((material.normalMap?.image as PictureFile)?.name ?? ''))
    [material.bumpMap, material.normalMap] = [material.normalMap, null];
  if (clear?.texture) {
    const sampler = profile.samplers[clear.texture.id];
    const image = library.images[profile.surfaces[sampler?.source ?? '']?.init_from ?? clear.texture.id];
    material.alphaMap = image ? repeating(new TextureLoader().load(image.init_from)) : null;
  }
  return material;
}
