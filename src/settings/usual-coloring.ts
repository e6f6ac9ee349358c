// What a model is colored by when the user does not say.
import { cached } from '../base/cached.ts';
import { SMALLEST_CLOUD } from '../render/ink/height-colors.ts';
import { isColorless } from '../scene/assembly.ts';
import { isMeaningful } from '../scene/field-roles.ts';
import { dataFieldsOf, distinctMeshesOf } from '../scene/fields.ts';
import type { Scene } from '../scene/scene.ts';
import { HEIGHT_FIELD, NO_FIELD } from './color-kinds.ts';
import { isAsking, type Shot } from './inspection.ts';

function hasCloud(scene: Scene): boolean {
  const meshes = distinctMeshesOf(scene);
  return meshes.some(({ points }) => points.length >= SMALLEST_CLOUD) && meshes.every(({ alphas }) => !alphas);
}

/** A model without colors shows its first meaningful field or, if it has a cloud, its height. */
export const usualFieldOf = cached((scene: Scene): { readonly name?: string } => {
  const fields = dataFieldsOf(scene);
  if (scene.isComposed || !(fields.length > 0 || hasCloud(scene)) || !isColorless(scene)) return {};
  return { name: fields.find(isMeaningful)?.name ?? (hasCloud(scene) ? HEIGHT_FIELD : undefined) };
});

/** Whether other settings choose the model's colors, or mark it in colors that a scale would hide. */
function isColorTaken(shot: Shot): boolean {
  const { bodyColor, parts, paint, style } = shot;
  return (
    Boolean(bodyColor || parts || paint) ||
    ['normals', 'depth', 'drawing'].includes(style) ||
    isAsking({ ...shot, measure: undefined, bores: false })
  );
}

/** Settles `colorBy`: it then names a field, or is undefined. */
export function withColoring(scene: Scene, shot: Shot): Shot {
  if (shot.colorBy === NO_FIELD) return { ...shot, colorBy: undefined, hasHeightColors: false };
  const name = shot.envelope ? shot.envelope.usualField : usualFieldOf(scene).name;
  if (shot.colorBy !== undefined) return shot;
  // Only a scene file shows heights without a legend.
  if (name === undefined) return scene.isComposed ? shot : { ...shot, hasHeightColors: false };
  const isOff = isColorTaken(shot) || (name === HEIGHT_FIELD && shot.plain);
  return { ...shot, colorBy: isOff ? undefined : name, isColoredUnasked: true, hasHeightColors: false };
}
