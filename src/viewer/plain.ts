import { Renderer } from '../render/renderer.ts';
import { aimed } from './aim.ts';
import type { DrawInSteps } from './picture.ts';

/** Draws the model alone, as is right unless `isInspecting`. */
export function plainDrawer(renderer = new Renderer()): DrawInSteps {
  return function* ([{ scene }], shot, grid, options) {
    return { image: yield* renderer.renderInSteps(scene, aimed(scene, shot, grid), grid, options), labels: [] };
  };
}
