import { afterEach, describe, expect, test, vi } from 'vitest';
import { cachedSteps, finish, ResumableWork } from '../../src/base/steps.ts';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { transformPoint } from '../../src/math/matrix.ts';
import { inspectingDrawer } from '../../src/picture/inspect/inspector.ts';
import { Stage } from '../../src/picture/inspect/stage.ts';
import { forEachInstance } from '../../src/scene/instances.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import { boxes, cube, open, press, sceneOf } from './support.ts';

const GRID = { width: 80, height: 46, pixelAspect: 1, cells: { columns: 80, rows: 23, unicode: true } };

afterEach(() => vi.restoreAllMocks());

test('work that is dropped goes on from where it was', () => {
  const done = [];
  const sumOf = cachedSteps(function* (numbers) {
    for (const number of numbers) yield done.push(number);
    return numbers.reduce((sum, number) => sum + number);
  });
  const numbers = [1, 2, 3];
  sumOf(numbers).next();
  expect([finish(sumOf(numbers)), finish(sumOf(numbers))]).toEqual([6, 6]);
  expect(done).toEqual(numbers);
});

test('work that has failed throws the same error to all who ask for its result', () => {
  const error = new Error('broken');
  function* failing() {
    yield;
    throw error;
  }
  const work = new ResumableWork(failing());
  const waiting = work.result();
  waiting.next();
  for (const steps of [work.result(), work.result(), waiting]) expect(() => finish(steps)).toThrow(error);
});

test.each(['S', 'D', 'i'])('after %s, moving frames go on without slow work, and then show its result', (key) => {
  const create = () => sceneOf(boxes(cube(1, { without: [1] }), cube(0.5)));
  const scene = create();
  const shot = optionsOf(press(open(create()), key));
  const frameOf = (draw, model) => {
    const { image, labels } = finish(draw([{ name: 'a', scene: model }], shot, GRID, { isMoving: true }));
    return { pixels: image.data.slice(), words: JSON.stringify(labels) };
  };
  // Each step seems to take a second.
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));

  const draw = inspectingDrawer({ details: new LevelsOfDetail() });
  let frame = frameOf(draw, scene);
  expect(frame.words).toContain('working');
  for (let count = 0; count < 100 && frame.words.includes('working'); count++) frame = frameOf(draw, scene);
  expect(frame).toEqual(frameOf(inspectingDrawer({}), create()));
});

describe('a section that takes several frames', () => {
  /** Gives each frame one step of the work. */
  // biome-ignore lint/correctness/useYield: a single step needs no pause
  function* oneStep(steps) {
    const { done, value } = steps.next();
    return done ? { result: value } : undefined;
  }
  const [small, large] = [1, 2].map((half) => sceneOf(boxes(cube(half))));
  const cutAt = (stage, scene, position, patience?) => {
    const section = { axis: 'x', side: '+', position, isPercent: false };
    return finish(stage.set(scene, { ...optionsOf(open(scene)), section }, undefined, patience));
  };
  /** The largest x, y and z of the triangles that the cut has left. */
  function farCorner({ drawn }) {
    const corners = [];
    forEachInstance(drawn, DEFAULT_POSE, ({ positions, triangles }, matrix) => {
      for (const vertex of triangles) corners.push(transformPoint(matrix, positions.subarray(3 * vertex)));
    });
    return [0, 1, 2].map((k) => Math.max(...corners.map((corner) => corner[k])));
  }

  test('is finished though the plane moves on in every frame', () => {
    const stage = new Stage();
    let staged = cutAt(stage, small, 0.5, oneStep);
    expect(staged.cut).toBeUndefined();
    for (let frame = 1; frame < 100 && !staged.cut; frame++) staged = cutAt(stage, small, -frame / 128, oneStep);
    expect(staged.cut?.plane.position).toBe(0.5);
    expect(farCorner(staged)).toEqual([0.5, 1, 1]);
  });

  test('gives way to the newest in a still', () => {
    const stage = new Stage();
    cutAt(stage, small, 0.5, oneStep);
    expect(farCorner(cutAt(stage, small, -0.5))).toEqual([-0.5, 1, 1]);
  });

  test('has the last cut stand in for it, but never that of another model', () => {
    const stage = new Stage();
    cutAt(stage, small, 0.5);
    expect(farCorner(cutAt(stage, small, 0.25, oneStep))).toEqual([0.5, 1, 1]);

    let staged = cutAt(stage, large, -0.5, oneStep);
    expect(staged.cut).toBeUndefined();
    expect(staged.drawn).toBe(large);
    for (let frame = 1; frame < 100 && !staged.cut; frame++) staged = cutAt(stage, large, -0.5, oneStep);
    expect(farCorner(staged)).toEqual([-0.5, 2, 2]);
  });
});
