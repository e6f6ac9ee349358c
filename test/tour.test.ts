// The contributor docs name files, quote code and work an example. These tests keep all three true.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadModel, render, toText } from '../src/index.ts';
import { createCamera } from '../src/render/camera/camera.ts';
import { ProjectedVertices } from '../src/render/raster/vertices.ts';
import { resolveView } from '../src/scene/view.ts';
import { referenceRenderer } from './support/reference-renderer.ts';

const read = (path) => readFileSync(path, 'utf8');
const tour = read('docs/architecture.md');
const pages = [tour, read('docs/internals.md'), read('CONTRIBUTING.md')].join('\n');
const fromRoot = (path) => (/^(src|test|bin|scripts)\//.test(path) ? path : `src/${path}`);

test('every path that the docs name exists', () => {
  const paths = [...pages.matchAll(/`([a-z]+\/(?:[\w-]+\/)*(?:[\w.-]+\.[jt]s)?)`/g)].map(([, path]) => path);
  expect(paths.length).toBeGreaterThan(50);
  expect(paths.filter((path) => !existsSync(fromRoot(path)))).toEqual([]);
});

test('every name is in the file where the docs place it', () => {
  const places = [...pages.matchAll(/`(\w+)`\s+in\s+`([\w/-]+\.ts)`/g)];
  expect(places.length).toBeGreaterThan(10);
  const lost = places.filter(([, name, path]) => !new RegExp(`\\b${name}\\b`).test(read(fromRoot(path))));
  expect(lost.map(([phrase]) => phrase)).toEqual([]);
});

test('every line that the tour quotes is in its file', () => {
  const quotes = tour.split('```ts\n').slice(1);
  expect(quotes.length).toBeGreaterThan(10);
  for (const quote of quotes) {
    const [heading, ...lines] = quote.slice(0, quote.indexOf('\n```')).split('\n');
    const code = read(fromRoot(heading.replace('// ', '')));
    expect(lines.filter((line) => line !== '// …' && !code.includes(line))).toEqual([]);
  }
});

test("the tour's triangle gives the tour's numbers", async () => {
  const scene = await loadModel(Buffer.from(tour.split('```obj\n')[1].split('```')[0]));
  const settings = { plain: true, view: 'front', illumination: 'lambert' } as const;
  const view = resolveView(scene, {
    ...settings,
    lights: [{ kind: 'directional', vector: [0, 3, 4], color: [1, 1, 1] }],
  });
  const { toView, lens } = createCamera(scene, view, { width: 12, height: 8, pixelAspect: 1 });
  const vertices = new ProjectedVertices();
  vertices.project(scene.root.mesh?.positions as Float32Array, 3, toView, lens);
  for (const at of [0, 2, 4])
    expect(tour).toContain(`(${vertices.points.slice(at, at + 2).join(', ')})`.replace('-', '−'));

  const reference = referenceRenderer(scene, view, lens);
  const weights = reference.hitsAt(5.5, 4.5)[0].weights.map((weight) => weight.toFixed(3));
  expect(tour).toContain(`0.8 × (${weights.join(', ')})`);
  expect(tour).toContain(`Both give (${reference.pixelAt(5, 4).slice(0, 3).join(', ')})`);

  const picture = render(scene, { ...settings, light: [[0, 3, 4]], display: 'half', size: [12, 4] });
  const cover = Array.from({ length: 12 * 8 }, (_, pixel) => (picture.data[pixel * 4 + 3] ? '1' : '.'));
  expect(tour.replace(/[\s[\]]/g, '')).toContain(cover.join(''));
  expect(tour).toContain(`and so makes ${cover.filter((mark) => mark === '1').length} fragments.`);
  const [cell = 'no code'] = /^ESC.*$/m.exec(tour) ?? [];
  expect((await toText(picture)).split('\n')[2]).toContain(cell.replaceAll('ESC', '\x1b'));
});
