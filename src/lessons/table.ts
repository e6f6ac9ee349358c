import { collision } from './course/collision.ts';
import { cookTorrance } from './course/cook-torrance.ts';
import { depthCue } from './course/depth-cue.ts';
import { diffuse } from './course/diffuse.ts';
import { hiddenLines } from './course/hidden-lines.ts';
import { hierarchy } from './course/hierarchy.ts';
import { lightColor } from './course/light-color.ts';
import { normals } from './course/normals.ts';
import { phong } from './course/phong.ts';
import { projection } from './course/projection.ts';
import { rasterization } from './course/rasterization.ts';
import { rotation } from './course/rotation.ts';
import { shading } from './course/shading.ts';
import { transforms } from './course/transforms.ts';
import { zBuffer } from './course/z-buffer.ts';
import type { Lesson } from './lesson.ts';

/** In the order of the course. No lesson leans on a later one. */
export const LESSONS: readonly Lesson[] = [
  rotation,
  projection,
  transforms,
  hierarchy,
  rasterization,
  zBuffer,
  normals,
  depthCue,
  diffuse,
  lightColor,
  hiddenLines,
  phong,
  shading,
  cookTorrance,
  collision,
];
