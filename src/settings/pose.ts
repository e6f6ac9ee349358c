import { InputError } from '../base/errors.ts';
import { type JointValue, posedScene } from '../scene/joints.ts';
import type { Scene } from '../scene/scene.ts';
import { poseProblem } from './joint-kinds.ts';

/** The scene as `--joint` poses it. Call it before anything is measured or drawn. `path` starts the message of an error. */
export function sceneInPose(scene: Scene, values: readonly JointValue[] | undefined, path: string): Scene {
  if (!values) return scene;
  const problem = poseProblem(scene, values);
  if (problem) throw new InputError(`${path}: ${problem}`);
  return posedScene(scene, values);
}
