// The main thread's side of three.js's loaders. They run in a worker, where keys do not wait and a hang can be ended.

import { InputError } from '../../base/errors.ts';
import { InTurn } from '../../base/threads/in-turn.ts';
import { Thread } from '../../base/threads/thread.ts';
import { BLACK, type Rgb } from '../../image/color.ts';
import type { TextureKind, TextureMap } from '../../image/texture.ts';
import { blendIfSoft } from '../obj/maps.ts';
import type { Channel, Channels } from '../pack-channels.ts';
import type { PictureSource } from '../pictures.ts';
import { type ParsedModel, printableLine, type ReadContext } from '../reader.ts';
import { TextureCollector } from '../textures.ts';
import type { PendingMap, PendingMaps } from './materials.ts';
import type { LoaderJob, LoaderResult } from './task.ts';

const BASE_SECONDS = 20;
const SECONDS_PER_MEGABYTE = 2;
/** The loaders tell nothing of their progress, so that is estimated from these. */
const [START_MS, MS_PER_MEGABYTE] = [100, 100];
/** These take time in step with the file, so a small one is read before a worker would have started. */
const LINEAR_LOADERS = ['fbx', 'dae', '3ds'];
const SMALL_MEGABYTES = 0.75;

/** Shared by all files, so that a robot's many meshes start it once. */
const [thread, turns] = [new Thread(), new InTurn()];

const runHere = async (job: LoaderJob): Promise<LoaderResult> => (await import('./task.ts')).runLoader(job);

/** Stops at once if `progress` throws, which is how a load is called off. */
async function run(job: LoaderJob, context: ReadContext): Promise<LoaderResult> {
  const megabytes = Object.values(job.files ?? {}).reduce((sum, { length }) => sum + length, job.bytes.length) / 1e6;
  const seconds = Math.round(BASE_SECONDS + SECONDS_PER_MEGABYTE * megabytes);
  const isQuick = LINEAR_LOADERS.includes(job.loader) && megabytes < SMALL_MEGABYTES;
  try {
    return await turns.run(
      (signal) => (isQuick ? runHere(job) : thread.call('three', job, { signal, fallback: runHere })),
      async (ms) => {
        if (ms > 1000 * seconds)
          throw new InputError(`too slow: it was not read in ${seconds} seconds, and may be damaged`);
        await context.progress(ms / (ms + START_MS + MS_PER_MEGABYTE * megabytes));
      },
    );
  } catch (error) {
    if (error instanceof InputError) throw new InputError(printableLine(error.message), { cause: error });
    if ((error as NodeJS.ErrnoException)?.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new InputError('too large: reading it needs more memory than there is');
  }
}

function addMaps({ material, standIn, ...maps }: PendingMaps, textures: TextureCollector, context: ReadContext): void {
  function mapOf(map: PendingMap | undefined, kind: TextureKind, plain?: Rgb): TextureMap | undefined {
    if (!map) return undefined;
    const { picture, reads, ...mapping } = map;
    const source: PictureSource = picture.bytes ?? ((read) => context.readSideFile(picture.name, 'image', read));
    return { texture: textures.add(picture.name, source, kind, plain), ...mapping };
  }
  function channelOf(map: PendingMap | undefined, index: number, read = map?.reads?.[0]): Channel {
    return { texture: mapOf(map, 'data')?.texture, index, ...read };
  }
  function packedMap(map: PendingMap | undefined, channels: Channels): TextureMap | undefined {
    const placed = mapOf(map, 'data');
    return placed && { ...placed, texture: textures.packed(channels) };
  }
  const { metal, roughness, normal, occlusion } = maps;
  // Until its maps are there, a surface is as rough as its factor says, not metal, and flat.
  const metalness = metal ? { ...channelOf(metal, 2), standIn: 0 } : material.metallic ? {} : undefined;
  const axes = normal?.reads?.map((read, k) => ({ ...channelOf(normal, k, read), standIn: k < 2 ? 0.5 : 1 }));
  const [alphaRead] = maps.alpha?.reads ?? [];
  const isPlainAlpha = !alphaRead || (alphaRead.index === 3 && alphaRead.scale === 1 && alphaRead.bias === 0);
  const isOwnAlpha = !maps.alpha || (isPlainAlpha && maps.alpha.picture.name === maps.body?.picture.name);
  const colors = mapOf(maps.body, isOwnAlpha && material.alphaMode !== 'opaque' ? 'color-alpha' : 'color', standIn);
  const opacity = isOwnAlpha ? undefined : mapOf(maps.alpha, 'data');
  Object.assign(material, {
    bodyMap: opacity
      ? { ...(colors ?? opacity), texture: textures.withOpacity(opacity.texture, colors?.texture, alphaRead) }
      : colors,
    emissionMap: mapOf(maps.emission, 'color', BLACK),
    metalRoughnessMap: packedMap(roughness ?? metal, [undefined, channelOf(roughness, 1), metalness]),
    normalMap: axes ? packedMap(normal, axes) : mapOf(normal, 'data'),
    occlusionMap: packedMap(occlusion, [channelOf(occlusion, 0)]),
  });
}

/** Reads a file with one of the loaders that `task.ts` lists. The model's format is the loader's name. */
export async function readWithThree(job: LoaderJob, context: ReadContext): Promise<ParsedModel> {
  const { scene, maps, pictureNames, units, notes } = await run(job, context);
  await context.progress(1);
  for (const name of new Set(pictureNames)) if (name) context.mention?.(name);
  const textures = new TextureCollector();
  for (const each of maps) addMaps(each, textures, context);
  const loadTextures: ParsedModel['loadTextures'] = async (backlog) => {
    await textures.load(notes, backlog);
    for (const { material, isCutOut } of maps) if (!isCutOut) blendIfSoft(material);
  };
  return { format: job.loader, scene, units, notes, loadTextures };
}
