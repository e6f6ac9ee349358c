// A link is a wire of some speed and a delay. A frame leaves the wire when those before it have and its own bytes
// have passed, and is acknowledged a round trip later. The pacer measures both, and offers the next frame just
// before the wire runs dry. Times are in milliseconds.

import { mix } from '../math/scalar.ts';

/** A moment, and how long the program had by then spent waiting for input. */
export interface Moment {
  readonly time: number;
  readonly idle: number;
}

interface Sent extends Moment {
  /** 0 for a bare request, which measures the round trip. */
  readonly bytes: number;
}

const SHORTEST_FRAME = 1000 / 60;
/** A terminal silent for this long may never answer, and gets frames at a fixed rate. */
const SILENCE = 500;
const UNPACED_FRAME = 1000 / 30;
/** When answers stop, one frame goes out this often, in case one was lost. */
const STALL = 3000;
/** After a pause this long, the round trip is measured again. */
const PAUSE = 1000;
/** Measuring it in mid-motion empties the wire, so that is done no more often than this. */
const PROBE_INTERVAL = 5000;
const SPEED_SAMPLES = 9;
/** Smaller frames pass too quickly to time. */
const SMALLEST_SAMPLE = 1500;
/** Bytes a millisecond, from which on nothing is held back: 48 Mbit/s. */
const FAST = 6000;
/** What a frame gets on top of its share at the full frame rate. So a slower link lowers both rate and detail. */
const BASE_BUDGET = 7000;
const MAX_TRACKED = 256;

export class Pacer {
  /** Bytes a millisecond. */
  private speed = Infinity;
  /** The most since the round trip was measured. */
  private peakSpeed = 0;
  private roundTrip = 0;
  private knowsRoundTrip = false;
  private probedAt = 0;
  /** How long the program works on a frame. */
  private drawTime = 0;
  private readonly speeds: number[] = [];
  private readonly inFlight: Sent[] = [];
  private last: Sent | undefined;
  private firstSentAt = Infinity;
  private answeredAt: number | undefined;
  private wireFreeAt = 0;

  get unanswered(): number {
    return this.inFlight.length;
  }

  /** How long the answers still under way are worth waiting for. */
  patience(now: number): number {
    if (this.answeredAt === undefined) return Math.max(Math.min(this.firstSentAt, now) + SILENCE - now, 0);
    return STALL + Math.max(this.wireFreeAt - now, 0);
  }

  /** Whether a bare request should go ahead of the next frame. */
  wantsProbe(now: number): boolean {
    return this.inFlight.length === 0 && (!this.knowsRoundTrip || now - (this.last?.time ?? 0) > PAUSE);
  }

  sent(bytes: number, { time, idle }: Moment): void {
    const { last } = this;
    if (last?.bytes) this.drawTime = mix(this.drawTime, Math.min(time - last.time - (idle - last.idle), 40), 0.2);
    this.last = { bytes, time, idle };
    if (this.inFlight.length < MAX_TRACKED) this.inFlight.push(this.last);
    this.firstSentAt = Math.min(this.firstSentAt, time);
    this.wireFreeAt = Math.max(this.wireFreeAt, time) + bytes / this.speed;
  }

  acknowledged(now: Moment): void {
    const sent = this.inFlight.shift();
    if (!sent) return;
    const elapsed = now.time - sent.time;
    const busy = elapsed - (now.idle - sent.idle);
    // An answer that came while the program was busy was read late, and says little of the link.
    if (sent.bytes === 0 && busy < 10 + elapsed / 10) {
      this.roundTrip = elapsed;
      this.knowsRoundTrip = true;
      this.probedAt = now.time;
      this.peakSpeed = 0;
    }
    this.roundTrip = Math.min(this.roundTrip, elapsed);
    if (sent.bytes >= SMALLEST_SAMPLE && this.knowsRoundTrip) this.measureSpeed(sent, now);
    this.answeredAt = now.time;

    this.wireFreeAt = now.time - this.roundTrip;
    for (const { time, bytes } of this.inFlight) this.wireFreeAt = Math.max(this.wireFreeAt, time) + bytes / this.speed;
  }

  /** When the next frame may go, unless an answer brings that forward. */
  get readyAt(): number {
    const { last, inFlight, roundTrip } = this;
    if (!last || inFlight.length === 0) return 0;
    if (this.answeredAt === undefined) return Math.max(this.firstSentAt + SILENCE, last.time + UNPACED_FRAME);
    const frameTime = Math.max(last.bytes / this.speed, SHORTEST_FRAME);
    const isUntried = !this.knowsRoundTrip || (this.speeds.length === 0 && last.bytes >= SMALLEST_SAMPLE);
    const room = isUntried ? 1 : 2 + roundTrip / frameTime;
    if (inFlight.length >= room) return Math.max(this.wireFreeAt, last.time) + STALL;
    const jitter = 5 + roundTrip / 16;
    return this.wireFreeAt - this.drawTime - jitter;
  }

  /** The most bytes that a frame sent now should have. */
  budget(now: number): number {
    const { speed } = this;
    if (speed >= FAST) return Infinity;
    const steady = Math.min(BASE_BUDGET + speed * SHORTEST_FRAME, speed * 250);
    // Frames that come less often than the link could take them may be larger.
    return Math.max(steady, 0.75 * speed * Math.min(now - (this.last?.time ?? 0), 100));
  }

  private measureSpeed(sent: Sent, now: Moment): void {
    const onWire = now.time - Math.max(sent.time + this.roundTrip, this.answeredAt ?? 0);
    const speed = sent.bytes / Math.max(onWire, 0.01);
    const wasReadLate = now.idle - (this.last?.idle ?? 0) < 1;
    this.speeds.push(wasReadLate ? Math.max(speed, Math.min(1.1 * this.speed, FAST)) : speed);
    if (this.speeds.length > SPEED_SAMPLES) this.speeds.shift();
    this.speed = this.speeds.toSorted((a, b) => a - b)[(this.speeds.length - 1) >> 1];
    this.peakSpeed = Math.max(this.peakSpeed, Math.min(this.speed, FAST));
    // A longer round trip looks just like a slower wire, and only a bare request tells them apart.
    if (this.speed < 0.75 * this.peakSpeed && now.time - this.probedAt > PROBE_INTERVAL) this.knowsRoundTrip = false;
  }
}
