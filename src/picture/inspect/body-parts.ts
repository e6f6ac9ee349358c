import type { Steps } from '../../base/steps.ts';
import type { Scene } from '../../scene/scene.ts';

/** A scene with several bodies and no names gets a part for each body. Any other stays as it is. */
// biome-ignore lint/correctness/useYield: to be written
export function* withBodiesAsParts(scene: Scene): Steps<Scene> {
  return scene;
}
