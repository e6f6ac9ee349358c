import { LINEAR_OF_BYTE } from '../image/color.ts';
import { mix, smoothstep } from '../math/scalar.ts';
import { blueOf, type CellColor, greenOf, INDEXED, redOf } from './cell-color.ts';

// The chroma of pale and of vivid colors.
const PALE = 0.035;
const VIVID = 0.07;
const SATURATION_WEIGHT = 1.5;
// The cost of a dither's visible grain, against the error of its average. Cells are too large to blend colors well.
const LIGHTNESS_GRAIN = 0.05;
const COLOR_GRAIN = 0.7;

type Lab = readonly [lightness: number, a: number, b: number];

/** Oklab (Ottosson, 2020), where distance follows what the eye sees. */
function toLab(color: CellColor): Lab {
  const red = LINEAR_OF_BYTE[redOf(color)];
  const green = LINEAR_OF_BYTE[greenOf(color)];
  const blue = LINEAR_OF_BYTE[blueOf(color)];
  const l = Math.cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue);
  const m = Math.cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue);
  const s = Math.cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s,
  ];
}

/** Shows a color as a mix of two entries of a palette. */
export class Mixer {
  private readonly labs: Lab[];
  private readonly first: number;
  /** For six bits a channel, filled in as needed. The bytes are: one entry, the other, the other's share, and 1. */
  private readonly mixes = new Int32Array(1 << 18);
  // How far each entry is from the color being matched.
  private readonly lightness = new Float32Array(256);
  private readonly saturation = new Float32Array(256);
  private readonly hue = new Float32Array(256);

  /** Entries before `first` are not used. */
  constructor(palette: Int32Array, first: number) {
    this.labs = Array.from(palette, toLab);
    this.first = first;
  }

  /** With thresholds spread evenly from 0 to 1, the picks average to the color. */
  pick(color: CellColor, threshold: number): CellColor {
    const key = ((color >> 2) & 63) | ((color >> 4) & 0xfc0) | ((color >> 6) & 0x3f000);
    this.mixes[key] ||= this.withPartner(this.compareWith(toLab((color & 0xfcfcfc) | ((color >> 6) & 0x030303))));
    const pair = this.mixes[key];
    return INDEXED + ((((pair >> 16) & 255) > threshold * 255 ? pair >> 8 : pair) & 255);
  }

  /** Returns the nearest entry. A lighter or darker shade of the color differs in lightness alone. */
  private compareWith([targetLightness, targetA, targetB]: Lab): number {
    const { labs, lightness, saturation, hue } = this;
    const angle = Math.atan2(targetB, targetA);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const chroma = Math.hypot(targetA, targetB);
    const chromaPerLightness = chroma / (targetLightness || 1);
    // On a pale color, gray looks better than a wrong hue. On a vivid one it is the other way round.
    const vividness = smoothstep(PALE, VIVID, chroma);
    const hueWeight = mix(4, 1.4, vividness);
    const fadingWeight = mix(0.7, SATURATION_WEIGHT, vividness);
    let nearest = this.first;
    let least = Infinity;
    for (let i = this.first; i < labs.length; i++) {
      const lab = labs[i];
      lightness[i] = lab[0] - targetLightness;
      const excess = lab[1] * cos + lab[2] * sin - lab[0] * chromaPerLightness;
      saturation[i] = excess * (excess < 0 ? fadingWeight : SATURATION_WEIGHT);
      hue[i] = hueWeight * (lab[2] * cos - lab[1] * sin);
      const distance = lightness[i] ** 2 + saturation[i] ** 2 + hue[i] ** 2;
      if (distance >= least) continue;
      nearest = i;
      least = distance;
    }
    return nearest;
  }

  private withPartner(nearest: number): number {
    const { lightness, saturation, hue } = this;
    let partner = nearest;
    let partnerShare = 0;
    let bestGain = 0;
    for (let i = this.first; i < this.labs.length; i++) {
      const toLightness = lightness[i] - lightness[nearest];
      const toSaturation = saturation[i] - saturation[nearest];
      const toHue = hue[i] - hue[nearest];
      const colorSpan = toSaturation ** 2 + toHue ** 2;
      const along = -(toLightness * lightness[nearest] + toSaturation * saturation[nearest] + toHue * hue[nearest]);
      const share = along / (toLightness ** 2 + colorSpan);
      const gain = share * (along - (1 - share) * (LIGHTNESS_GRAIN * toLightness ** 2 + COLOR_GRAIN * colorSpan));
      if (!(share > 0 && gain > bestGain)) continue;
      partner = i;
      partnerShare = Math.round(share * 255);
      bestGain = gain;
    }
    // In palette order, so that the pattern does not flip where the partner becomes the nearer.
    if (partner < nearest) return partner | (nearest << 8) | ((255 - partnerShare) << 16) | (1 << 24);
    return nearest | (partner << 8) | (partnerShare << 16) | (1 << 24);
  }
}
