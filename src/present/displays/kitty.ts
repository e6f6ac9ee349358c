// The kitty graphics protocol: https://sw.kovidgoyal.net/kitty/graphics-protocol/
import { deflateSync } from 'node:zlib';
import type { PixelDisplay } from '../displays.ts';

const CHUNK_LENGTH = 4096;
const LIVE_IDS = [7401, 7402];
/** Below text and the backgrounds of its cells, so that labels show. */
const UNDER_TEXT = -(2 ** 30) - 1;

const command = (keys: string, payload = ''): string => `\x1b_G${keys},q=2;${payload}\x1b\\`;

const remove = (id: number): string => command(`a=d,d=I,i=${id}`);

function transmit(keys: string, payload: string): string {
  let codes = '';
  for (let at = 0; at < payload.length; at += CHUNK_LENGTH) {
    const more = `m=${at + CHUNK_LENGTH < payload.length ? 1 : 0}`;
    codes += command(at === 0 ? `${keys},${more}` : more, payload.slice(at, at + CHUNK_LENGTH));
  }
  return codes;
}

export const kitty: PixelDisplay = {
  encode({ width, height, data }, { columns, rows, live }) {
    const keys = `a=T,f=32,o=z,s=${width},v=${height},c=${columns},r=${rows},z=${UNDER_TEXT}`;
    const payload = deflateSync(data, { level: live && live.scale > 1 ? 1 : 6 }).toString('base64');
    if (!live) return transmit(keys, payload);
    // The old image goes only once the new one is up, so nothing flickers.
    const turn = live.frameNumber % 2;
    return transmit(`${keys},i=${LIVE_IDS[turn]},C=1`, payload) + remove(LIVE_IDS[1 - turn]);
  },
  cleanUp: LIVE_IDS.map(remove).join(''),
};
