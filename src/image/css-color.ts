import colorString from 'color-string';
import { fromSrgb, linearToByte, type Rgb } from './color.ts';

/** CSS Color 4, section 7.1. The hue is in degrees, and all else is 0 to 1. */
function srgbOfHsl(hue: number, saturation: number, lightness: number): number[] {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((offset) => {
    const hour = (offset + hue / 30) % 12;
    return lightness - reach * Math.max(-1, Math.min(hour - 3, 9 - hour, 1));
  });
}

/** CSS Color 4, section 8.1: the pure hue, mixed with white and black. */
function srgbOfHwb(hue: number, white: number, black: number): number[] {
  const total = Math.max(1, white + black);
  return srgbOfHsl(hue, 1, 0.5).map((pure) => (pure * (total - white - black) + white) / total);
}

const SRGB_OF_MODEL = {
  rgb: (channels: number[]) => channels.map((byte) => byte / 255),
  hsl: ([hue, saturation, lightness]: number[]) => srgbOfHsl(hue, saturation / 100, lightness / 100),
  hwb: ([hue, white, black]: number[]) => srgbOfHwb(hue, white / 100, black / 100),
};

/** A CSS name, hex code, `rgb()`, `hsl()` or `hwb()` as linear light. A color that is not opaque has no such value. */
export function parseColor(text: string): Rgb | undefined {
  const color = colorString.get(text.trim());
  if (color?.value[3] !== 1 || color.value.some(Number.isNaN)) return undefined;
  const [red, green, blue] = SRGB_OF_MODEL[color.model](color.value);
  return fromSrgb(red, green, blue);
}

/** Such as `#ff8000`. */
export const formatColor = (color: Rgb): string =>
  `#${color.map((channel) => linearToByte(channel).toString(16).padStart(2, '0')).join('')}`;
