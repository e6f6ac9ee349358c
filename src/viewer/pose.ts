// The viewer's files are kept in the chosen pose, so that all that is drawn, picked or measured sees it.
import { cached, cachedLast } from '../base/cached.ts';
import { isPosable, type JointValue, jointsOf, posedScene } from '../scene/joints.ts';
import type { Scene } from '../scene/scene.ts';
import { acceptedValues } from '../settings/joint-kinds.ts';
import type { Loading, ViewerState } from './state.ts';

type Values = readonly JointValue[] | undefined;

/** A pose stays the same scene, also when textures arrive, so that what was found out about it is kept. */
const poserOf = cached((scene: Scene) =>
  cachedLast((values: Values) => (values ? posedScene(scene, acceptedValues(scene, values)) : scene)),
);

/** The scene as it was read. */
export const unposedScene = (file: Loading): Scene | undefined =>
  file.status === 'shown' ? (file.unposed ?? file.scene) : undefined;

export const isRobot = cached((scene: Scene): boolean => jointsOf(scene).some(isPosable));

function posedFile(file: Loading, values: Values): Loading {
  if (file.status !== 'shown') return file;
  const unposed = file.unposed ?? file.scene;
  const scene = poserOf(unposed)(values);
  return scene === file.scene ? file : { ...file, scene, unposed };
}

export function withPose(state: ViewerState): ViewerState {
  const { choices, reference } = state;
  const file = posedFile(state.file, choices.joint);
  const other = reference && posedFile(reference.file, choices.joint);
  if (file === state.file && other === reference?.file) return state;
  return { ...state, file, reference: reference && other && { ...reference, file: other } };
}
