import { cached } from '../../base/cached.ts';
import type { LevelsOfDetail } from '../../detail/details.ts';
import { type Level, type MeshLevels, slicesOf } from '../../detail/levels.ts';
import { largestJointScale } from '../../detail/pose-signatures.ts';
import { type Rig, rigsOf } from '../../detail/poses.ts';
import { type BoundingSphere, PIECE_SIZE, primitiveCount, sphereOf } from '../../detail/simplify/pieces.ts';
import { sequence } from '../../geometry/arrays.ts';
import { listAttributes, pointAttributes, vertexDataOf } from '../../geometry/attributes.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { largestScale } from '../../math/matrix.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Frame } from '../frame.ts';
import { InstanceList } from '../instance-list.ts';
import { wholeScaleOf } from '../shading/color-scale.ts';
import { centersOf } from '../splats/centers.ts';
import type { Style } from '../styles.ts';
import { affordableShare, allowedError, shadowError } from './error-budget.ts';
import { Frustum } from './frustum.ts';
import { splatBudget, splatSample, splatsInView } from './splat-cut.ts';

/** More would not keep moving. */
const MOST_POINTS = 500_000;
/** This many cost little, and on a small screen each one shows. */
const FREE_POINTS = 50_000;
/** A scene that draws fewer triangles or points would not repay the thread that builds them. */
const SMALL_SCENE = 4000;
/** Smaller meshes have no levels. */
const FEWEST_TRIANGLES = 48;
const FEWEST_POINTS = 4096;
/** The simplifier keeps the numbers of a skinned or morphed mesh's vertices in float32. */
const MOST_DEFORMED_VERTICES = 2 ** 24;
/** Of the allowed error. Those vertices are picked and not fitted, so they stand less well for what is left out. */
const POSED_SHARE = 0.7;
/** From this many triangles without levels, a moving frame does not wait for normals and shadows. */
const HURRIED_SIZE = 200_000;
const SMALLEST_CROWD = 200;

/** Measuring more vertices would hold up the keys. */
const MOST_MEASURED = 2_000_000;
const EVERYWHERE: BoundingSphere = [0, 0, 0, Infinity];

const NO_PIECES: Level['pieces'] = [];
const NO_RANGE = { start: 0, end: 0 };

const withoutTriangles = cached((mesh: Mesh) =>
  createMesh({ ...mesh, triangles: undefined, parts: mesh.parts.map((part) => ({ ...part, triangles: NO_RANGE })) }),
);

/** The vertices of a mesh in one material, as a cloud. */
const verticesOf = cached((mesh: Mesh) => {
  const { positions, parts } = mesh;
  const points = sequence(positions.length / 3);
  return createMesh({ positions, points, ...vertexDataOf(pointAttributes(mesh)) }, parts[0].material);
});

const hasOtherPrimitives = ({ triangles, lines, points }: Mesh): boolean =>
  triangles.length > 0 && lines.length + points.length > 0;

function isSmall({ count, meshes }: InstanceList): boolean {
  let size = 0;
  for (let instance = 0; instance < count && size < SMALL_SCENE; instance++) size += primitiveCount(meshes[instance]);
  return size < SMALL_SCENE;
}

const isHuge = (mesh: Mesh): boolean => primitiveCount(mesh) >= HURRIED_SIZE;

/** Until a fine enough level is there, a picture that is a little off is better than a stall. */
const stopgapOf = ({ mesh, list }: MeshLevels): Level | undefined => (isHuge(mesh) ? list[0] : undefined);

/** What holds for all instances of a frame. */
interface Round {
  readonly instances: InstanceList;
  readonly frame: Frame;
  readonly style: Style;
  readonly frustum: Frustum;
  /** Undefined if the frame is to be exact. */
  readonly details: LevelsOfDetail | undefined;
  /** Of the allowed error. */
  readonly share: number;
  /** Undefined if no shadows are drawn. */
  readonly shadowError: number | undefined;
  /** Of all instances, which share one budget. */
  readonly splatCount: number;
}

/** Decides what is drawn of a scene: only what can show and, in a moving frame, only as finely as can be seen. */
export class Selection {
  /** What the eye sees, and what can cast a shadow on that. */
  readonly seen = new InstanceList();
  readonly casters = new InstanceList();
  /** Whether much of the scene is still waiting for its levels. */
  isHurried = false;
  private waitingSize = 0;
  /** How many triangles of levels the last moving frame would have had at the whole allowed error. */
  private trianglesOnScreen = 0;
  private readonly details: LevelsOfDetail | undefined;

  constructor(details: LevelsOfDetail | undefined) {
    this.details = details;
  }

  choose(instances: InstanceList, frame: Frame, style: Style, hasShadows: boolean): void {
    const { seen, casters } = this;
    const maySimplify = frame.isMoving && !frame.view.plain && !frame.options.variation && !isSmall(instances);
    const details = maySimplify ? this.details : undefined;
    const share = affordableShare(this.trianglesOnScreen, frame);
    const round: Round = {
      instances,
      frame,
      style,
      frustum: new Frustum(frame),
      details,
      share,
      shadowError: hasShadows ? shadowError(frame) * Math.sqrt(share) : undefined,
      splatCount: details ? instances.meshes.reduce((sum, mesh) => sum + (mesh.splats ? mesh.points.length : 0), 0) : 0,
    };
    if (details) this.trianglesOnScreen = 0;
    this.waitingSize = 0;
    seen.clear(instances);
    casters.clear(instances);
    for (let instance = 0; instance < instances.count; instance++) {
      const deformation = instances.deformations[instance];
      if (deformation) this.choosePosed(round, instance, rigsOf(instances.meshes[instance])(deformation));
      else this.chooseRigid(round, instance);
    }
    seen.trim();
    casters.trim();
    seen.isCrowd = casters.isCrowd = details !== undefined && seen.count >= SMALLEST_CROWD;
    this.isHurried = this.waitingSize >= HURRIED_SIZE;
  }

  private chooseRigid(round: Round, instance: number): void {
    const { instances, frame, frustum, details, shadowError } = round;
    const own = instances.meshes[instance];
    // Splats reach past their centers and cast no shadows.
    if (own.splats && showsSplats(round, instance)) {
      this.seen.add(splatsToDraw(round, instance), instance);
      return;
    }
    const mesh = own.splats ? centersOf(own) : own;
    const levels = details && !mesh.rest ? findLevels(details, mesh, round.style) : undefined;
    const isWaiting = this.isWaiting(levels);
    // Learning where a mesh lies takes a pass over its vertices, which does not pay for a passing or a lone mesh.
    if (mesh.rest || (instances.count === 1 && (!levels || isWaiting))) {
      this.addWhole(mesh, instance);
      this.casters.add(mesh, instance);
      return;
    }
    const toView = instances.matrixOf(instance, frame.camera.toView);
    const scale = largestScale(toView);
    const sphere = mesh.positions.length > 3 * MOST_MEASURED ? EVERYWHERE : sphereOf(mesh);
    frustum.place(toView);
    if (frustum.shows(sphere)) {
      const error = levels ? allowedError(mesh, frustum.magnification(sphere) * scale, frame, round.style) : 0;
      const level = levels && this.levelWithin(levels, error, round);
      const drawnCount = this.addSeen(mesh, instance, level, frustum);
      if (levels) this.countOnScreen(levels, error, level ? drawnCount / level.count : 1);
    }
    if (shadowError !== undefined && mesh.triangles.length > 0 && frustum.isShadedBy(sphere)) {
      this.addCaster(mesh, instance, levels?.within(shadowError / scale), frustum);
    }
  }

  /** Where a pose lies is not known before it is made, so none of it is skipped. */
  private choosePosed(round: Round, instance: number, rig: Rig): void {
    const { instances, frame, style, details, shadowError } = round;
    const { moment, scene, meshes } = instances;
    const mesh = meshes[instance];
    const isSimplified =
      mesh.triangles.length >= 3 * FEWEST_TRIANGLES &&
      mesh.positions.length <= 3 * MOST_DEFORMED_VERTICES &&
      style.marks !== 'vertices' &&
      !hasOtherPrimitives(mesh);
    const levels = isSimplified ? details?.levelsOf(rig.deformableIn(scene as Scene)) : undefined;
    let level: Level | undefined;
    let casting: Level | undefined;
    if (levels && !this.isWaiting(levels)) {
      const scale =
        largestScale(instances.matrixOf(instance, frame.camera.toView)) * largestJointScale(rig.deformation, moment);
      const error = POSED_SHARE * allowedError(mesh, round.frustum.magnificationAt(1) * scale, frame, style);
      level = this.levelWithin(levels, error, round);
      casting = levels.within((shadowError ?? 0) / scale) ?? level;
      this.countOnScreen(levels, error, 1);
    }
    for (const piece of level?.pieces ?? [undefined]) this.seen.add(rig.pose(moment, piece), instance);
    if (shadowError === undefined) return;
    for (const piece of casting?.pieces ?? [undefined]) this.casters.add(rig.pose(moment, piece), instance);
  }

  private isWaiting(levels: MeshLevels | undefined): boolean {
    if (!levels || levels.list.length > 0 || levels.isFinished) return false;
    this.waitingSize += levels.original.triangles.length / 3;
    return true;
  }

  private countOnScreen(levels: MeshLevels, error: number, shareOnScreen: number): void {
    if (levels.mesh.triangles.length > 0 && error > 0)
      this.trianglesOnScreen += (levels.within(error)?.count ?? 0) * shareOnScreen;
  }

  /** Undefined calls for the mesh itself. */
  private levelWithin(levels: MeshLevels, error: number, round: Round): Level | undefined {
    if (levels.mesh.triangles.length === 0) return this.cloudLevel(levels, error, round);
    if (round.style.marks === 'edges' || round.style.marks === 'features')
      return this.edgeLevel(levels, error * round.share);
    const isWorthCutting = !levels.mesh.poseSignatures && primitiveCount(levels.mesh) > 2 * PIECE_SIZE;
    const level = levels.within(error * round.share);
    if (!level && isWorthCutting) this.askForWhole(levels);
    return level ?? (error > 0 || isWorthCutting ? stopgapOf(levels) : undefined);
  }

  private cloudLevel(levels: MeshLevels, error: number, { instances, frame }: Round): Level | undefined {
    const finestUpTo = (most: number): Level | undefined => levels.list.find(({ count }) => count <= most);
    const level = levels.within(error);
    // Zoomed in, most points are off screen.
    const most = MOST_POINTS * Math.max(frame.view.zoom, 1) ** 2;
    if ((level?.count ?? primitiveCount(levels.mesh)) > most) return finestUpTo(most);
    const free = FREE_POINTS / instances.count;
    if (level) return level.count < free ? finestUpTo(free) : level;
    this.askForWhole(levels);
    return stopgapOf(levels);
  }

  /** An error of 0 means that each edge shows. Only the mesh has them all, or a huge one's level that leaves nothing out. */
  private edgeLevel(levels: MeshLevels, error: number): Level | undefined {
    const level = levels.within(error);
    if (level && (error > 0 || (isHuge(levels.mesh) && !level.isSketch))) return level;
    if (!levels.mesh.poseSignatures && isHuge(levels.mesh)) this.askForWhole(levels);
    return error > 0 ? stopgapOf(levels) : undefined;
  }

  private askForWhole(levels: MeshLevels): void {
    if (levels.isFinished) this.details?.askForWhole(levels);
  }

  private addWhole(mesh: Mesh, instance: number): void {
    if (mesh.points.length < FREE_POINTS || mesh.rest) this.seen.add(mesh, instance);
    else for (const slice of slicesOf(mesh)) this.seen.add(slice, instance);
  }

  /** Gives the number of the level's triangles that it adds. */
  private addSeen(mesh: Mesh, instance: number, level: Level | undefined, frustum: Frustum): number {
    if (!level) this.addWhole(mesh, instance);
    else if (hasOtherPrimitives(mesh)) this.seen.add(withoutTriangles(mesh), instance);
    let count = 0;
    for (const piece of level?.pieces ?? NO_PIECES) {
      if (!frustum.shows(piece.sphere)) continue;
      this.seen.add(piece.mesh, instance);
      count += piece.mesh.triangles.length / 3;
    }
    return count;
  }

  private addCaster(mesh: Mesh, instance: number, level: Level | undefined, frustum: Frustum): void {
    if (!level) this.casters.add(mesh, instance);
    for (const piece of level?.pieces ?? NO_PIECES)
      if (frustum.isShadedBy(piece.sphere)) this.casters.add(piece.mesh, instance);
  }
}

/** Splats are a photograph. In other styles and in other colors, they are drawn as their centers. */
const showsSplats = ({ instances, frame, style }: Round, instance: number): boolean =>
  style.isLit === true &&
  !frame.view.bodyColor &&
  !wholeScaleOf(frame, instances.meshes[instance], instances.matrixOf(instance, frame.camera.toView));

function splatsToDraw({ instances, frame, details, splatCount }: Round, instance: number): Mesh {
  const mesh = instances.meshes[instance];
  const budget = (splatBudget(frame.sampleLens) * mesh.points.length) / splatCount;
  if (!details || mesh.points.length <= budget) return mesh;
  const tree = details.levelsOf(mesh)?.splatTree;
  const sight = { toView: instances.matrixOf(instance, frame.camera.toView), lens: frame.sampleLens };
  return tree ? splatsInView(mesh, tree, sight, budget) : splatSample(mesh);
}

function findLevels(details: LevelsOfDetail, mesh: Mesh, style: Style): MeshLevels | undefined {
  if (mesh.triangles.length === 0) {
    if (mesh.lines.length > 0 || mesh.points.length < FEWEST_POINTS) return undefined;
    return details.levelsOf(mesh);
  }
  if (style.marks !== 'vertices') return primitiveCount(mesh) >= FEWEST_TRIANGLES ? details.levelsOf(mesh) : undefined;
  if (mesh.parts.length > 1 || mesh.positions.length < 3 * FEWEST_POINTS) return undefined;
  const variesByCorner = listAttributes(mesh).some(({ showsOnPoints, indices }) => showsOnPoints && indices);
  return variesByCorner ? undefined : details.levelsOf(verticesOf(mesh), mesh);
}
