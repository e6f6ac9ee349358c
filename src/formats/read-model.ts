import { InputError } from '../base/errors.ts';
import { isCollapsed } from '../scene/collapsed.ts';
import type { Material } from '../scene/material.ts';
import type { SceneNode } from '../scene/scene.ts';
import { type Content, wholeOf } from './content.ts';
import { checkCoordinateRange } from './coordinate-range.ts';
import { type FileSample, FORMATS, type ModelFormat } from './formats.ts';
import { checkSceneLimits } from './limits.ts';
import { type ParsedModel, printableLine, type ReadContext } from './reader.ts';
import { endOfComments } from './text/characters.ts';
import { latin1, withoutByteOrderMark } from './text/encoding.ts';
import { describeUnread, unreadFormatByContent, unreadFormatByExtension } from './unread-formats.ts';

const HEAD_BYTES = 16_384;
const FAINTEST_OPACITY = 0.1;

/** The one door from bytes to a model that the rest of the program can trust. `extension` is in lower case. */
export async function readModel(content: Content, extension: string, context: ReadContext): Promise<ParsedModel> {
  if (content.length === 0) throw new InputError('the file is empty');
  const format = await formatOf({ content, head: await headOf(content), extension });
  const read = await format.load(extension);
  return checkModel(await read(content, context));
}

/** The start of a file. Long opening comments are skipped, except for their first line, which may be a signature. */
async function headOf(content: Content): Promise<string> {
  const headBytes = await withoutByteOrderMark(content.subarray(0, HEAD_BYTES));
  const head = latin1(headBytes);
  if (!/^\s*#/.test(head) || endOfComments(headBytes) < head.length / 2) return head;
  const text = await withoutByteOrderMark(await wholeOf(content));
  const start = endOfComments(text);
  return `${head.split(/[\r\n]/, 1)[0]}\n${latin1(text.subarray(start, start + HEAD_BYTES))}`;
}

/** A signature counts first, then what the content looks like, and last the extension. */
async function formatOf(sample: FileSample): Promise<ModelFormat> {
  const format = await formatByContent(sample);
  if (format && !format.isLoose) return format;
  const unread = unreadFormatByContent(sample.head);
  if (unread) throw new InputError(describeUnread(unread));
  // Rows of numbers say less about a file than its name does.
  const unreadByName = unreadFormatByExtension(sample.extension);
  if (format && !(format.name === 'xyz' && unreadByName)) return format;
  const lookalike = (await import('./not-a-model.ts')).describeLookalike(sample);
  // Several formats are zip archives inside.
  if (unreadByName && (!lookalike || sample.head.startsWith('PK'))) throw new InputError(describeUnread(unreadByName));
  const byName = FORMATS.find(({ extensions }) => extensions.includes(sample.extension));
  if (lookalike || !byName) throw new InputError(lookalike ?? 'not a 3D model in a known format');
  return byName;
}

async function formatByContent(sample: FileSample): Promise<ModelFormat | undefined> {
  for (const format of FORMATS) if (await format.matches?.(sample)) return format;
  return undefined;
}

function checkModel(model: ParsedModel): ParsedModel {
  const { nodes, primitives } = checkSceneLimits(model.scene.root);
  if (primitives === 0)
    throw new InputError(`no geometry: ${model.notes[0]?.split(': ')[0] ?? 'the file has nothing to draw'}`);

  if (nodes.length > 1) checkCoordinateRange(model.scene);
  if (isCollapsed(model.scene.root)) model.notes.push('no triangle has any area');

  const materials = usedMaterials(nodes);
  if (materials.every(isInvisible)) {
    for (const material of materials) Object.assign(material, { opacity: 1, alphaMode: 'opaque' });
    model.notes.push('every material is transparent: drawn opaque');
  }

  const cleanNotes = (): void => void model.notes.splice(0, Infinity, ...new Set(model.notes.map(printableLine)));
  cleanNotes();
  let textures: Promise<void> | undefined;
  return { ...model, loadTextures: (backlog) => (textures ??= model.loadTextures(backlog).then(cleanNotes)) };
}

function usedMaterials(nodes: readonly SceneNode[]): Material[] {
  const used = new Set<Material>();
  for (const { mesh, materials } of nodes) for (const part of mesh?.parts ?? []) used.add(materials[part.material]);
  return [...used];
}

const isInvisible = ({ alphaMode, opacity, alphaCutoff }: Material): boolean =>
  alphaMode !== 'opaque' && opacity < (alphaMode === 'mask' ? alphaCutoff : FAINTEST_OPACITY);
