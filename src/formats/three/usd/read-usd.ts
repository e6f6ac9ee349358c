// The main thread's part: it gathers the layers that a USD file names, as the worker cannot ask for side files.

import { InputError } from '../../../base/errors.ts';
import { absenceNotes, readOrRefusal, type SideFileOutcome } from '../../absent-files.ts';
import { checkSceneLimits } from '../../limits.ts';
import type { ParsedModel, ReadContext } from '../../reader.ts';
import { asBuffer, latin1, withoutByteOrderMark } from '../../text/encoding.ts';
import { readWithThree } from '../read-with-three.ts';
import { assetPath, isCrate, isPackage, MISSING_LAYER } from './layer.ts';

const MAX_LAYERS = 100_000;
const LONGEST_NAME = 4096;

/** Whatever may be the name of a file, used or not. A package holds its own. */
async function namesIn(bytes: Uint8Array): Promise<Set<string>> {
  if (isPackage(bytes)) return new Set();
  if (isCrate(bytes)) return new Set((await import('./crate.ts')).crateTokens(bytes));
  const text = asBuffer(await withoutByteOrderMark(bytes));
  const names = new Set<string>();
  if (!/^\s*#usda/.test(latin1(text.subarray(0, 100)))) return names;
  for (let at = text.indexOf('@'), next = 0; next >= 0 && at >= 0; at = next) {
    next = text.indexOf('@', at + 1);
    if (next > at && next - at < LONGEST_NAME) names.add(text.toString('utf8', at + 1, next));
  }
  return names;
}

export async function readUsd(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const outcomes = new Map<string, SideFileOutcome>();
  const files: Record<string, Uint8Array> = Object.create(null);

  async function gather(layerName: string, layer: Uint8Array, includers: readonly Uint8Array[]): Promise<void> {
    for (const asset of await namesIn(layer)) {
      const name = assetPath(layerName, asset);
      if (/\.(a?png|gif|jpe?g|webp|tga|bmp)$/i.test(name)) context.mention?.(name);
      if (!/^.*\.usd[acz]?$/i.test(name) || outcomes.has(name)) continue;
      if (outcomes.size === MAX_LAYERS) throw new InputError('too large: names over 100,000 layers');
      const found = await readOrRefusal(name, 'layer', context);
      outcomes.set(name, found);
      if (!(found instanceof Uint8Array)) continue;
      files[name] = found;
      // A file that names itself in a folder may be found again under ever longer names.
      if (includers.every((other) => Buffer.compare(other, found))) await gather(name, found, [...includers, found]);
    }
  }

  await gather('', bytes, []);
  const model = await readWithThree({ loader: 'usd', bytes, files }, context);
  // Only the worker knows which layers the selected variants need.
  const lacking = model.notes.filter((note) => note.startsWith(MISSING_LAYER));
  const others = model.notes.filter((note) => !note.startsWith(MISSING_LAYER));
  const names = lacking.map((note) => note.slice(MISSING_LAYER.length));
  const absent = new Map(names.map((name) => [name, name in files ? undefined : outcomes.get(name)]));
  const absences = absenceNotes(absent, ': the model is incomplete');
  const refused = [...absent.values()].some(Boolean);
  // The usual error would keep only the layer's name, and not how to allow it.
  if (refused && checkSceneLimits(model.scene.root).primitives === 0) throw new InputError(absences.at(-1) as string);
  model.notes.splice(0, Infinity, ...absences, ...others);
  return model;
}
