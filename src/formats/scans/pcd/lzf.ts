// Marc Lehmann's LZF. A byte below 32 starts a run of literal bytes, and any other a copy of earlier output.
import { InputError } from '../../../base/errors.ts';
import type { Steps } from '../../../base/steps.ts';

/** Three bytes can stand for 264. */
const BEST_RATIO = 88;
const BYTES_IN_A_STEP = 1 << 14;

const damaged = (): InputError => new InputError('the compressed points are damaged');

export function* unpackLzf(packed: Uint8Array, size: number): Steps<Uint8Array> {
  if (size > BEST_RATIO * packed.length) throw damaged();
  const out = new Uint8Array(size);
  const place = { read: 0, written: 0 };
  while (place.read < packed.length) {
    unpackSome(packed, out, place);
    yield;
  }
  if (place.read !== packed.length || place.written !== size) throw damaged();
  return out;
}

/** Reading or writing past an end does nothing, and shows in `place`. */
function unpackSome(packed: Uint8Array, out: Uint8Array, place: { read: number; written: number }): void {
  let { read, written } = place;
  for (const end = Math.min(packed.length, read + BYTES_IN_A_STEP); read < end; ) {
    const control = packed[read++];
    if (control < 32) {
      for (let left = control; left >= 0; left--) out[written++] = packed[read++];
      continue;
    }
    const length = 2 + (control >> 5 === 7 ? 7 + packed[read++] : control >> 5);
    let from = written - 1 - (((control & 31) << 8) | packed[read++]);
    if (from < 0) throw damaged();
    for (let left = length; left > 0; left--) out[written++] = out[from++];
  }
  place.read = read;
  place.written = written;
}
