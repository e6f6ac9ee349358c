export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A fault in the input. Its message is one line with the place and the cause; `files` puts the file's name first. */
export class InputError extends Error {}

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}
