// Notes for what a glTF file has that would change its look, and that we do not draw.
import type { GLTF } from '@gltf-transform/core';
import { DRACO, gltfExtension, KHR_MESHOPT, MESHOPT, numberOr } from './container.ts';
import { materialFields } from './layers.ts';
import { isUnlit } from './materials.ts';
import type { GltfSource } from './source.ts';
import type { PrimitiveIndices } from './topology.ts';

type Fields = Record<string, unknown>;

/** Extensions that we follow, that hold only metadata, or whose pictures get a note of their own. */
const UNDERSTOOD = [
  DRACO,
  MESHOPT,
  KHR_MESHOPT,
  'KHR_mesh_quantization',
  'EXT_mesh_gpu_instancing',
  'KHR_node_visibility',
  'KHR_texture_transform',
  'EXT_texture_webp',
  'KHR_texture_basisu',
  'EXT_texture_avif',
  'KHR_materials_unlit',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_specular',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_transmission',
  'KHR_materials_sheen',
  'KHR_materials_volume',
  'KHR_xmp_json_ld',
];

const isOn = (factor: unknown): boolean => numberOr(factor, 0) > 0;
const fieldsOf = (material: GLTF.IMaterial, name: string): Fields => materialFields(material, name) ?? {};

/** A volume shows only in light that gets into it. */
const hasVolume = (material: GLTF.IMaterial): boolean =>
  isOn(fieldsOf(material, 'volume').thicknessFactor) &&
  (isOn(fieldsOf(material, 'transmission').transmissionFactor) ||
    isOn(fieldsOf(material, 'diffuse_transmission').diffuseTransmissionFactor));

/** For each material extension that we know and do not follow: whether it changes anything. Each is off by default. */
const HAS_EFFECT = new Map<string, (fields: Fields, material: GLTF.IMaterial) => boolean>([
  ['KHR_materials_anisotropy', ({ anisotropyStrength }) => isOn(anisotropyStrength)],
  ['KHR_materials_clearcoat', ({ clearcoatFactor }) => isOn(clearcoatFactor)],
  ['KHR_materials_diffuse_transmission', ({ diffuseTransmissionFactor }) => isOn(diffuseTransmissionFactor)],
  ['KHR_materials_dispersion', ({ dispersion }, material) => isOn(dispersion) && hasVolume(material)],
  ['KHR_materials_iridescence', ({ iridescenceFactor }) => isOn(iridescenceFactor)],
]);

/** Of the extensions that we have never heard of, those with such a name are about the look. */
const ABOUT_LOOKS = /_(materials?|techniques?)_/;

/** Call once for each material that is drawn. */
export function noteMaterial({ tally, isConverted }: GltfSource, material: GLTF.IMaterial): void {
  if (isConverted || isUnlit(material)) return;
  if (material.alphaMode === 'MASK' && isOn(fieldsOf(material, 'transmission').transmissionFactor))
    tally.add('left out the transmission of {material}');
  for (const [name, fields] of Object.entries(material.extensions ?? {})) {
    if (UNDERSTOOD.includes(name)) continue;
    const hasEffect = HAS_EFFECT.get(name)?.((fields ?? {}) as Fields, material) ?? ABOUT_LOOKS.test(name);
    if (hasEffect) tally.add(`drew {material} without ${name}`);
  }
}

/** Call once for each primitive that is drawn. */
export function notePrimitive(source: GltfSource, primitive: GLTF.IMeshPrimitive, { indices }: PrimitiveIndices): void {
  const { json, tally } = source;
  const material = json.materials?.[primitive.material ?? -1];
  if (!material && primitive.material !== undefined) tally.add('drew {primitive} without a material, as it is missing');
  if (gltfExtension(primitive, 'KHR_gaussian_splatting'))
    tally.add('drew {splat} as plain points, without KHR_gaussian_splatting', indices.length);
  const recoloring = primitive.targets?.filter((target) => 'COLOR_0' in target || 'TEXCOORD_0' in target) ?? [];
  tally.add('left out the colors or texture coordinates of {morph target}', recoloring.length);
}

/** `shown` are the nodes that `roots` lead to. */
export function noteScene(
  { json, tally, isConverted }: GltfSource,
  roots: readonly number[],
  shown: readonly number[],
): void {
  const { scenes = [], nodes = [] } = json;
  const isShown = new Set(scenes.length > 1 ? shown : roots);
  tally.add(
    'left out {other scene}',
    scenes.filter((scene) => scene?.nodes?.some((node) => !isShown.has(node))).length,
  );
  if (isConverted) return;

  const lights = shown.filter((index) => gltfExtension(nodes[index], 'KHR_lights_punctual'));
  tally.add('left out {light} of KHR_lights_punctual', lights.length);
  const scene = scenes.find((each) => each?.nodes === roots);
  if (scene && gltfExtension(scene, 'EXT_lights_image_based')) tally.add('left out {light} of EXT_lights_image_based');
  const { variants } = gltfExtension<{ variants?: unknown[] }>(json, 'KHR_materials_variants') ?? {};
  tally.add('left out {variant} of KHR_materials_variants', variants?.length ?? 0);
}

/** A note for the required extensions that we lack, unless one of `notes` names them already. */
export function requirementNotes({ extensionsRequired = [] }: GLTF.IGLTF, notes: readonly string[]): string[] {
  const named = new Set([...UNDERSTOOD, ...notes.flatMap((note) => note.split(' '))]);
  const lacking = [...new Set(extensionsRequired)].filter((name) => !named.has(name));
  return lacking.length > 0 ? [`shown without ${lacking.join(', ')}, which the file requires`] : [];
}
