import { WHITE } from '../../image/color.ts';
import type { Line } from '../../present/text-layout.ts';
import { depthCueAt as brightnessAt } from '../../render/depth-cue.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { math } from '../kit/formula.ts';
import { repainted } from '../kit/shaders.ts';
import { CUBE, part, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, extremeVertices, seenFrom, toScreen } from '../kit/stage.ts';
import { type Lesson, step } from '../lesson.ts';

function formula(model: Scene, view: View): Line[] {
  const zs = extremeVertices(model).map((corner) => toScreen(view, corner)[2]);
  const [near, far] = [Math.max(...zs), Math.min(...zs)];
  const floor = brightnessAt(-1, true);
  return [
    math`brightness = ${floor} + ${1 - floor} × (z + 1) / 2`,
    math`           = ${brightnessAt(near, true)} at z = ${near} (near), ${brightnessAt(far, true)} at z = ${far} (far)`,
  ];
}

const wireframe = step({
  title: 'Which side is in front?',
  text: 'Watch the left wireframe for a moment: it can seem to turn either way, as nothing says which edges are near. On the right, nearer is brighter, and only one reading is left.',
  model: sceneOf(part(CUBE, WHITE)),
  view: { rotate: seenFrom(25, 20), ortho: true, plain: true, style: 'wire', bodyColor: WHITE },
  display: 'quadrant',
  isCoarse: true,
  camera: 'spin',
  show: ({ model, view }) => ({
    panes: [
      { caption: 'All edges alike', scene: model, options: { variation: { style: { marks: 'edges' } } } },
      { caption: 'With a depth cue', scene: model },
    ],
    formula: formula(model, view),
  }),
});

const withoutNormals = step({
  title: 'A mesh without normals',
  text: 'Light needs normals, and many files have none. Unlit, a mesh is only a silhouette. A depth cue shows what passes in front from z alone; normals worked out from the triangles show the rest.',
  model: await bundled('knot'),
  view: { rotate: seenFrom(50, 20), bodyColor: CLAY, zoom: 1.05 },
  camera: 'spin',
  show: ({ model, view }) => ({
    panes: [
      { caption: 'One color', scene: model, options: repainted(({ bodyColor }) => bodyColor) },
      { caption: 'Depth cue', scene: model, view: { style: 'depth-cue', plain: true } },
      { caption: 'Computed normals', scene: model },
    ],
    formula: formula(model, view),
  }),
});

export const depthCue: Lesson = {
  name: 'depth-cue',
  summary: 'Nearer is brighter: wireframes, and meshes without normals',
  steps: [wireframe, withoutNormals],
};
