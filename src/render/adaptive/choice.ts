// Adaptive sampling. Most pixels of a large picture lie on a smooth surface, where one sample is as good as many. So the
// picture is first drawn with one sample in each pixel, and then the pixels with an edge in them are drawn again.
import { shiftOf } from '../camera/camera.ts';
import type { Frame } from '../frame.ts';
import type { InstanceList } from '../instance-list.ts';
import type { Style } from '../styles.ts';

/** In a smaller picture, so many pixels have an edge that two passes would cost more than they save. */
const FEWEST_PIXELS = 100_000;

export function isAdaptive({
  frame,
  style,
  instances,
  hasRelief,
}: {
  frame: Frame;
  style: Style;
  instances: InstanceList;
  hasRelief: boolean;
}): boolean {
  const { wholeLens: lens, options, view } = frame;
  const isLarge = lens.width * lens.height > FEWEST_PIXELS && frame.samplesPerSide > 1;
  if (!hasRelief || !isLarge || frame.isMoving || options.samplesPerSide || instances.isCrowd) return false;
  // Lines and points are hidden sample by sample.
  const hasMarks = style.marks || instances.meshes.some(({ lines, points }) => lines.length + points.length > 0);
  // Contours are not followed past the eye.
  const reachesEye = 1 - (1 + shiftOf(view)[2]) * lens.perspective < lens.nearW;
  return !hasMarks && !options.annotations?.length && !reachesEye;
}
