import { wholeReader } from '../content.ts';
import type { ModelFormat } from '../formats.ts';

export type CadFormat = 'step' | 'iges' | 'brep';

const cadFormat = (name: CadFormat, extensions: string[], signature: RegExp): ModelFormat => ({
  name,
  extensions,
  matches: ({ head }) => signature.test(head),
  async load() {
    const { readCad } = await import('./read-cad.ts');
    return wholeReader((bytes, context) => readCad(name, bytes, context));
  },
});

export const CAD_FORMATS: readonly ModelFormat[] = [
  // The second form is an archive that starts with a STEP file.
  cadFormat(
    'step',
    ['.step', '.stp', '.stpz', '.p21'],
    /^\s*(\/\*.*\*\/\s*)?ISO-10303-21\s*;|^PK\x03\x04.{26}[^\0-\x1f]{1,200}\.(ste?p|p21)/is,
  ),
  cadFormat('iges', ['.iges', '.igs'], /^.{72}S[ 0]{6}1\s*(\n|\r|.{72}[SG][ 0]{6}\d)/),
  cadFormat('brep', ['.brep'], /^\s*(DBRep_DrawableShape\s+)?(Open )?CASCADE Topology V\d/),
];
