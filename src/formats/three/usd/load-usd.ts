// A USD stage as a tree of three.js objects. three.js's own composer knows neither visibility, purpose, classes and
// point instancers, nor the references in a binary file, and would show such stages wrong without a word.

import { Object3D, Quaternion, Vector3 } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import { checkDepth } from '../../limits.ts';
import type { Tally } from '../../tally.ts';
import type { LoadedTree, LoaderJob } from '../task.ts';
import { Assets } from './assets.ts';
import { Composer, timeCodesPerSecond } from './compose.ts';
import { PACKED_IDS } from './crate.ts';
import { resetsTransform, StageClip, setMotion } from './motion.ts';
import { Prim } from './prim.ts';
import { Skeletons } from './skeletons.ts';
import { Surfaces } from './surfaces.ts';

/** UsdGeom's, for a stage that does not say. */
const DEFAULT_METERS = 0.01;
const NOT_DRAWN = ['Material', 'Shader', 'NodeGraph', 'GeomSubset', 'SkelAnimation', 'BlendShape'];

/** Guides are never drawn, and a proxy only where nothing of full detail stands beside it. */
function drawnAmong(prims: readonly Prim[], tally: Tally): Prim[] {
  const hasRender = (prim: Prim): boolean => prim.value('purpose') === 'render' || prim.children.some(hasRender);
  const isReplaced = prims.some((prim) => prim.value('purpose') === 'proxy') && prims.some(hasRender);
  return prims.filter((prim) => {
    const purpose = prim.value('purpose');
    if (NOT_DRAWN.includes(prim.type) || purpose === 'guide' || (purpose === 'proxy' && isReplaced)) return false;
    if (new Set(prim.samples('visibility')?.values).size > 1) tally.add('left out the changing visibility of {prim}');
    return prim.value('visibility') !== 'invisible';
  });
}

/** One object for each instance of a PointInstancer. They share the prototypes. */
function scatter(prim: Prim, prototypes: readonly (Object3D | undefined)[], tally: Tally): Object3D[] {
  const [positions, scales, ids, invisible] = ['positions', 'scales', 'ids', 'invisibleIds'].map((name) =>
    prim.numbers(name),
  );
  const turns = prim.numbers(prim.value('orientationsf') ? 'orientationsf' : 'orientations');
  const inactive = prim.field('inactiveIds');
  if (inactive !== undefined || invisible === PACKED_IDS || (ids === PACKED_IDS && invisible.length > 0)) {
    tally.add('drew the hidden instances of {point instancer}');
  }
  if ((prim.samples('positions')?.times.length ?? 0) > 1) tally.add('left out the motion of {point instancer}');
  const hidden = new Set(ids === PACKED_IDS ? [] : Array.from(invisible));
  return Array.from(prim.numbers('protoIndices')).flatMap((index, i) => {
    const prototype = prototypes[index];
    if (!prototype || hidden.has(ids[i] ?? i)) return [];
    const instance = Object.assign(new Object3D(), { children: [prototype], matrixAutoUpdate: false });
    instance.matrix.compose(
      new Vector3().fromArray(positions, 3 * i),
      turns.length > 0 ? new Quaternion().fromArray(turns, 4 * i).normalize() : new Quaternion(),
      scales.length > 0 ? new Vector3().fromArray(scales, 3 * i) : new Vector3(1, 1, 1),
    );
    return instance;
  });
}

function treeOf(stage: Prim, surfaces: Surfaces, clip: StageClip, tally: Tally): Object3D {
  const skeletons = new Skeletons(clip);
  const root = new Object3D();
  const shared = new Map<string, Object3D[]>();
  const objects = new Map<Prim, Object3D>();
  // A skin, or a prim that resets its transform, is not placed by its parent, and so cannot be shared.
  let unsharedCount = 0;

  function childrenOf(prim: Prim, depth: number): Object3D[] {
    if (prim.type === 'PointInstancer') {
      const prototypes = prim.targets('prototypes').map((path) => {
        const target = prim.at(path);
        const [drawn] = drawnAmong(target ? [target] : [], tally);
        return drawn && objectOf(drawn, depth + 1);
      });
      return scatter(prim, prototypes, tally);
    }
    return drawnAmong(prim.children, tally).flatMap((child) => {
      const object = objectOf(child, depth + 1);
      if (!resetsTransform(child)) return object;
      root.children.push(object);
      unsharedCount++;
      return [];
    });
  }

  function sharedChildrenOf(prim: Prim, depth: number): Object3D[] {
    const { prototype } = prim;
    if (!prototype || prim.type === 'PointInstancer') return childrenOf(prim, depth);
    const sources = prototype.flatMap(({ spec, stageTime }) => [spec, stageTime(0), stageTime(1)]);
    const key = surfaces.keyOf([...sources, ...surfaces.inheritedBy(prim)]);
    const obstacles = (): number => unsharedCount + (prim.isInstance ? 0 : prim.composer.escapeCount);
    const before = obstacles();
    const children = getOrCreate(shared, key, () => childrenOf(prim, depth));
    if (obstacles() > before) shared.delete(key);
    return children;
  }

  function objectOf(prim: Prim, depth: number): Object3D {
    const known = objects.get(prim);
    if (known) return known;
    checkDepth(depth);
    if (prim.field('clips')) tally.add('left out the value clips of {prim}');
    const mesh = surfaces.meshOf(prim);
    if (mesh && skeletons.bind(mesh, prim)) unsharedCount++;
    const object = setMotion(mesh ?? new Object3D(), clip.stepsOf(prim));
    objects.set(prim, object);
    return Object.assign(object, { name: prim.name, children: sharedChildrenOf(prim, depth) });
  }

  const top = childrenOf(stage, 0);
  root.children = [...top, ...root.children];
  return root;
}

export async function loadUsd({ bytes, files = {} }: LoaderJob, tally: Tally): Promise<LoadedTree> {
  const assets = new Assets();
  for (const [name, file] of [['', bytes] as const, ...Object.entries(files)]) await assets.add(name, file);
  const stage = new Prim(new Composer(assets, tally));
  const clip = new StageClip(tally);
  const root = treeOf(stage, new Surfaces(assets, tally), clip, tally);
  // Only the first layer speaks for the stage.
  const layer = stage.site.stack;
  const {
    metersPerUnit = DEFAULT_METERS,
    upAxis,
    startTimeCode = 0,
    endTimeCode,
    relocates,
    layerRelocates,
  } = layer.root.fields;
  if (relocates !== undefined || layerRelocates !== undefined) tally.add('ignored the relocated prims of {layer}');
  const clips = clip.clips((Number(endTimeCode) - Number(startTimeCode)) / timeCodesPerSecond(layer));
  return { root, clips, meters: Number(metersPerUnit), up: upAxis === 'Z' ? 'z' : 'y' };
}
