export interface Traffic {
  readonly framesPerSecond: number;
  readonly bytesPerSecond: number;
}

const PERIOD_MS = 500;

/** Counts what is sent. The figures change twice a second, which is slow enough to read. */
export class Meter {
  traffic: Traffic = { framesPerSecond: 0, bytesPerSecond: 0 };
  private since = -Infinity;
  private lastAt = -Infinity;
  private frames = 0;
  private bytes = 0;

  count(bytes: number, now: number): void {
    const wasResting = now - this.lastAt > 2 * PERIOD_MS;
    this.lastAt = now;
    this.frames++;
    this.bytes += bytes;
    if (!wasResting && now - this.since < PERIOD_MS) return;
    const seconds = (now - this.since) / 1000;
    if (!wasResting) this.traffic = { framesPerSecond: this.frames / seconds, bytesPerSecond: this.bytes / seconds };
    this.since = now;
    this.frames = 0;
    this.bytes = 0;
  }
}
