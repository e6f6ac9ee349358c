import type { Model } from '../formats/reader.ts';
import { sizeOf } from '../math/bounds.ts';
import type { Vec3 } from '../math/vector.ts';
import { printable } from '../present/label.ts';
import { sceneArea, sceneContents } from '../scene/measure.ts';
import { sceneBounds } from '../scene/world-points.ts';
import type { Source } from '../viewer/settings/command.ts';
import { grouped } from '../viewer/words.ts';
import { print } from './output.ts';
import { forEachModel, Progress } from './progress.ts';

function factsOf(file: string, { format, scene, notes }: Model) {
  const { hasNormals, hasTextureCoordinates, ...counts } = sceneContents(scene);
  const bounds = sceneBounds(scene);
  const clips = scene.clips.map(({ name, duration }) => ({ name, duration }));
  const measures = { bounds, size: sizeOf(bounds), area: sceneArea(scene) };
  return { file, format, ...counts, ...measures, hasNormals, hasTextureCoordinates, clips, notes };
}

type Facts = ReturnType<typeof factsOf>;

const DIGITS = 6;

const figure = (value: number): string => String(Number(value.toPrecision(DIGITS)));

/** To the same decimal place as the model's `extent`, however far from the origin the model lies. */
function coordinates(point: Vec3, extent: number): string[] {
  const decimals = DIGITS - 1 - Math.floor(Math.log10(extent));
  return point.map((value) =>
    decimals >= 0 && decimals <= 100 ? String(Number(value.toFixed(decimals))) : figure(value),
  );
}

function asText(facts: Facts): string {
  const { bounds, size } = facts;
  const extent = Math.max(...size);
  const [min, max] = [bounds.min, bounds.max].map((corner) => coordinates(corner, extent).join(', '));
  const primitives = (['triangles', 'lines', 'points'] as const).filter((kind) => facts[kind] > 0);
  const rows = [
    ['format', facts.format],
    ['vertices', grouped(facts.vertices)],
    ...primitives.map((kind) => [kind, grouped(facts[kind])]),
    ['size', coordinates(size, extent).join(' x ')],
    ['bounds', `(${min}) to (${max})`],
    ['area', figure(facts.area)],
    ['normals', facts.hasNormals ? 'yes' : 'no'],
    ['texture coordinates', facts.hasTextureCoordinates ? 'yes' : 'no'],
    ...facts.clips.map(({ name, duration }, i) => [`clip ${i + 1}`, `${name} (${figure(duration)} s)`.trim()]),
    ...facts.notes.map((note) => ['note', note]),
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = [facts.file, ...rows.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`)];
  return `${lines.map(printable).join('\n')}\n`;
}

/** JSON escapes the first 32 control characters by itself, but a terminal obeys more. */
const asJson = (facts: Facts): string =>
  JSON.stringify(facts).replace(/[^ -~]/g, (unit) =>
    printable(unit) ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export async function info(sources: readonly Source[], isJson: boolean): Promise<void> {
  const progress = new Progress(true);
  let gap = '';
  await forEachModel(sources, progress, async (model, { path }) => {
    const facts = factsOf(path, model);
    progress.clear();
    await print(isJson ? `${asJson(facts)}\n` : gap + asText(facts));
    gap = '\n';
  });
}
