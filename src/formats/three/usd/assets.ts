// The files of one USD model by name. A package counts as a folder.

import { posix } from 'node:path';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { checkUnpackedSize } from '../../limits.ts';
import { asBuffer, withoutByteOrderMark } from '../../text/encoding.ts';
import { Zip } from '../../zip.ts';
import type { PictureFile } from '../materials.ts';
import { parseCrateLayer } from './crate.ts';
import { isCrate, isPackage, type PrimSpec } from './layer.ts';
import { parseTextLayer } from './text.ts';

const DEEPEST_PACKAGE = 8;
const LAYER_NAME = /\.usd[acz]?$/i;

export interface Layer {
  readonly name: string;
  readonly root: PrimSpec;
}

function parseLayer(bytes: Uint8Array): PrimSpec {
  if (isCrate(bytes)) return parseCrateLayer(bytes);
  const text = asBuffer(bytes).toString();
  if (!/^\s*#usda\b/.test(text)) throw new InputError('not a USD file: it starts with neither #usda nor PXR-USDC');
  return parseTextLayer(text);
}

export class Assets {
  private readonly files = new Map<string, Required<PictureFile>>();
  /** What is in packages, by the last part of its name in lower case. */
  private readonly packed = new Map<string, Required<PictureFile>>();
  private readonly layers = new Map<string, Layer>();
  private unpackedBytes = 0;
  private givenBytes = 0;

  /** The model itself has the empty name. */
  async add(name: string, bytes: Uint8Array, depth = 0): Promise<void> {
    if (depth === 0) this.givenBytes += bytes.length;
    const isLayer = name === '' || LAYER_NAME.test(name);
    if (!isLayer || !isPackage(bytes)) {
      this.files.set(name, { name, bytes: isLayer ? await withoutByteOrderMark(bytes) : bytes });
      return;
    }
    if (depth > DEEPEST_PACKAGE) throw new InputError(`too large: packages nested over ${DEEPEST_PACKAGE} deep`);
    const zip = new Zip(bytes);
    let first: Required<PictureFile> | undefined;
    for (const entry of zip.entries.values()) {
      if (/^__MACOSX|\/$/.test(entry.name)) continue;
      this.unpackedBytes += entry.size;
      checkUnpackedSize(this.unpackedBytes, this.givenBytes);
      const inner = posix.join(name, entry.name.replaceAll('\\', '/'));
      await this.add(inner, (await zip.read(entry.name)) as Buffer, depth + 1);
      const file = this.files.get(inner) as Required<PictureFile>;
      this.packed.set(posix.basename(inner).toLowerCase(), file);
      if (LAYER_NAME.test(inner)) first ??= file;
    }
    if (!first) throw new InputError('an archive with no USD layer in it');
    this.files.set(name, first);
  }

  /** Undefined if it is missing. */
  layer(wanted: string): Layer | undefined {
    const file = this.files.get(wanted);
    if (!file) return undefined;
    return getOrCreate(this.layers, file.name, () => {
      try {
        return { name: file.name, root: parseLayer(file.bytes) };
      } catch (error) {
        throw file.name && error instanceof InputError ? new InputError(`${file.name}: ${error.message}`) : error;
      }
    });
  }

  /** One that is in no package is a side file. */
  picture(name: string): PictureFile {
    return this.files.get(name) ?? this.packed.get(posix.basename(name).toLowerCase()) ?? { name };
  }
}
