import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { buildLevels } from '../../src/detail/builder.ts';
import { simplify } from '../../src/detail/simplify/simplify.ts';
import { grid, polygons } from '../render/support.ts';

const exits = vi.hoisted(() => []);
vi.mock('node:worker_threads', async (original) => {
  const threads = await original<typeof import('node:worker_threads')>();
  // Only the built worker can run.
  class Worker extends threads.Worker {
    constructor(url, options) {
      super(new URL(url.href.replace('/src/detail/', '/dist/')), options);
      exits.push(once(this, 'exit'));
    }
  }
  return { ...threads, Worker };
});

const piecesOf = (news, job) => news.flatMap(({ index, delivery }) => (index === job && delivery?.pieces) || []);

test("a mesh's diagonals and pose signatures reach the thread that builds its levels", async () => {
  const sheet = polygons(grid(12, 12, (x, y) => [x, y, 0]));
  // Flat at rest, and folded along its middle in a pose.
  const folds = new Float32Array(2 * sheet.positions.length).map((_, at) =>
    Math.abs(sheet.positions[3 * Math.floor(at / 6)] - 6),
  );
  const jobs = [
    { mesh: sheet, isWhole: true },
    { mesh: { ...sheet, poseSignatures: { values: folds } }, isWhole: false },
  ];
  const [here, there] = [[], []];
  await buildLevels(jobs, (news) => there.push(news), new AbortController().signal);
  expect(await Promise.all(exits)).toEqual([[0]]);

  // Each half of a square has one edge that is the diagonal.
  const diagonals = piecesOf(there, 0).flatMap(({ mesh }) => [...(mesh.diagonals ?? [])]);
  expect(diagonals.filter((bits) => [1, 2, 4].includes(bits))).toHaveLength(2 * 12 * 12);

  const [{ mesh, sources = [] }] = piecesOf(there, 1);
  const named = [...sources].flatMap((vertex) => [...sheet.positions.subarray(3 * vertex, 3 * vertex + 3)]);
  expect(named).toEqual([...mesh.positions]);
  expect(named.filter((_, at) => at % 3 === 0)).toContain(6);

  for await (const news of simplify(jobs)) here.push(news);
  for (const job of jobs.keys()) expect(piecesOf(there, job)).toEqual(piecesOf(here, job));
});
