// The layout of a Gaussian splat's numbers in a mesh's `splats` and `harmonics`.

/** The covariance as xx, xy, xz, yy, yz and zz, then the color as it is stored, in sRGB, and the opacity. */
export const SPLAT_WIDTH = 10;
export const SPLAT_COLOR = 6;
export const SPLAT_OPACITY = 9;

/** The spherical harmonic of degree 0, 1 / (2√π), which scales a splat's base color. */
export const HARMONIC_0 = 0.28209479177387814;
/** Degrees 1 to 3 have this many coefficients. Those of red come first, then those of green and of blue. */
export const HARMONIC_COUNT = 15;
