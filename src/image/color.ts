/** Linear light: 0 is none and 1 is the screen's full. */
export type Rgb = readonly [red: number, green: number, blue: number];

export const BLACK: Rgb = [0, 0, 0];
export const WHITE: Rgb = [1, 1, 1];

/** The sRGB transfer function of IEC 61966-2-1, from 0..1 to 0..1. */
export const srgbToLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

/** From sRGB channels in 0..1. */
export const fromSrgb = (red: number, green: number, blue: number): Rgb => [
  srgbToLinear(red),
  srgbToLinear(green),
  srgbToLinear(blue),
];

/** The linear value of each sRGB byte. */
export const LINEAR_OF_BYTE = new Float32Array(256).map((_, byte) => srgbToLinear(byte / 255));

// Even in the darks, where sRGB is steepest, one step is a fifth of a byte.
const LINEAR_STEPS = 16_384;
const BYTE_OF_STEP = new Uint8Array(LINEAR_STEPS + 1);
for (let byte = 1; byte < 256; byte++) {
  BYTE_OF_STEP.fill(byte, Math.ceil(srgbToLinear((byte - 0.5) / 255) * LINEAR_STEPS));
}

/** The sRGB byte of a linear value, clamped. NaN gives 0. */
export const linearToByte = (value: number): number =>
  value >= 1 ? 255 : value > 0 ? BYTE_OF_STEP[(value * LINEAR_STEPS + 0.5) | 0] : 0;

/** The four bytes of an image's pixel in this color. */
export const opaquePixel = (color: Rgb): Uint8Array => Uint8Array.of(...color.map(linearToByte), 255);

/** Relative luminance, with the weights of ITU-R BT.709. */
export const luminance = (red: number, green: number, blue: number): number =>
  0.2126 * red + 0.7152 * green + 0.0722 * blue;

export const isBlack = (color: Rgb): boolean => color.every((channel) => channel === 0);

/** Whether dark ink shows better on this color than light ink. */
export const isLight = (color: Rgb): boolean => luminance(...color) > 0.3;
