import { cached } from '../../base/cached.ts';
import { faceNormals } from '../../geometry/face-normals.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { WHITE } from '../../image/color.ts';
import { normalMatrix, transformDirection, transposed } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vector.ts';
import { BOLD } from '../../present/text-layout.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene, SceneNode } from '../../scene/scene.ts';
import { choice } from '../dials.ts';
import { math, tinted, whole } from '../kit/formula.ts';
import { AMBER } from '../kit/marks.ts';
import { EMPTY_SCENE, HOUSE, part, sceneOf } from '../kit/shapes.ts';
import { DEPTH_VIEW, fromScreen, seenFrom } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

const COTTAGE = sceneOf(part(HOUSE, WHITE));
const VIEW = {
  rotate: seenFrom(35, 18),
  ortho: true,
  bodyColor: WHITE,
  zoom: 1.08,
  style: 'hidden-line',
} as const;
const TO_EYE: Vec3 = [0, 0, 1];

const normalsOf = cached(faceNormals);

/** The triangles that face the light, and how many that keeps or drops against what the eye sees. */
function facingLight(model: Scene, toLight: Vec3, toEye: Vec3): { scene: Scene; extra: number; missing: number } {
  const parts: SceneNode[] = [];
  let [extra, missing] = [0, 0];
  forEachInstance(model, DEFAULT_POSE, (mesh, matrix) => {
    const [normals, turn] = [normalsOf(mesh), normalMatrix(matrix)];
    // Turning the two directions back is cheaper than turning every normal.
    const [light, eye] = [toLight, toEye].map((way) => transformDirection(transposed(turn), way));
    const faces = (i: number, way: Vec3): boolean =>
      normals[i * 4] * way[0] + normals[i * 4 + 1] * way[1] + normals[i * 4 + 2] * way[2] > 0;
    const count = normals.length / 4;
    const [corners, splits] = [new Uint32Array(3 * count), new Uint8Array(count)];
    let kept = 0;
    for (let i = 0; i < count; i++) {
      if (!faces(i, light)) {
        if (faces(i, eye)) missing++;
        continue;
      }
      if (!faces(i, eye)) extra++;
      for (let k = 0; k < 3; k++) corners[3 * kept + k] = mesh.triangles[3 * i + k];
      splits[kept++] = mesh.diagonals?.[i] ?? 0;
    }
    const [triangles, diagonals] = [corners.subarray(0, 3 * kept), splits.subarray(0, kept)];
    parts.push(part(createMesh({ positions: mesh.positions, triangles, diagonals }), WHITE, matrix.slice()));
  });
  return { scene: sceneOf(...parts), extra, missing };
}

/** Lines of one strength, as a depth cue would hint at what these steps are about. */
const lines = (
  rest: Partial<LessonPane> & Pick<LessonPane, 'scene'>,
  isHidden: boolean,
  polygonOffset?: number,
): LessonPane => ({
  // With one sample a pixel, each that fails the test is a gap and not just a shade darker.
  options: {
    samplesPerSide: 1,
    variation: { style: { faces: isHidden ? 'hide' : undefined, marks: 'edges' }, polygonOffset },
  },
  ...rest,
});

const byLight = step({
  title: 'Hiding lines by the light',
  text: 'A shortcut for hiding the back of a wireframe is to drop the faces that are turned from the light. That works while the light is at the eye, (0, 0, 1). As it moves away, faces in front vanish and faces behind show through.',
  model: COTTAGE,
  view: VIEW,
  display: 'quadrant',
  isCoarse: true,
  dials: { angle: { keys: ['a', 'd'], label: 'light', range: [-75, 75], step: 15, start: -60, plays: 'swing' } },
  show({ dials: { angle }, model, view }) {
    const l = transformDirection(rotationAbout('y', angle), TO_EYE);
    const { scene, extra, missing } = facingLight(model, fromScreen(view, l), fromScreen(view, TO_EYE));
    return {
      panes: [
        lines({ caption: 'keep faces with N·L > 0', verdict: 'wrong', scene }, false),
        lines({ caption: 'test depth', verdict: 'right', scene: model }, true),
      ],
      formula: [
        math`L = ${tinted(AMBER, l)}    triangles: ${whole(missing)} lost in front, ${whole(extra)} kept behind`,
      ],
    };
  },
});

const twoPasses = step({
  title: 'Two passes',
  text: 'First draw the model solid, but write only its depth and no color. Then draw every edge, a little nearer the eye, through the usual depth test. The unseen solid hides the lines behind it, wherever the light is.',
  model: COTTAGE,
  view: VIEW,
  display: 'quadrant',
  isCoarse: true,
  camera: 'spin',
  dials: { isOn: choice('t', 'pass 1 off, on', 2, 1) },
  show({ dials: { isOn }, model }) {
    return {
      panes: [
        lines({ caption: 'Every edge', scene: model }, false),
        {
          caption: isOn ? 'Pass 1: depth only' : 'Pass 1 left out',
          scene: isOn ? model : EMPTY_SCENE,
          view: DEPTH_VIEW,
        },
        lines({ caption: 'Pass 2: edges that pass', scene: model }, isOn === 1),
      ],
      formula: [math`draw a pixel of an edge if  z + offset > ${isOn ? 'buffer[x, y]' : '−infinity'}`],
    };
  },
});

const offset = step({
  title: 'How much nearer?',
  text: "An edge lies on its faces, so with no offset it loses the depth test at many of its pixels. With too much, hidden edges poke through. Just enough is the face's slope across a line's width, plus a tiny constant.",
  model: COTTAGE,
  view: VIEW,
  display: 'quadrant',
  isCoarse: true,
  camera: 'sway',
  dials: {
    small: { keys: 's', label: 'small offset', range: [-0.02, 0.06], step: 0.01, start: 0 },
    large: { keys: 'o', label: 'large offset', range: [0.1, 2], step: 0.1, start: 1.1 },
  },
  show: ({ dials: { small, large }, model }) => ({
    panes: [
      lines({ caption: 'Too small: gaps', scene: model, numbers: [math`offset = ${small}`] }, true, small),
      lines({ caption: 'Just enough', scene: model, numbers: [math`offset = ${['by slope', BOLD]}`] }, true),
      lines({ caption: 'Too large: leaks', scene: model, numbers: [math`offset = ${large}`] }, true, large),
    ],
    formula: [math`draw a pixel of an edge if  z + offset > buffer[x, y], in model radii`],
  }),
});

export const hiddenLines: Lesson = {
  name: 'hidden-lines',
  summary: 'A wireframe without its back: two passes and an offset',
  steps: [byLight, twoPasses, offset],
};
