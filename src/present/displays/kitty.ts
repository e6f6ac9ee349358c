// The kitty graphics protocol: https://sw.kovidgoyal.net/kitty/graphics-protocol/
import type { Image } from '../../image/image.ts';
import type { ImagePlacement, ImageRoute, PixelDisplay } from '../displays.ts';
import { BEGIN_FRAME, END_FRAME } from '../screen.ts';
import { LONGEST_SEQUENCE } from '../strips.ts';
import { placeholderRun, randomImageId } from './placeholders.ts';
import { pngPayload } from './png-payload.ts';

const CHUNK_LENGTH = 4096;
const CHUNKS_PER_PASSTHROUGH = Math.floor(LONGEST_SEQUENCE / CHUNK_LENGTH);
const LIVE_IDS = [7401, 7402];

const command = (keys: string, payload = ''): string => `\x1b_G${keys},q=2;${payload}\x1b\\`;

const remove = (id: number): string => command(`a=d,d=I,i=${id}`);

/** The commands that send an image and place it, over the text: under it, kitty 0.26 never clears the last one. */
function transmit(image: Image, placement: ImagePlacement, moreKeys: string): string[] {
  const { columns, rows, live } = placement;
  const keys = `a=T,s=${image.width},v=${image.height},c=${columns},r=${rows},${moreKeys}`;
  const path = live?.putInFile?.(image.data);
  if (path) return [command(`${keys},f=32,t=t`, Buffer.from(path).toString('base64'))];

  const payload = pngPayload(image, placement);
  const commands: string[] = [];
  for (let at = 0; at < payload.length; at += CHUNK_LENGTH) {
    const more = `m=${at + CHUNK_LENGTH < payload.length ? 1 : 0}`;
    commands.push(command(at === 0 ? `${keys},f=100,${more}` : more, payload.slice(at, at + CHUNK_LENGTH)));
  }
  return commands;
}

function direct(): PixelDisplay {
  let turn = 0;
  return {
    encode(image, placement) {
      // Left to kitty, the cursor would wrap after an image as wide as the screen, and scroll one row too many.
      if (!placement.live) return transmit(image, placement, 'C=1').join('') + '\n'.repeat(placement.rows - 1);
      // The old image goes only once the new one is up, so nothing flickers.
      turn = 1 - turn;
      return transmit(image, placement, `i=${LIVE_IDS[turn]},C=1`).join('') + remove(LIVE_IDS[1 - turn]);
    },
    removal: 'delete',
    cleanUp: LIVE_IDS.map(remove).join(''),
  };
}

/** Has tmux hand codes to the terminal outside it. */
function passThrough(commands: string[]): string {
  let codes = '';
  for (let at = 0; at < commands.length; at += CHUNKS_PER_PASSTHROUGH) {
    const group = commands.slice(at, at + CHUNKS_PER_PASSTHROUGH).join('');
    codes += `\x1bPtmux;${group.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;
  }
  return codes;
}

/** tmux knows nothing of the image, but it keeps and moves the placeholders like any text. */
function throughTmux(): PixelDisplay {
  const id = randomImageId();
  return {
    // The old image is gone from the first chunk on, so the terminal must hold its screen until the last.
    encode: (image, placement) => passThrough([BEGIN_FRAME, ...transmit(image, placement, `i=${id},U=1`), END_FRAME]),
    removal: 'cover',
    placeholders: (column, row, width) => placeholderRun(id, column, row, width),
    cleanUp: passThrough([remove(id)]),
  };
}

export const kitty = ({ isInTmux }: ImageRoute): PixelDisplay => (isInTmux ? throughTmux() : direct());
