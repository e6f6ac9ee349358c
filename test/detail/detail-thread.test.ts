import { expect, test, vi } from 'vitest';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { MeshLevels } from '../../src/detail/levels.ts';
import { simplify } from '../../src/detail/simplify/simplify.ts';
import { grid, polygons } from '../render/support.ts';

vi.mock('node:worker_threads', async () => (await import('../support/built-worker.ts')).threads);

const piecesOf = (news, job) => news.flatMap(({ index, delivery }) => (index === job && delivery?.pieces) || []);

test("a mesh's diagonals and pose signatures reach the thread that builds its levels", async () => {
  const sheet = polygons(grid(12, 12, (x, y) => [x, y, 0]));
  // Flat at rest, and folded along its middle in a pose.
  const folds = new Float32Array(2 * sheet.positions.length).map((_, at) =>
    Math.abs(sheet.positions[3 * Math.floor(at / 6)] - 6),
  );
  const jobs = [
    { mesh: { ...sheet, diagonals: undefined }, isWhole: false },
    { mesh: sheet, isWhole: true },
    { mesh: { ...sheet, poseSignatures: { values: folds } }, isWhole: false },
  ];
  const [here, there] = [[], []];
  const started = vi.fn();
  process.once('worker', started);
  vi.spyOn(MeshLevels.prototype, 'receive').mockImplementation((news) => void there.push(news));
  const details = new LevelsOfDetail();
  // A small mesh gets levels when it is asked about a second time.
  details.askForWhole(details.levelsOf(sheet) ?? details.levelsOf(sheet));
  for (const _ of [1, 2]) details.levelsOf(jobs[2].mesh);
  await details.build();
  expect(started).toHaveBeenCalledOnce();

  // Each half of a square has one edge that is the diagonal.
  const diagonals = piecesOf(there, 1).flatMap(({ mesh }) => [...(mesh.diagonals ?? [])]);
  expect(diagonals.filter((bits) => [1, 2, 4].includes(bits))).toHaveLength(2 * 12 * 12);

  const [{ mesh, sources = [] }] = piecesOf(there, 2);
  const named = [...sources].flatMap((vertex) => [...sheet.positions.subarray(3 * vertex, 3 * vertex + 3)]);
  expect(named).toEqual([...mesh.positions]);
  expect(named.filter((_, at) => at % 3 === 0)).toContain(6);

  for await (const news of simplify(jobs)) here.push(news);
  for (const job of jobs.keys()) expect(piecesOf(there, job)).toEqual(piecesOf(here, job));
});
