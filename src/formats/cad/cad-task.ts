// What the worker does: from the bytes of a CAD file to a tree of meshes, and notes of all that is left out.
import { InputError } from '../../base/errors.ts';
import { CUT_OFF_NOTE } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { latin1 } from '../text/encoding.ts';
import { UNMESHED_NOTE } from './body-mesh.ts';
import { checkedBrep } from './brep-file.ts';
import { assembled, type CadNode, INSTANCE_COLOR_NOTE, nodeMakerFor } from './cad-tree.ts';
import type { CadFormat } from './formats.ts';
import { readIgesFile } from './iges-file.ts';
import { type KernelResult, runKernel } from './kernel.ts';
import { sewn } from './sew.ts';
import { readAssembly } from './step-assembly.ts';
import { StepFile, stepList } from './step-file.ts';
import { unitChanges } from './step-units.ts';

export interface CadFile {
  readonly format: CadFormat;
  readonly bytes: Uint8Array;
}

export interface CadModel {
  readonly root: CadNode;
  /** The length of the unit, if the file says. */
  readonly meters?: number;
  readonly notes: string[];
}

const DAMAGED_NOTE = 'the file is damaged: showing what could be read';
const WIREFRAMES = [
  'GEOMETRICALLY_BOUNDED_WIREFRAME_SHAPE_REPRESENTATION',
  'EDGE_BASED_WIREFRAME_SHAPE_REPRESENTATION',
];

/** The kernel drops a face that it cannot read without a word, so its faces are counted against the file's. */
const facesIn = ({ meshes = [] }: KernelResult): number =>
  meshes.reduce((sum, body) => sum + body.brep_faces.length, 0);

const rootOf = (result: KernelResult, meters: number | undefined, tally: Tally): CadNode =>
  nodeMakerFor(result, meters, tally)(result.root ?? { name: '', meshes: [], children: [] });

async function meshStep(text: string, tally: Tally): Promise<CadModel> {
  const file = new StepFile(text);
  const assembly = readAssembly(file);
  const result = await runKernel('step', file.edited(new Map([...assembly.changes, ...unitChanges(file)]))).catch(
    (error) => {
      throw file.isCutOff && error instanceof InputError ? new InputError('the STEP file is cut off') : error;
    },
  );
  const root = assembled(assembly, result, tally);

  const faces = new Set(file.all('CLOSED_SHELL', 'OPEN_SHELL').flatMap((id) => stepList(file.fields(id)[1])));
  tally.add(UNMESHED_NOTE, faces.size - facesIn(result));
  tally.add(
    'left out {tessellated shape}: only exact surfaces are read',
    file.all('TESSELLATED_SHAPE_REPRESENTATION').length,
  );
  tally.add('left out {wireframe}: only surfaces are drawn', file.all(...WIREFRAMES).length);
  tally.add(INSTANCE_COLOR_NOTE, assembly.unusedColors);
  tally.add('the color of {face} may be lost: the assembly places its parts in an unusual way', assembly.unsureColors);
  const clear = file.all('SURFACE_STYLE_TRANSPARENT').filter((id) => Number(file.fields(id)[0]) > 0);
  tally.add('ignored the transparency of {color}: drawn opaque', clear.length);
  const damage = result.isDamaged || file.countMissing() > 0 ? [DAMAGED_NOTE] : [];
  return { root, meters: assembly.meters, notes: file.isCutOff ? [CUT_OFF_NOTE] : damage };
}

async function meshIges(given: string, tally: Tally): Promise<CadModel> {
  const { text, meters, scale, faces, curves, isDamaged } = readIgesFile(given);
  const result = await runKernel('iges', Buffer.from(text, 'latin1'));
  tally.add(UNMESHED_NOTE, faces - facesIn(result));
  tally.add('left out {curve}: only surfaces are drawn', curves);
  const notes = isDamaged ? [DAMAGED_NOTE] : [];
  if (scale !== 1) notes.push(`the file says that it is drawn at ${scale} times the real size`);
  return { root: rootOf({ ...result, meshes: result.meshes?.map(sewn) }, meters, tally), meters, notes };
}

async function meshBrep(text: string, tally: Tally): Promise<CadModel> {
  const result = await runKernel('brep', Buffer.from(checkedBrep(text), 'latin1'));
  if (!result.root) throw new InputError('the BREP file is damaged');
  const notes = facesIn(result) > 0 ? [] : ['the file has no surfaces, and curves are not drawn'];
  return { root: rootOf(result, undefined, tally), notes };
}

export async function meshCad({ format, bytes }: CadFile): Promise<CadModel> {
  const tally = new Tally();
  const model = await { step: meshStep, iges: meshIges, brep: meshBrep }[format](latin1(bytes), tally);
  return { ...model, notes: [...model.notes, ...tally.notes()] };
}
