// Of a DXF drawing, assimp reads faces, lines and polylines, and inserts blocks of them one level deep.

import { getOrCreate } from '../../base/cached.ts';
import type { Tally } from '../tally.ts';

/** The group codes that matter here. */
const [NAME, LAYER, BULGE, ANGLE, COLOR, IS_ON_PAPER, FLAGS, TRUE_COLOR] = [2, 8, 42, 50, 62, 67, 70, 420];
const SCALES = [41, 42, 43];
const [COLUMNS, ROWS, NORMAL_Z] = [70, 71, 230];
const [POLYGON_MESH, POLYFACE_MESH] = [16, 64];
const [BY_BLOCK, RED, WHITE, BY_LAYER] = [0, 1, 7, 256];

const DRAWN = ['3DFACE', 'LINE', '3DLINE', 'POLYLINE'];
/** These entities draw nothing themselves. */
const UNSEEN = ['ENDSEC', 'ENDBLK', 'EOF', 'SEQEND', 'VERTEX', 'ATTDEF', 'VIEWPORT', 'LIGHT'];
const NOUNS = new Map(
  Object.entries({
    LWPOLYLINE: 'polyline',
    MTEXT: 'text',
    ATTRIB: 'text',
    SOLID: 'filled shape',
    TRACE: 'filled shape',
    HATCH: 'hatched area',
    MESH: 'mesh object',
    '3DFACE': 'face',
    '3DSOLID': 'solid',
    BODY: 'solid',
    HELIX: 'helical curve',
    ACAD_PROXY_ENTITY: 'custom object',
    INSERT: 'nested block',
  }),
);

interface Entity {
  readonly type: string;
  readonly values: Map<number, string>;
}

/** The file is pairs of lines, a group code and its value. Code 0 starts an entity. */
function* entitiesOf(text: string): Generator<Entity> {
  let entity: Entity | undefined;
  for (const [, code, value] of text.matchAll(/\s*(\d+)[ \t]*(?:\r\n?|\n)(.*)/gy)) {
    if (Number(code) !== 0) entity?.values.set(Number(code), value.trim());
    else {
      if (entity) yield entity;
      entity = { type: value.trim(), values: new Map() };
    }
  }
  if (entity) yield entity;
}

const numberAt = ({ values }: Entity, code: number, absent = 0): number => Number(values.get(code) ?? absent);

function leftOut({ type }: Entity): string {
  const noun = NOUNS.get(type) ?? type.toLowerCase().replace(/[^a-z\d]+/g, ' ');
  return `left out {${noun.slice(0, 30)}}`;
}

function isColorLost(entity: Entity, layerColors: Map<string | undefined, number>): boolean {
  const own = numberAt(entity, COLOR, BY_LAYER);
  const color = own === BY_LAYER ? (layerColors.get(entity.values.get(LAYER)) ?? WHITE) : own;
  // Older versions of assimp agree with AutoCAD on red alone, and none looks at layers or at a polyline's own color.
  const isKept = own === RED && entity.type !== 'POLYLINE';
  return entity.values.has(TRUE_COLOR) || !(isKept || own === BY_BLOCK || (own === BY_LAYER && color === WHITE));
}

const isOnlyMoved = (insert: Entity): boolean =>
  numberAt(insert, ANGLE) === 0 &&
  [...SCALES, NORMAL_Z].every((code) => numberAt(insert, code, 1) === 1) &&
  [COLUMNS, ROWS].every((code) => numberAt(insert, code) <= 1);

export function tallyDxf(text: string, tally: Tally): void {
  const layerColors = new Map<string | undefined, number>();
  /** The count of each note in a block, which matters only as often as the block is inserted. */
  const blocks = new Map<string | undefined, Map<string, number>>();
  let section: string | undefined;
  let block: Map<string, number> | undefined;
  let isBlockCut = false;
  /** The vertices so far of a polyline that is no mesh. */
  let vertices = -Infinity;
  const add = (note: string): void => (block ? void block.set(note, (block.get(note) ?? 0) + 1) : tally.add(note));

  function insert(entity: Entity): void {
    for (const [note, count] of blocks.get(entity.values.get(NAME)) ?? []) tally.add(note, count);
    if (!isOnlyMoved(entity)) add('{block} may be out of place: turned, scaled or repeated');
  }

  function draw(entity: Entity): void {
    const flags = entity.type === 'POLYLINE' ? numberAt(entity, FLAGS) : POLYFACE_MESH;
    if (flags & POLYGON_MESH) add('left out the faces of {polygon grid}');
    if (!(flags & (POLYGON_MESH | POLYFACE_MESH))) vertices = 0;
    if (isColorLost(entity, layerColors)) add('the color of {shape} may be wrong');
  }

  for (const entity of entitiesOf(text)) {
    const { type, values } = entity;
    if (type !== 'VERTEX') vertices = -Infinity;
    else if (++vertices === 3) add('left out every other segment of {polyline}');
    else if (vertices === 1 && numberAt(entity, BULGE) !== 0) add('drew {arc} straight');

    if (type === 'SECTION') [section, block, isBlockCut] = [values.get(NAME), undefined, false];
    else if (type === 'LAYER') layerColors.set(values.get(NAME), Math.abs(numberAt(entity, COLOR, WHITE)));
    else if (type === 'BLOCK') [block, isBlockCut] = [getOrCreate(blocks, values.get(NAME), () => new Map()), false];
    else if ((section !== 'ENTITIES' && !block) || UNSEEN.includes(type) || numberAt(entity, IS_ON_PAPER)) continue;
    else if (type === 'INSERT' && !block) insert(entity);
    else if (DRAWN.includes(type) && !isBlockCut) draw(entity);
    else add(leftOut(entity));
    // assimp stops reading a block at the first one within it.
    if (type === 'INSERT' && block) isBlockCut = true;
  }
}
