import { InputError } from '../../base/errors.ts';
import type { Attribute } from '../../geometry/mesh.ts';
import { HARMONIC_0 } from '../../geometry/splats.ts';
import { FLOAT32, UINT8 } from '../binary-numbers.ts';
import { FACE_COLORS_NOTE, type FileColors, normalizeAlphas, varies } from '../colors.ts';
import { type Content, wholeOf } from '../content.ts';
import { byFace, meshFieldsFrom } from '../file-fields.ts';
import { checkPrimitiveCount } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { type FileDraft, meshOfDraft, modelOfMesh, NO_UVS_NOTE, noSuchVertex } from '../single-mesh.ts';
import { TRAINED_VIEW } from '../splats/draft.ts';
import { Tally } from '../tally.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { readBinaryBody } from './binary-body.ts';
import { runsOfTextures, trianglesOfStrips, uvsOfFaces } from './faces.ts';
import { requestFields } from './fields.ts';
import { type PlyHeader, readHeader } from './header.ts';
import { skippedNotes } from './omissions.ts';
import { requestSplats } from './splats.ts';
import { Table } from './table.ts';
import { errorAtRow, readTextBody } from './text-body.ts';

const COLOR_NAMES = ['red green blue', 'diffuse_red diffuse_green diffuse_blue', 'r g b'];
const INDEX_NAMES = ['vertex_indices', 'vertex_index'];
const HEAD_BYTES = 16_384;
const WHOLE_BINARY_HEADER = /^ply\nformat binary.*\nend_header\n/s;

/** Asks for a table's colors, and returns a function that gives them once the body is read. */
function requestColors(table: Table): () => FileColors | undefined {
  const channels = table.tuples(Float32Array, ...COLOR_NAMES);
  const splats = channels ? undefined : table.tuples(Float32Array, 'f_dc_0 f_dc_1 f_dc_2');
  const isBytes = COLOR_NAMES.some((names) => table.typeOf(names.split(' ')[0]) === UINT8);
  return () => {
    if (!splats) return channels && { values: channels.subarray(0, table.rows * 3), range: isBytes ? 255 : undefined };
    const values = splats.subarray(0, table.rows * 3);
    for (let i = 0; i < values.length; i++) values[i] = 0.5 + HARMONIC_0 * values[i];
    return { values, range: 1 };
  };
}

/** The same for the alphas beside those colors. Without colors, a property of such a name means something else. */
function requestAlphas(table: Table): () => Attribute | undefined {
  const hasColors = COLOR_NAMES.some((names) => table.typeOf(names.split(' ')[0]) !== undefined);
  const values = hasColors ? table.tuples(Float32Array, 'alpha', 'diffuse_alpha', 'a') : undefined;
  return () => values && normalizeAlphas({ values: values.subarray(0, table.rows) });
}

/** As `requestColors`, for all that the vertices have. */
function requestVertices(table: Table, isText: boolean): () => FileDraft {
  const isNarrow = !isText && ['x', 'y', 'z'].every((name) => table.typeOf(name) === FLOAT32);
  const positions = table.tuples<Float32Array | Float64Array>(isNarrow ? Float32Array : Float64Array, 'x y z');
  if (!positions) throw new InputError('no geometry: the PLY header has no vertices with x, y and z');
  const isSplats = table.typeOf('f_dc_0') !== undefined;
  const normals = isSplats ? undefined : table.tuples(Float32Array, 'nx ny nz', 'normal_x normal_y normal_z');
  const uvs = table.tuples(Float32Array, 's t', 'u v', 'texture_u texture_v', 'texture_s texture_t');
  const colors = requestColors(table);
  const alphas = requestAlphas(table);
  const attribute = (values: Float32Array | undefined, width: number): Attribute | undefined =>
    values && { values: values.subarray(0, table.rows * width) };
  return () => ({
    positions: positions.subarray(0, table.rows * 3),
    normals: attribute(normals, 3),
    uvs: attribute(uvs, 2),
    bodyColors: colors(),
    alphas: alphas(),
  });
}

function requestFaces(table: Table, textureCount: number): () => Partial<FileDraft> {
  const faces = table.list(Uint32Array, ...INDEX_NAMES);
  const uvs = table.list(Float32Array, 'texcoord');
  const textureNumbers = table.tuples(Uint32Array, 'texnumber');
  const colors = requestColors(table);
  const alphas = requestAlphas(table);
  return () => {
    if (!faces || table.rows === 0) return {};
    const faceSizes = faces.lengths.subarray(0, table.rows);
    // A last row that was cut off may have left its corners.
    const isWhole = table.rows === table.promisedRows;
    const corners = faces.items.view().subarray(0, isWhole ? undefined : faceSizes.reduce((sum, size) => sum + size));
    const [faceColors, faceAlphas] = [colors(), alphas()];
    return {
      corners,
      faceSizes,
      uvs: uvs && uvsOfFaces(uvs, faceSizes, corners.length),
      bodyColors: faceColors && byFace(faceColors, faceSizes),
      alphas: faceAlphas && byFace(faceAlphas, faceSizes),
      runs: textureNumbers && runsOfTextures(textureNumbers.subarray(0, table.rows), textureCount),
    };
  };
}

function tablesOf(header: PlyHeader, bodyBytes: number): Table[] {
  for (const { name, count } of header.elements) if (name === 'vertex' || name === 'face') checkPrimitiveCount(count);
  // A row of text has at least half of its values, each with a space after it. The last may be cut short.
  const mostRows = (columns: number): number =>
    Math.ceil(bodyBytes / Math.max(header.encoding === 'ascii' ? 2 : 1, columns));
  return header.elements.map((element) => new Table(element, mostRows(element.properties.length)));
}

/** The bytes to read the header from, and those that hold the body. A binary one is read a piece at a time. */
async function bytesOf(file: Content): Promise<[Uint8Array, Content]> {
  const head = file.subarray(0, HEAD_BYTES);
  if (WHOLE_BINARY_HEADER.test(latin1(head))) return [head, file];
  const bytes = await withoutByteOrderMark(await wholeOf(file));
  return [bytes, bytes];
}

export async function readPly(file: Content, context: ReadContext): Promise<ParsedModel> {
  const [bytes, body] = await bytesOf(file);
  const header = readHeader(bytes, (name) => context.mention?.(name));
  const isText = header.encoding === 'ascii';
  const tables = tablesOf(header, body.length - header.end);
  const [vertexTable, faceTable, stripTable, edgeTable] = ['vertex', 'face', 'tristrips', 'edge'].map(
    (name) => tables.find((table) => table.name === name) ?? new Table({ name, count: 0, properties: [] }, 0),
  );
  const isCloud = faceTable.rows + stripTable.rows + edgeTable.rows === 0;
  const getSplats = isCloud ? requestSplats(vertexTable, tables) : undefined;
  const getVertices = getSplats ? () => runWithPauses(getSplats(), context) : requestVertices(vertexTable, isText);
  const getFaces = requestFaces(faceTable, header.textureFiles.length);
  const strips = faceTable.rows > 0 ? undefined : stripTable.list(Uint32Array, ...INDEX_NAMES);
  const edges = edgeTable.tuples(Uint32Array, 'vertex1 vertex2');
  const getVertexFields = requestFields(vertexTable, isText);
  const getFaceFields = faceTable.columns.some(({ items }) => items) ? requestFields(faceTable, isText) : () => [];

  const notes: string[] = [];
  if (isText) await readTextBody(bytes, header, tables, context, notes);
  else await readBinaryBody(body, header, tables, context);

  function checkIndices(table: Table, indices: Uint32Array | undefined, sizeOfRow: (row: number) => number): void {
    const place = indices ? firstOutOfRange(indices, vertexTable.rows) : -1;
    if (!indices || place < 0) return;
    let row = 0;
    for (let end = sizeOfRow(0); end <= place; end += sizeOfRow(row)) row++;
    const message = noSuchVertex(indices[place] | 0, vertexTable.rows);
    throw isText
      ? errorAtRow(bytes, header, tables, table, row, message)
      : new InputError(`${table.name} ${row}: ${message}`);
  }

  const vertices = await getVertices();
  const faces = strips ? { corners: trianglesOfStrips(strips, stripTable.rows) } : getFaces();
  const lines = edges?.subarray(0, edgeTable.rows * 2);
  checkIndices(strips ? stripTable : faceTable, faces.corners, (row) => faces.faceSizes?.[row] ?? Infinity);
  checkIndices(edgeTable, lines, () => 2);

  notes.push(...skippedNotes(tables));
  const skipped = new Tally();
  const isSplats = vertexTable.typeOf('f_dc_0') !== undefined && !faces.corners;
  if (isSplats && !getSplats) skipped.add('showing {Gaussian splat} as plain points', vertexTable.rows);

  const uvs = faces.uvs ?? vertices.uvs;
  if (!uvs) skipped.add(NO_UVS_NOTE, new Set(header.textureFiles).size);
  const textured =
    uvs && header.textureFiles.length > 0
      ? await (await import('./textures.ts')).readTextures(header.textureFiles, context, notes)
      : undefined;
  // Beside a texture, colors are a placeholder or a coarse copy of it. So are vertex colors that never vary.
  const prefersFaces = faces.bodyColors && !(vertices.bodyColors && varies(vertices.bodyColors.values));
  const bodyColors = textured ? undefined : prefersFaces ? faces.bodyColors : vertices.bodyColors;
  if (!textured && !prefersFaces && faces.bodyColors && varies(faces.bodyColors.values)) {
    skipped.add(FACE_COLORS_NOTE, faceTable.rows);
  }
  notes.push(...skipped.notes());
  const alphas = prefersFaces ? (faces.alphas ?? vertices.alphas) : (vertices.alphas ?? faces.alphas);
  const fields = await runWithPauses(
    meshFieldsFrom(getVertexFields(), getFaceFields(), faces.faceSizes, notes),
    context,
  );
  const draft = { ...vertices, ...faces, lines, uvs, bodyColors, alphas, fields, runs: textured && faces.runs };
  const model = modelOfMesh('ply', await runWithPauses(meshOfDraft(draft, notes), context), notes, textured);
  return getSplats ? { ...model, scene: { ...model.scene, view: TRAINED_VIEW, inSceneFile: { up: 'y' } } } : model;
}

function firstOutOfRange(indices: Uint32Array, count: number): number {
  for (let i = 0; i < indices.length; i++) if (indices[i] >= count) return i;
  return -1;
}
