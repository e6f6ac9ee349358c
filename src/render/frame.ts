import type { Moment } from '../scene/keyframes.ts';
import type { Scene } from '../scene/scene.ts';
import type { Light, View } from '../scene/view.ts';
import type { Camera, Lens } from './camera/camera.ts';

/** What is settled about a frame before anything is drawn. */
export interface Frame {
  readonly scene: Scene;
  readonly view: View;
  readonly moment: Moment;
  readonly camera: Camera;
  /** In view space, with directions of unit length. */
  readonly lights: readonly Light[];
  /** A pixel is a square of this many samples a side. */
  readonly samplesPerSide: number;
  /** The camera's lens, onto samples. */
  readonly sampleLens: Lens;
  /** Whether a cheaper picture will do, as long as the eye cannot tell. */
  readonly isMoving: boolean;
}
