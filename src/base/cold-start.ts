/** From version 13 on, V8 has a quicker compiler that goes first, and nothing is gained. */
const v8 = Number.parseInt(process.versions.v8, 10) < 13 ? process.getBuiltinModule('node:v8') : undefined;

/**
 * For work that runs the renderer for the first time, and so mostly waits for V8's optimizer. That is done sooner if it
 * does not compile each loop's first round apart, and the renderer is no slower for it. The flag is set only meanwhile,
 * because V8 refuses all kept bytecode, even Node's own, while a flag differs.
 */
export function fromCold<Result>(work: () => Result): Result {
  v8?.setFlagsFromString('--no-turbo-loop-peeling');
  try {
    return work();
  } finally {
    v8?.setFlagsFromString('--turbo-loop-peeling');
  }
}
