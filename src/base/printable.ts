const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Without the characters that could command a terminal, break a line or reorder what follows. */
export const printable = (text: string): string => text.replace(UNPRINTABLE, '');
