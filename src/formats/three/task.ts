// The worker's side: runs one of three.js's loaders, and turns what it builds into plain data.

import { type AnimationClip, ImageLoader, type Object3D } from 'three';
import { InputError } from '../../base/errors.ts';
import { createScene, type Scene } from '../../scene/scene.ts';
import { unitOfMeters } from '../../scene/units.ts';
import type { Declaration } from '../declaration.ts';
import { Tally } from '../tally.ts';
import { readClips, type TreeAnimation } from './clips.ts';
import { MaterialTable, type PendingMaps, type PictureFile } from './materials.ts';
import { type Converted, convertTree } from './objects.ts';
import { blobs } from './sandbox.ts';

/** What a loader built, with any turn to y up or scale to meters undone. */
export interface LoadedTree extends Declaration {
  readonly root: Object3D;
  /** What stands for the root in a version 1 scene file, and whether its clips are left out there. */
  readonly sceneFileRoot?: Object3D;
  readonly isStillInSceneFile?: boolean;
  /** Those of the root, unless they are given. */
  readonly clips?: readonly AnimationClip[];
  /** Pictures that the file names, besides those that the loader asked for. */
  readonly pictureNames?: readonly string[];
}

export interface LoaderJob {
  readonly loader: keyof typeof LOADERS;
  readonly bytes: Uint8Array;
  /** Other files that the loader needs, by name. */
  readonly files?: Readonly<Record<string, Uint8Array>>;
}

export type TreeLoader = (job: LoaderJob, tally: Tally) => LoadedTree | Promise<LoadedTree>;

const LOADERS = {
  fbx: async (): Promise<TreeLoader> => (await import('./fbx/load-fbx.ts')).loadFbx,
  '3ds': async (): Promise<TreeLoader> => (await import('./3ds/load-3ds.ts')).load3ds,
  dae: async (): Promise<TreeLoader> => (await import('./collada/load-collada.ts')).loadCollada,
  usd: async (): Promise<TreeLoader> => (await import('./usd/load-usd.ts')).loadUsd,
};

export interface LoaderResult {
  /** Its materials have no maps yet. */
  readonly scene: Scene;
  readonly maps: readonly PendingMaps[];
  /** The names of all pictures that the file does not hold itself, drawn or not. */
  readonly pictureNames: readonly string[];
  readonly units?: string;
  readonly notes: string[];
}

/** A texture's `image` becomes a `PictureFile`, which we read and decode later. Returns the names asked for. */
function interceptImages(): string[] {
  const names: string[] = [];
  ImageLoader.prototype.load = (address, onLoad) => {
    const [, base64] = /^data:[^,]*;base64,(.*)/s.exec(address) ?? [];
    const bytes = base64 === undefined ? blobs.get(address) : Buffer.from(base64, 'base64');
    const picture: PictureFile = {
      name: base64 === undefined ? address : `embedded image of ${bytes?.length} bytes`,
      bytes,
    };
    if (!bytes) names.push(address);
    onLoad?.(picture as never);
    return picture as never;
  };
  return names;
}

/** The notes of such a tree would only repeat those of the model. */
function sceneFileTree(
  tree: LoadedTree,
  animation: TreeAnimation,
  converted: Converted,
): Partial<Pick<Scene, 'root' | 'clips'>> {
  if (tree.isStillInSceneFile)
    return {
      root: convertTree(tree.root, { ...animation, motionOf: () => undefined }, converted, new Tally()),
      clips: [],
    };
  return tree.sceneFileRoot ? { root: convertTree(tree.sceneFileRoot, animation, converted, new Tally()) } : {};
}

/** One job at a time, as the loaders and the sandbox keep state. */
export async function runLoader(job: LoaderJob): Promise<LoaderResult> {
  const load = await LOADERS[job.loader]();
  const tally = new Tally();
  const pictureNames = interceptImages();
  try {
    // The loaders take a whole ArrayBuffer, and not a view of one or of shared memory.
    const tree = await load({ ...job, bytes: new Uint8Array(job.bytes) }, tally);
    const materials = new MaterialTable(tally);
    const animation = readClips(tree.root, tree.clips ?? tree.root.animations, tally);
    const converted = { table: materials, meshes: new Map(), tinted: new Map() };
    const root = convertTree(tree.root, animation, converted, tally);
    const scene: Scene = {
      ...createScene(root, { clips: animation.clips, view: { up: tree.up ?? 'y' } }),
      inSceneFile: tree.inSceneFile && { ...tree.inSceneFile, ...sceneFileTree(tree, animation, converted) },
    };
    const units = unitOfMeters(tree.meters ?? NaN);
    return {
      scene,
      maps: materials.pending,
      pictureNames: pictureNames.concat(tree.pictureNames ?? []),
      units,
      notes: tally.notes(),
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`damaged or unsupported ${job.loader.toUpperCase()} file: ${causeOf(error)}`, {
      cause: error,
    });
  } finally {
    blobs.clear();
  }
}

/** The engine's own messages speak of the loader's variables, and not of the file. */
function causeOf(error: unknown): string {
  if (error instanceof TypeError) return 'something that it needs is missing';
  if (error instanceof RangeError)
    return /call stack/.test(error.message) ? 'it nests too deep, or contains itself' : 'a size or an offset is wrong';
  return String((error as Error)?.message ?? error).replace(/^THREE\.\w+: /, '');
}
