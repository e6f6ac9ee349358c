import { InputError } from '../../../base/errors.ts';
import { counted } from '../../../base/words.ts';
import { createMesh } from '../../../geometry/mesh.ts';
import { dataViewOver } from '../../binary-numbers.ts';
import { type Content, wholeOf } from '../../content.ts';
import { checkUnpackedSize } from '../../limits.ts';
import type { ParsedModel, ReadContext } from '../../reader.ts';
import { modelOfMesh } from '../../single-mesh.ts';
import { type LasHeader, readLasHeader } from './header.ts';
import type { LazFile } from './laz-task.ts';
import { cloudOfRecords, type LasCloud } from './records.ts';

/** laz-perf holds the whole file, in a memory of 2 GiB. */
const MOST_PACKED_BYTES = 2e9;

export async function readLas(content: Content, context: ReadContext): Promise<ParsedModel> {
  const header = readLasHeader(content);
  if (header.count === 0) throw new InputError('no geometry: the LAS header counts no points');
  const { mesh, units, notes } = await (header.isCompressed ? packedCloud : plainCloud)(content, header, context);
  return { ...modelOfMesh(header.isCompressed ? 'laz' : 'las', createMesh(mesh), notes, { up: 'z' }), units };
}

const cutOff = ({ count }: LasHeader): InputError =>
  new InputError(`cut off: the file ends within the ${counted(count, 'point')} that its header promises`);

async function plainCloud(content: Content, header: LasHeader, context: ReadContext): Promise<LasCloud> {
  const offsetOf = (record: number): number => header.start + record * header.recordBytes;
  if (offsetOf(header.count) > content.length) throw cutOff(header);
  const steps = cloudOfRecords(header, (first, count) => content.subarray(offsetOf(first), offsetOf(first + count)));
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await context.progress(step.value);
  }
}

async function packedCloud(content: Content, header: LasHeader, context: ReadContext): Promise<LasCloud> {
  const { start, count, recordBytes, pointFormat } = header;
  if (pointFormat === 4 || pointFormat === 5)
    throw new InputError('LAZ files with the waveforms of LAS 1.3 are not supported: run "laszip -i FILE -o out.las"');
  if (content.length > MOST_PACKED_BYTES) throw new InputError('too large: a LAZ file of over 2 GB');
  checkUnpackedSize(count * recordBytes, content.length);
  // The points start with the place of a table that follows them.
  const bytes = await wholeOf(content);
  if (start + 8 > bytes.length || dataViewOver(bytes).getBigInt64(start, true) + 8n > bytes.length)
    throw cutOff(header);

  const thread = new (await import('../../../base/threads/thread.ts')).Thread();
  const fallback = async (file: LazFile) => (await import('./laz-task.ts')).unpackLaz(file);
  try {
    for await (const result of thread.stream('laz', { bytes, header }, { fallback })) {
      if (typeof result !== 'number') return result;
      await context.progress(result);
    }
    throw new Error('the LAZ task gave no points');
  } finally {
    thread.close();
  }
}
