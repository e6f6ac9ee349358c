// One mipmap from the channels of several.

import { LINEAR_OF_BYTE } from '../image/color.ts';
import { createImage, hasClearPixels, type Image } from '../image/image.ts';
import type { Texture } from '../image/texture.ts';

const ALPHA = 3;
const GREEN = 1;

/** How a number from 0 to 1 is read from a picture: its channel's value times `scale`, plus `bias`. */
export interface ChannelRead {
  /** 0 to 3 for red to alpha. Without one, it is alpha if the picture uses any, and else brightness. */
  readonly index?: number;
  readonly scale?: number;
  readonly bias?: number;
  /** Whether the value is first decoded from sRGB. */
  readonly isSrgb?: boolean;
}

export interface Channel extends ChannelRead {
  readonly texture?: Texture;
  /** The value where there is no picture. The default is 1. */
  readonly standIn?: number;
}

/** Red, green, blue and alpha. One that is undefined is not used, and may hold anything. */
export type Channels = readonly (Channel | undefined)[];

const isAsStored = ({ index, scale = 1, bias = 0, isSrgb }: Channel, place: number): boolean =>
  index === place && scale === 1 && bias === 0 && !isSrgb;

/** It has the sizes of the most detailed source, up to `maxPixels`. A picture that is already packed so is not copied. */
export function packChannels(channels: Channels, maxPixels: number): Image[] {
  const mipmaps = channels.map((channel) => channel?.texture?.levels ?? []);
  const sizes = mipmaps.reduce((most, each) => (each.length >= most.length ? each : most), [createImage(1, 1)]);
  if (channels.every((channel, k) => !channel || (mipmaps[k] === sizes && isAsStored(channel, k)))) return sizes;
  const packed = sizes
    .filter(({ width, height }) => width * height <= Math.max(1, maxPixels))
    .map(({ width, height }) => createImage(width, height));
  for (const { data } of packed) data.fill(255);
  for (const [to, channel] of channels.entries()) {
    if (!channel) continue;
    const levels = mipmaps[to].length > 0 ? mipmaps[to] : [createImage(1, 1)];
    const table = mipmaps[to].length > 0 ? byteTable(channel) : Uint8ClampedArray.of(255 * (channel.standIn ?? 1));
    const from = channel.index ?? (hasClearPixels(levels[0]) ? ALPHA : GREEN);
    // Mipmaps end alike, at one pixel.
    for (const [level, image] of packed.entries())
      copyChannel(levels[Math.max(0, levels.length - packed.length + level)], from, table, image, to);
  }
  return packed;
}

const byteTable = ({ scale = 1, bias = 0, isSrgb }: ChannelRead): Uint8ClampedArray =>
  Uint8ClampedArray.from(LINEAR_OF_BYTE, (linear, byte) => 255 * ((isSrgb ? linear : byte / 255) * scale + bias));

/** Each pixel takes the nearest of the source's. */
function copyChannel(source: Image, from: number, table: Uint8ClampedArray, target: Image, to: number): void {
  const { width, height, data } = target;
  const columns = Int32Array.from(
    { length: width },
    (_, x) => 4 * Math.floor(((x + 0.5) * source.width) / width) + from,
  );
  for (let y = 0, at = to; y < height; y++) {
    const row = 4 * source.width * Math.floor(((y + 0.5) * source.height) / height);
    for (let x = 0; x < width; x++, at += 4) data[at] = table[source.data[row + columns[x]]];
  }
}
