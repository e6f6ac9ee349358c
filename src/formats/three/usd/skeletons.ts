// UsdSkel: skeletons, their animation, skins and blend shapes.

import { type Bone, type Mesh, NumberKeyframeTrack, Object3D, Skeleton } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import type { LoadedShape } from '../shapes.ts';
import { matrix4At, resetsTransform, type StageClip, setMotion } from './motion.ts';
import type { Prim } from './prim.ts';

const [INDICES, WEIGHTS] = ['primvars:skel:jointIndices', 'primvars:skel:jointWeights'];
const CHANNELS = [
  ['scales', 'scale', 3],
  ['rotations', 'quaternion', 4],
  ['translations', 'translate', 3],
] as const;

/** The prim, or the nearest ancestor, that has a property. */
const ownerOf = (prim: Prim, name: string): Prim => prim.closest((each) => each.value(name) !== undefined) ?? prim;

const skeletonOf = (prim: Prim): Prim | undefined =>
  prim.closest(({ type }) => type === 'SkelRoot') && prim.inheritedTarget('skel:skeleton');

function skinOf(prim: Prim, skeleton: Prim, pointCount: number): LoadedShape['skin'] {
  const owner = ownerOf(prim, INDICES);
  const [indices, weights] = [owner.numbers(INDICES), owner.numbers(WEIGHTS)];
  // A rigid mesh gives its influences once, for all points.
  const length = owner.metadata(INDICES, 'interpolation') === 'vertex' ? indices.length : indices.length * pointCount;
  if (length === 0 || length % pointCount > 0 || length > 256 * pointCount || weights.length !== indices.length)
    return undefined;
  const joints = skeleton.words('joints');
  const numbers = ownerOf(prim, 'skel:joints')
    .words('skel:joints')
    .map((joint) => joints.indexOf(joint));
  const jointAt = (i: number): number => numbers[indices[i % indices.length]] ?? indices[i % indices.length];
  return {
    influences: new Uint32Array(length).map((_, i) => jointAt(i)),
    weights: new Float32Array(length).map((_, i) => weights[i % weights.length]),
  };
}

function targetOf(blendShape: Prim | undefined, pointCount: number): Float32Array {
  const target = new Float32Array(3 * pointCount);
  const [offsets, points] = [blendShape?.numbers('offsets') ?? [], blendShape?.numbers('pointIndices') ?? []];
  for (let i = 0; i < offsets.length; i++) {
    const row = Math.floor(i / 3);
    target[3 * (points[row] ?? row) + (i % 3)] = Number.isFinite(offsets[i]) ? offsets[i] : 0;
  }
  return target;
}

export function withDeformation(prim: Prim, shape: LoadedShape): LoadedShape {
  const skeleton = skeletonOf(prim);
  if (!skeleton) return shape;
  const pointCount = shape.positions.length / 3;
  const targets = prim.targets('skel:blendShapeTargets').map((path) => targetOf(prim.at(path), pointCount));
  return { ...shape, skin: skinOf(prim, skeleton, pointCount), targets: targets.length > 0 ? targets : undefined };
}

export class Skeletons {
  private readonly built = new Map<Prim, Skeleton>();
  private readonly clip: StageClip;

  constructor(clip: StageClip) {
    this.clip = clip;
  }

  /** Outside the tree that is drawn, as a skeleton moves its meshes even while it is hidden. */
  private placeOf(prim: Prim): Object3D {
    const place = setMotion(new Object3D(), this.clip.stepsOf(prim));
    if (prim.parent && !resetsTransform(prim)) this.placeOf(prim.parent).add(place);
    return place;
  }

  private build(prim: Prim): Skeleton {
    const animation = prim.inheritedTarget('skel:animationSource');
    const animated = animation?.words('joints') ?? [];
    const joints = prim.words('joints');
    const bones = new Map([['', this.placeOf(prim)]]);
    for (const [i, joint] of joints.entries()) {
      const bone = Object.assign(new Object3D(), {
        matrix: matrix4At(prim.numbers('restTransforms'), i),
        matrixAutoUpdate: false,
      });
      const row = animated.indexOf(joint);
      if (animation && row >= 0 && animation.numbers('translations').length > 3 * row) {
        const channels = CHANNELS.filter(([name, , width]) => animation.numbers(name).length > width * row);
        const steps = channels.map(([name, kind, width]) =>
          this.clip.step(animation, name, kind, (all) => Array.from({ length: width }, (_, k) => all[width * row + k])),
        );
        setMotion(bone, steps);
      }
      let parent = joint;
      do parent = parent.slice(0, Math.max(0, parent.lastIndexOf('/')));
      while (!bones.has(parent));
      bones.get(parent)?.add(bone);
      bones.set(joint, bone);
    }
    const inverses = joints.map((_, i) => matrix4At(prim.numbers('bindTransforms'), i).invert());
    return new Skeleton(
      joints.map((joint) => bones.get(joint) as Bone),
      inverses,
    );
  }

  /** Returns whether the mesh has a skeleton. */
  bind(mesh: Mesh, prim: Prim): boolean {
    const skeleton = skeletonOf(prim);
    if (!skeleton) return false;
    const name = 'primvars:skel:geomBindTransform';
    Object.assign(mesh, {
      skeleton: getOrCreate(this.built, skeleton, () => this.build(skeleton)),
      bindMatrix: matrix4At(ownerOf(prim, name).numbers(name)),
    });
    const animation = skeleton.inheritedTarget('skel:animationSource');
    const rows = prim.words('skel:blendShapes').map((shape) => animation?.words('blendShapes').indexOf(shape) ?? -1);
    if (!animation || rows.length === 0) return true;
    const { value, tracks } = this.clip.animated(animation, 'blendShapeWeights', (all) =>
      rows.map((row) => all[row] ?? 0),
    );
    mesh.morphTargetInfluences = [...value];
    const track = tracks?.[0];
    if (track)
      this.clip.morphTracks.push(
        new NumberKeyframeTrack(`${mesh.uuid}.morphTargetInfluences`, track.times, track.values),
      );
    return true;
  }
}
