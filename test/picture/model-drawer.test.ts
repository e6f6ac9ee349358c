import { expect, test, vi } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { modelDrawer } from '../../src/picture/model-drawer.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { DEFAULT_OPTIONS } from '../../src/settings/options.ts';
import { box, node, sceneOf } from '../render/support.ts';

test('a still is drawn again only when the view, the grid or the file has changed', () => {
  const renderer = new Renderer();
  const renders = vi.spyOn(renderer, 'renderInSteps');
  const drawPicture = modelDrawer(renderer);
  const subject = { name: 'box', scene: sceneOf(node(box())), notes: [] };
  const draw = ({ zoom = 1, width = 20, notes = subject.notes } = {}) => {
    const grid = { width, height: 20, pixelAspect: 1 };
    return finish(drawPicture([{ ...subject, notes }], { ...DEFAULT_OPTIONS, zoom }, grid, { isMoving: false })).image;
  };
  const first = draw().data.slice();
  draw().data.fill(0);
  expect(draw().data).toEqual(first);
  expect(renders).toHaveBeenCalledTimes(1);
  for (const change of [{ zoom: 2 }, {}, { width: 30 }, {}, { notes: [] }]) draw(change);
  expect(renders).toHaveBeenCalledTimes(6);
});
