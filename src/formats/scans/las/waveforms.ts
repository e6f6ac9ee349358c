// laz-perf cannot unpack waveforms. But from point format 6 on, LAZ packs each kind of value in a layer of its own.
import { dataViewOver } from '../../binary-numbers.ts';
import { type LasHeader, STANDARD_BYTES } from './header.ts';

/** They come last before a record's extra bytes. */
export const WAVEFORM_BYTES = 29;

/**
 * The chunks of point format 9 or 10, as those of format 6 or 8. A chunk is its first record, a count of points, the
 * size of each layer, and then the layers. Each extra byte has a layer, after that of the waveforms.
 */
export function* chunksWithoutWaveforms(
  bytes: Uint8Array,
  { pointFormat, recordBytes, start }: LasHeader,
): Generator<{ chunk: Uint8Array; count: number }, never> {
  const view = dataViewOver(bytes);
  const extraStart = STANDARD_BYTES[pointFormat];
  const waveLayer = pointFormat === 9 ? 9 : 11;
  const layerCount = waveLayer + 1 + recordBytes - extraStart;
  for (let at = start + 8; ; ) {
    const sizesStart = at + recordBytes + 4;
    const layerStarts = [sizesStart + 4 * layerCount];
    for (let i = 0; i < layerCount; i++) layerStarts.push(layerStarts[i] + view.getUint32(sizesStart + 4 * i, true));
    const end = layerStarts[layerCount];
    if (end > bytes.length) throw new RangeError('a chunk runs past the end');
    const chunk = Buffer.concat([
      bytes.subarray(at, at + extraStart - WAVEFORM_BYTES),
      bytes.subarray(at + extraStart, sizesStart + 4 * waveLayer),
      bytes.subarray(sizesStart + 4 * (waveLayer + 1), layerStarts[waveLayer]),
      bytes.subarray(layerStarts[waveLayer + 1], end),
    ]);
    yield { chunk, count: view.getUint32(at + recordBytes, true) };
    at = end;
  }
}
