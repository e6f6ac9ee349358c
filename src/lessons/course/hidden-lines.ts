import { cached } from '../../base/cached.ts';
import { faceNormals } from '../../geometry/face-normals.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { WHITE } from '../../image/color.ts';
import { normalMatrix, transformDirection, transposed } from '../../math/matrix.ts';
import type { Vec3 } from '../../math/vector.ts';
import { forEachInstance } from '../../scene/instances.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import type { Scene, SceneNode } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { angleDial, choice, counter, swinging } from '../dials.ts';
import { math, say, tinted, whole } from '../kit/formula.ts';
import { directionAt, TO_EYE } from '../kit/light.ts';
import { AMBER, RED } from '../kit/marks.ts';
import { HugePixels } from '../kit/pixels.ts';
import { read } from '../kit/probe.ts';
import { block, EMPTY_SCENE, part, sceneOf } from '../kit/shapes.ts';
import { COTTAGE, DEPTH_VIEW, fromScreen, inUnitBall, STAGE, seenFrom } from '../kit/stage.ts';
import { outlined, slicingOf, wireMarks } from '../kit/wires.ts';
import { exercise, type Lesson, type LessonPane, type Situation, step } from '../lesson.ts';

const CUBES = [block(WHITE, [0.35, 0.35, 0.35], [0.1, -0.15, 0.4]), block(WHITE, [0.4, 0.4, 0.4], [-0.1, 0.15, -0.5])];
const VIEW = {
  rotate: seenFrom(35, 18),
  ortho: true,
  bodyColor: WHITE,
  style: 'hidden-line',
} as const;

const WIRED = {
  model: COTTAGE,
  view: VIEW,
  display: 'quadrant',
  isWireframe: true,
  slicedDisplay: 'braille',
} as const;

const wiresOf = ({ model, view }: Situation<never>): Scene => outlined(model, fromScreen(view, TO_EYE));

const normalsOf = cached(faceNormals);

/** The triangles that face the light, or their slices, and how many that keeps or drops against what the eye sees. */
function facingLight(model: Scene, toLight: Vec3, toEye: Vec3): { scene: Scene; extra: number; missing: number } {
  const parts: SceneNode[] = [];
  const slices = slicingOf(model);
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
    const lit = slices
      ? { lines: mesh.lines.filter((_, end) => faces(slices.triangleOfLine[end >> 1], light)) }
      : { triangles: corners.subarray(0, 3 * kept), diagonals: splits.subarray(0, kept) };
    parts.push(part(createMesh({ positions: mesh.positions, ...lit }), WHITE, matrix.slice()));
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
    variation: { style: { faces: isHidden ? 'hide' : undefined, marks: wireMarks(rest.scene) }, polygonOffset },
  },
  ...rest,
});

const byLight = step({
  title: 'Hiding lines by the light',
  text: 'Back-face culling drops the faces that are turned from the eye. This shortcut drops those turned from the light, which is the same only with the light at the eye, (0, 0, 1). Even then it is sure to work only on one convex shape.',
  ...WIRED,
  dials: { light: swinging(angleDial(['a', 'd'], [-75, 75], -60, 15)) },
  show(situation) {
    const [{ dials, view }, model] = [situation, wiresOf(situation)];
    const l = directionAt(dials.light);
    const { scene, extra, missing } = facingLight(model, fromScreen(view, l), fromScreen(view, TO_EYE));
    return {
      panes: [
        lines({ caption: 'keep faces with N·L > 0', verdict: 'wrong', scene }, false),
        lines({ caption: 'test depth', verdict: 'right', scene: model }, true),
      ],
      formula: [
        math`L = ${tinted(AMBER, l)}    front triangles lost: ${whole(missing)}    back ones kept: ${whole(extra)}`,
      ],
    };
  },
});

const twoPasses = step({
  title: 'Two passes',
  text: 'Pass 1 draws the model solid, but writes only its depth and no color. Pass 2 draws every edge, an offset nearer the eye, through the usual depth test. The unseen solid then hides the lines behind it, whatever its shape.',
  ...WIRED,
  camera: 'spin',
  dials: { pass1: choice('t', ['off', 'on'], 'on') },
  show(situation) {
    const [isOn, model] = [situation.dials.pass1, wiresOf(situation)];
    return {
      panes: [
        lines({ caption: 'Every edge', scene: model, isSpare: true }, false),
        {
          caption: isOn ? 'Pass 1: depth only' : 'Pass 1 left out',
          scene: isOn ? (slicingOf(model)?.solid ?? model) : EMPTY_SCENE,
          view: DEPTH_VIEW,
        },
        lines({ caption: 'Pass 2: edges that pass', scene: model }, isOn === 1),
      ],
      formula: [math`draw a pixel of an edge if  z + offset > ${isOn ? 'buffer[x, y]' : '−infinity'}`],
    };
  },
});

const offset = step({
  title: 'Polygon offset',
  text: "An edge lies on its faces, so with no offset it loses the depth test at many pixels: z-fighting. With too much, hidden edges poke through. Polygon offset adds the face's slope in z across a line's width, and a tiny constant.",
  ...WIRED,
  camera: 'sway',
  dials: { offset: { keys: 'o', range: [0, 2], step: 0.1, start: 1.1 } },
  show(situation) {
    const [{ dials }, model] = [situation, wiresOf(situation)];
    return {
      panes: [
        lines({ caption: 'No offset', scene: model, isSpare: true }, true, 0),
        lines({ caption: 'By slope', scene: model }, true),
        lines({ caption: say`Always ${dials.offset}`, scene: model }, true, dials.offset),
      ],
      formula: [math`draw a pixel of an edge if  z + offset > buffer[x, y], in model radii`],
    };
  },
});

const culling = step({
  title: 'Where culling is not enough',
  text: 'V points to the eye, and back-face culling keeps the faces with N·V > 0. On one convex shape, all of those are in sight. With two, a face can be turned to the eye and still be behind another, which only depth can tell.',
  view: VIEW,
  display: 'quadrant',
  isWireframe: true,
  camera: 'sway',
  dials: { cubes: { ...counter('u', [1, 2], 2), wraps: true } },
  show({ dials: { cubes }, view }) {
    const model = sceneOf(...CUBES.slice(0, cubes));
    const v = fromScreen(view, TO_EYE);
    return {
      panes: [
        lines({ caption: 'Keep faces with N·V > 0', scene: facingLight(model, v, v).scene }, false),
        lines({ caption: 'Test depth', scene: model }, true),
      ],
      formula: [],
    };
  },
});

const SIDE = 32;
const PIXELS = new HugePixels(SIDE, SIDE);

/** Which pixels of the house get a line. */
function inked(view: View, polygonOffset?: number): boolean[] {
  const { colorOf } = read(lines({ scene: inUnitBall(COTTAGE) }, true, polygonOffset), view, SIDE);
  return PIXELS.centers.map((_, pixel) => colorOf(pixel)[0] > 0.3);
}

const findOffset = exercise({
  title: 'find an offset that works',
  text: 'Red pixels of an edge lose the depth test, and amber ones should be hidden. Find a constant offset that loses none, and leaks no more than 3.',
  view: VIEW,
  camera: 'fixed',
  dials: { offset: { keys: 'o', range: [0, 2], step: 0.05, start: 0 } },
  show({ dials, view }) {
    const [yours, wanted] = [inked(view, dials.offset), inked(view)];
    const colors = yours.map((isInked, i) => (isInked ? (wanted[i] ? WHITE : AMBER) : wanted[i] ? RED : STAGE));
    const [lost, leaked] = [RED, AMBER].map((color) => colors.filter((each) => each === color).length);
    const hint =
      lost > 0
        ? say`At ${dials.offset}, pixels lost: ${whole(lost)}. Their faces are nearer there than the edge is, so raise it.`
        : say`At ${dials.offset}, ${whole(leaked)} hidden pixels come out in front of the faces. Lower it.`;
    return {
      panes: [PIXELS.pane((_, i) => colors[i])],
      formula: [
        math`offset = ${dials.offset}`,
        [],
        math`lost:   ${tinted(RED, whole(lost))}`,
        math`leaked: ${tinted(AMBER, whole(leaked))}`,
      ],
      check: { isRight: lost === 0 && leaked <= 3, hint, solution: { offset: 0.1 } },
    };
  },
});

export const hiddenLines: Lesson = {
  name: 'hidden-lines',
  summary: 'Back-face culling, two passes and polygon offset',
  steps: [byLight, twoPasses, offset, culling, findOffset],
};
