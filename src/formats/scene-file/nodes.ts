import { counted } from '../../base/words.ts';
import { DEFAULT_MATERIAL } from '../../scene/material.ts';
import { createNode, type SceneNode } from '../../scene/scene.ts';
import { UP_AXES, type View } from '../../scene/view.ts';
import { MAX_DEPTH } from '../limits.ts';
import { printableLine } from '../reader.ts';
import { NODE_ADVICE } from './advice.ts';
import { readArrayMesh } from './array-mesh.ts';
import { type Field, quoted } from './field.ts';
import type { MaterialAssignments } from './inheritance.ts';
import type { Materials } from './materials.ts';
import { MergedShapes, readVertices, SHAPE_KINDS, type Shape } from './shapes.ts';
import { readSolid, SOLID_KINDS } from './solids.ts';
import type { Timeline } from './timeline.ts';
import { readTransform } from './transforms.ts';

const CONTENTS = [...SOLID_KINDS, ...SHAPE_KINDS, 'mesh', 'model', 'demo', 'use'] as const;
const NODE_KEYS = [...CONTENTS, 'children', 'transform', 'material', 'name', 'up'] as const;
type NodeFields = Partial<Record<(typeof NODE_KEYS)[number], Field>>;

/** The value of a `model` key, or of a `demo` key. */
export interface ModelSource {
  readonly source: Field;
  readonly isDemo: boolean;
}

/** The place of a model in the hierarchy, left empty until the whole description has proved sound. */
interface ModelSlot extends ModelSource {
  readonly up?: View['up'];
  readonly children: SceneNode[];
}

function fieldsOfNode(field: Field): NodeFields {
  const what = 'a node, such as {box: [1, 2, 3]} or {use: NAME}';
  if (!field.isMapping) field.expected(what);
  const fields = field.fields(what, NODE_KEYS, NODE_ADVICE);
  const [first, second] = CONTENTS.filter((key) => fields[key]);
  if (second) fields[second]?.fail(`this node already has a ${first}: put each in a node of its own, after a "- "`);
  if (!first && !fields.children) {
    const isStray = fields.transform || fields.material;
    const advice = isStray ? 'a shape; to add to the node above, leave out this "- "' : `one of ${CONTENTS.join(', ')}`;
    field.fail(`a node needs children or ${advice}`);
  }
  if (!fields.model && !fields.demo) fields.up?.fail('only a model has an up axis of its own');
  return fields;
}

/** Turns described nodes into scene nodes, each once however often it is used. */
export class NodeReader {
  readonly slots: ModelSlot[] = [];
  readonly bequests: MaterialAssignments = { coats: new Map(), shapes: new Map() };
  readonly notes: string[] = [];
  private readonly materials: Materials;
  private readonly timeline: Timeline;
  private readonly definitions: Map<string, Field>;
  /** By the described value. One that is still being read has no node yet. */
  private readonly known = new Map<unknown, SceneNode | undefined>();
  private depth = 0;

  constructor(materials: Materials, timeline: Timeline, define?: Field) {
    this.materials = materials;
    this.timeline = timeline;
    this.definitions = new Map(define?.entries('a mapping from names to nodes'));
    for (const definition of this.definitions.values()) this.node(definition);
  }

  /** Shapes with no transform of their own become one mesh. */
  list(field: Field): SceneNode[] {
    const [nodes, loose]: [SceneNode[], Shape[]] = [[], []];
    for (const item of field.items('a list of nodes')) {
      const fields = fieldsOfNode(item);
      const shape = fields.transform || fields.children ? undefined : this.shape(fields);
      if (shape) loose.push(shape);
      else nodes.push(this.node(item));
    }
    return loose.length > 0 ? [this.merged(loose, {}), ...nodes] : nodes;
  }

  /** A definition may be a list of nodes. `user` is what a cycle is blamed on. */
  private node(field: Field, user = field): SceneNode {
    const known = this.known.get(field.value);
    if (known) return known;
    if (this.known.has(field.value))
      user.fail(`a cycle: ${user === field ? 'this node' : quoted(user.name())} contains itself`);
    if (++this.depth > MAX_DEPTH) user.fail(`nested over ${counted(MAX_DEPTH, 'node')} deep`);
    this.known.set(field.value, undefined);
    const node = Array.isArray(field.value)
      ? createNode({ children: this.list(field) })
      : this.read(fieldsOfNode(field));
    this.known.set(field.value, node);
    this.depth--;
    return node;
  }

  private read(fields: NodeFields): SceneNode {
    const { use, mesh, children, transform, material, name } = fields;
    const model = fields.model ?? fields.demo;
    const solid = SOLID_KINDS.flatMap((kind) => (fields[kind] ? readSolid(kind, fields[kind]) : []));
    const own = material && this.materials.read(material);
    const shown = use ? this.node(use.lookUp('definition', this.definitions), use) : model && this.slot(model, fields);
    const parts = {
      name: printableLine(name?.name() ?? ''),
      ...(transform && readTransform(transform, this.timeline)),
      mesh: mesh && readArrayMesh(mesh, this.notes),
      children: [...solid, ...(shown ? [shown] : []), ...(children ? this.list(children) : [])],
    };
    const shape = this.shape(fields);
    const node = shape ? this.merged([shape], parts) : createNode(parts);
    if (own) this.bequests.coats.set(node, { material: own, coversAll: false });
    if (own && model && shown) this.bequests.coats.set(shown, { material: own, coversAll: true });
    return node;
  }

  private shape(fields: NodeFields): Shape | undefined {
    const kind = SHAPE_KINDS.find((key) => fields[key]);
    if (!kind) return undefined;
    const material = fields.material ? this.materials.read(fields.material) : DEFAULT_MATERIAL;
    const name = printableLine(fields.name?.name() ?? '');
    return { kind, name, material, vertices: readVertices(kind, fields[kind] as Field) };
  }

  private merged(shapes: readonly Shape[], parts: Partial<SceneNode>): SceneNode {
    const merged = new MergedShapes(shapes);
    const node = createNode({ ...parts, mesh: merged.mesh, materials: merged.materials });
    this.bequests.shapes.set(node, merged);
    return node;
  }

  private slot(source: Field, { up, demo }: NodeFields): SceneNode {
    const children: SceneNode[] = [];
    this.slots.push({ source, isDemo: demo !== undefined, up: up?.choice(UP_AXES), children });
    return createNode({ children });
  }
}
