import { inOrder, type Matrix, transposed } from '../../math/matrix.ts';
import { uprightRotation } from '../../scene/orientation.ts';
import { createNode, createScene, type Scene, type SceneNode } from '../../scene/scene.ts';
import { UP_AXES, type View } from '../../scene/view.ts';
import { checkCoordinateRange } from '../coordinate-range.ts';
import { checkSceneLimits } from '../limits.ts';
import { TOP_ADVICE } from './advice.ts';
import { Field } from './field.ts';
import { inheritMaterials } from './inheritance.ts';
import { Materials } from './materials.ts';
import { type ModelSource, NodeReader } from './nodes.ts';
import { readCamera, readLight, readLook } from './staging.ts';
import { LONGEST_SECONDS, Timeline } from './timeline.ts';

const KEYS = ['version', 'scene', 'define', 'materials', 'lights', 'up', 'camera', 'look', 'duration'] as const;

/** A description that has been checked, and lacks only its models. */
interface SceneDraft {
  readonly modelSources: readonly ModelSource[];
  readonly notes: string[];
  /** Takes a scene for each of `modelSources`. */
  finish(models: readonly Scene[]): Scene;
}

/** Turns a model whose up axis is `from` to stand in a scene whose up axis is `to`. */
function rotationBetween(from: View['up'], to: View['up']): Matrix {
  return inOrder(uprightRotation(from), transposed(uprightRotation(to)));
}

/** A model as it stands in a scene. `namedUp` is the `up` beside it. */
function placed({ root, view, inSceneFile }: Scene, namedUp: View['up'] | undefined, sceneUp: View['up']): SceneNode {
  const under = (matrix: Matrix | undefined, node: SceneNode): SceneNode =>
    matrix ? createNode({ matrix, children: [node] }) : node;
  const up = namedUp ?? inSceneFile?.up ?? view.up ?? 'y';
  return under(
    up === sceneUp ? undefined : rotationBetween(up, sceneUp),
    under(inSceneFile?.matrix, inSceneFile?.root ?? root),
  );
}

/** This comes first, as the keys of a later version are no typing mistakes. */
function checkVersion(root: Field): void {
  const [, version] = root.entries('a scene description').find(([key]) => key === 'version') ?? [];
  if (version && version.value !== 1 && version.value !== '1')
    version.expected('1, the only version that this ttymesh reads');
}

/** @throws FieldError for a mistake in the description */
export function draftScene(description: unknown): SceneDraft {
  const top = new Field(description);
  checkVersion(top);
  const fields = top.fields('a scene description', KEYS, TOP_ADVICE);
  const timeline = new Timeline();
  const nodes = new NodeReader(new Materials(fields.materials), timeline, fields.define);
  const root = createNode({ children: nodes.list(fields.scene ?? top.fail('the "scene" key is missing')) });
  const lights = fields.lights?.items('a list of lights').map((light) => readLight(light, timeline));
  const up = fields.up?.choice(UP_AXES) ?? 'y';
  const view = { up, ...(fields.camera && readCamera(fields.camera)), ...(fields.look && readLook(fields.look)) };
  const chosenDuration = fields.duration?.number(0.001, LONGEST_SECONDS);

  function finish(models: readonly Scene[]): Scene {
    let end = timeline.end;
    for (const [i, slot] of nodes.slots.entries()) {
      const model = models[i];
      slot.children.push(placed(model, slot.up, up));
      end = Math.max(end, (model.inSceneFile?.clips ?? model.clips)[0]?.duration ?? 0);
    }
    // Before materials are handed down, which may copy a node for each of its instances.
    checkSceneLimits(root);
    const clips = end > 0 ? [{ name: '', duration: chosenDuration ?? end }] : [];
    const scene = createScene(inheritMaterials(root, nodes.bequests), { lights, clips, view });
    checkCoordinateRange(scene);
    return { ...scene, isComposed: true };
  }

  return { modelSources: nodes.slots, notes: nodes.notes, finish };
}
