// Open CASCADE, as occt-import-js compiles it. It has a file system of its own in memory, and cannot reach the disk.
import { createRequire } from 'node:module';
import { InputError } from '../../base/errors.ts';
import type { Rgb } from '../../image/color.ts';
import type { CadFormat } from './formats.ts';
import { holdOptimizer, releaseOptimizer } from './optimizer.ts';

/** A solid, a shell, or some loose faces. Faces share no vertices. Colors are linear. */
export interface KernelMesh {
  readonly name: string;
  readonly color?: Rgb;
  /** The triangles of each face, `last` included. */
  readonly brep_faces: readonly { first: number; last: number; color: Rgb | null }[];
  readonly attributes: { position: { array: number[] }; normal?: { array: number[] } };
  readonly index: { array: number[] };
}

export interface KernelNode {
  readonly name: string;
  readonly meshes: readonly number[];
  readonly children: readonly KernelNode[];
}

export interface KernelResult {
  readonly root?: KernelNode;
  readonly meshes?: readonly KernelMesh[];
}

interface Kernel {
  readonly HEAPU8: Uint8Array;
  ReadFile(format: CadFormat, bytes: Uint8Array, options: object): KernelResult;
}

/** A facet strays from its surface by this share of the part's mean side: under a pixel in 1,600. */
export const FACET_ERROR = 0.0005;

const MESHING = {
  linearUnit: 'millimeter',
  linearDeflectionType: 'bounding_box_ratio',
  linearDeflection: FACET_ERROR,
  // However small a circle is, it gets 4π / this = 36 sides.
  angularDeflection: 0.35,
};
/** The kernel's memory never shrinks, so one that has grown past this is not kept. */
const MOST_KEPT_BYTES = 2 ** 29;
const WORTH_OPTIMIZING_BYTES = 4e6;

let kernel: Promise<Kernel> | undefined;
let hasComplained = false;

function startKernel(): Promise<Kernel> {
  const print = (line: string): void => {
    hasComplained ||= /syntax|parsing/i.test(line);
  };
  return createRequire(import.meta.url)('occt-import-js')({ print, printErr: print });
}

/** Meshes a file, in millimeters if it has a unit. This blocks the thread. */
export async function runKernel(format: CadFormat, bytes: Uint8Array): Promise<KernelResult & { isDamaged: boolean }> {
  kernel ??= startKernel();
  const started = await kernel;
  hasComplained = false;
  if (bytes.length < WORTH_OPTIMIZING_BYTES) holdOptimizer();
  try {
    const result = started.ReadFile(format, bytes, MESHING);
    if (started.HEAPU8.length > MOST_KEPT_BYTES) kernel = undefined;
    return { ...result, isDamaged: hasComplained };
  } catch {
    // It has stopped halfway, and its memory cannot be trusted.
    kernel = undefined;
    throw new InputError(`the CAD kernel failed on this ${format.toUpperCase()} file: it is damaged or too large`);
  } finally {
    releaseOptimizer();
  }
}
