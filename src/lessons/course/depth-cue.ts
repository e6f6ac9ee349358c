import { WHITE } from '../../image/color.ts';
import type { Line } from '../../present/text-layout.ts';
import { depthCueAt } from '../../render/depth-cue.ts';
import type { FrameOptions } from '../../render/options.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import { brief, endingIn, math, say, type Worked, worked } from '../kit/formula.ts';
import { TO_EYE } from '../kit/light.ts';
import { orbitOf, PINK } from '../kit/marks.ts';
import { repainted } from '../kit/shaders.ts';
import { CUBE, part, sceneOf } from '../kit/shapes.ts';
import { bundled, CLAY, extremeVertices, seenFrom, toScreen, UNIT_BALL } from '../kit/stage.ts';
import { wireMarks } from '../kit/wires.ts';
import { exercise, type Lesson, step } from '../lesson.ts';

/** What is left of the brightness at the far side. */
const FLOOR = depthCueAt(-1, true);
const SYMBOLS = `${FLOOR} + ${1 - FLOOR} (z + 1) / 2`;

const brightnessAt = (z: number): Worked => worked`${brief(FLOOR)} + ${brief(1 - FLOOR)} × (${z} + 1) / 2`;

function formula(model: Scene, view: View): Line[] {
  const zs = extremeVertices(model).map((corner) => toScreen(view, corner)[2]);
  return [
    math`brightness = ${SYMBOLS}, for z from −1 to 1`,
    math`near side: ${brightnessAt(Math.max(...zs))}`,
    math`far side:  ${brightnessAt(Math.min(...zs))}`,
  ];
}

/** More samples would blur lines that lie close together into one another. */
const wires = (model: Scene, isDepthCued: boolean): FrameOptions => ({
  samplesPerSide: 1,
  variation: { style: { marks: wireMarks(model), isDepthCued } },
});

const wireframe = step({
  title: 'Which side is in front?',
  text: 'A wireframe draws only edges. Watch the left one for a moment: it can seem to turn either way, as nothing says which edges are near. On the right, a depth cue makes nearer brighter, and only one reading is left.',
  model: sceneOf(part(CUBE, WHITE)),
  view: { rotate: seenFrom(25, 20), ortho: true, plain: true, style: 'wire', bodyColor: WHITE },
  display: 'quadrant',
  isWireframe: true,
  camera: 'spin',
  show: ({ model, view }) => ({
    panes: [
      { caption: 'All edges alike', scene: model, options: wires(model, false) },
      { caption: 'With a depth cue', scene: model, options: wires(model, true) },
    ],
    formula: formula(model, view),
  }),
});

const withoutNormals = step({
  title: 'A mesh without normals',
  text: 'Light needs normals, and many files have none. Unlit, a mesh is only a silhouette. A depth cue shows what passes in front from z alone; normals worked out from the triangles show the rest.',
  model: await bundled('knot'),
  simplifies: true,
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

const predictDepth = exercise({
  title: 'how near is it?',
  text: 'A depth cue gives a point of this ball the brightness shown. Work out its z.',
  view: { ortho: true, plain: true, style: 'depth-cue', bodyColor: WHITE },
  camera: 'fixed',
  dials: { answer: ANSWER, brightness: { range: [0.55, 1], step: 0.05, start: 0.82 } },
  show({ dials: { answer, brightness } }) {
    const z = worked`2 × (${brightness} − ${brief(FLOOR)}) / ${brief(1 - FLOOR)} − 1`;
    const ring = orbitOf(PINK, [Math.sqrt(1 - z.value ** 2), 0, z.value], TO_EYE);
    return {
      panes: [{ scene: UNIT_BALL }],
      formula: [math`brightness = ${SYMBOLS}`, math`           = ${brightness}`, []],
      check: predicted(answer, z.value, say`That z would give ${brightnessAt(answer)}.`),
      revealed: { panes: [{ scene: UNIT_BALL, marks: [ring] }], formula: [math`z = ${endingIn(PINK, z)}`] },
    };
  },
});

export const depthCue: Lesson = {
  name: 'depth-cue',
  summary: 'Nearer is brighter: wireframes, and meshes without normals',
  steps: [wireframe, withoutNormals, predictDepth],
};
