import { expect, test } from 'vitest';
import { draftScene } from '../../src/formats/scene-file/draft.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { read } from '../support/models.ts';

test('a scene file takes the root and the clips that a model keeps for it', async () => {
  const { scene: small } = await read('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
  const { scene: large } = await read('v 0 0 0\nv 5 0 0\nv 0 5 0\nf 1 2 3\n');
  const inSceneFile = { up: 'y', root: small.root, clips: [] };
  const model = { ...large, clips: [{ name: '', duration: 2 }], inSceneFile };
  const scene = draftScene({ version: 1, scene: [{ model: 'a.obj' }] }).finish([model]);
  expect([sceneBounds(scene).max, scene.clips]).toEqual([[1, 1, 0], []]);
});
