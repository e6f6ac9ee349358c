// The Unified Robot Description Format: wiki.ros.org/urdf/XML. Lengths are in meters, and z is up.
import { InputError } from '../../base/errors.ts';
import { posedScene } from '../../scene/joints.ts';
import type { Material } from '../../scene/material.ts';
import { createNode, createScene, type SceneNode } from '../../scene/scene.ts';
import { checkSceneLimits } from '../limits.ts';
import type { ParsedModel, Reader } from '../reader.ts';
import { Tally } from '../tally.ts';
import { parseRobot, type UrdfElement } from './elements.ts';
import { type RobotLink, readKinematics } from './kinematics.ts';
import { RobotMaterials } from './materials.ts';
import { namesFor, readMeshFiles } from './mesh-files.ts';
import { geometryOf, shapeNode } from './shapes.ts';

type Role = 'visual' | 'collision';

const geometriesOf = (links: readonly RobotLink[], role: Role): UrdfElement[] =>
  links.flatMap(({ element }) => element.all(role).flatMap((shape) => geometryOf(shape) ?? []));

const meshFilenames = (links: readonly RobotLink[], role: Role): string[] =>
  geometriesOf(links, role).flatMap((geometry) => (geometry.tag === 'mesh' && geometry.text('filename')) || []);

/** One node for each link, with its joint. A chain of links may be too long for recursion, until it is checked. */
function treeOf(root: RobotLink, shapesOf: (link: RobotLink) => SceneNode[]): SceneNode {
  const top: SceneNode[] = [];
  const waiting = [{ link: root, siblings: top }];
  for (const { link, siblings } of waiting) {
    const { name, joint } = link;
    const children = shapesOf(link);
    siblings.push(createNode({ name, joint, matrix: joint?.origin, children }));
    for (const child of link.children) waiting.push({ link: child, siblings: children });
  }
  return top[0];
}

export const readUrdf: Reader = async (bytes, context) => {
  const tally = new Tally();
  const robot = await parseRobot(bytes, context, tally);
  const { root, links } = readKinematics(robot, tally);
  const role: Role = geometriesOf(links, 'visual').length > 0 ? 'visual' : 'collision';
  if (geometriesOf(links, role).length === 0) throw new InputError('no geometry: no link of the robot has a shape');
  if (role === 'collision') tally.add('the robot has no visuals: showing its collision shapes');
  for (const filename of new Set(meshFilenames(links, 'collision'))) context.mention?.(namesFor(filename)[0]);

  const materials = new RobotMaterials(robot, context);
  const files = await readMeshFiles(meshFilenames(links, role), context);
  const { models } = files;
  // Before each link gets its own copy of the nodes in its files.
  checkSceneLimits(
    createNode({ children: meshFilenames(links, role).flatMap((name) => models.get(name)?.scene.root ?? []) }),
  );
  const tree = treeOf(root, ({ element }) => {
    // As in RViz, a visual without a material has that of the one before it.
    let coat: Material | undefined;
    return element.all(role).flatMap((shape) => {
      coat = materials.of(shape) ?? coat;
      return shapeNode(shape, coat, { models, materials, tally }) ?? [];
    });
  });
  const { primitives } = checkSceneLimits(tree);
  if (primitives === 0 && files.failures.length > 0) throw new InputError(`no geometry: ${files.failures[0]}`);

  const told = [...files.failures, ...tally.notes(), ...materials.notes()];
  const notes = [...told, ...files.notes()];
  const loadTextures: ParsedModel['loadTextures'] = async (backlog) => {
    for (const model of models.values()) await model.loadTextures(backlog);
    await materials.textures.load(told, backlog);
    notes.splice(0, Infinity, ...told, ...files.notes());
  };
  // A mimic joint with an offset is not at 0 when its leader is.
  const scene = posedScene(createScene(tree, { view: { up: 'z' } }), []);
  return { format: 'urdf', scene, units: 'meter', notes, loadTextures };
};
