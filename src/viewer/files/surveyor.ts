import { loadFrame } from '../../files/load-frame.ts';
import type { Survey } from '../../picture/survey.ts';
import { type Envelope, surveyKey } from '../../settings/envelope.ts';
import type { ViewerEvent, ViewerState } from '../state.ts';

/** Keeps a sequence's envelope up to date with its frames and the settings, while it plays. */
export class Surveyor {
  private readonly send: (event: ViewerEvent) => void;
  private survey?: Survey;
  private latest?: ViewerState;
  private surveyed?: { readonly sources: ViewerState['sources']; readonly key: string };
  private isBusy = false;

  constructor(send: (event: ViewerEvent) => void) {
    this.send = send;
  }

  /** New frames wait for the survey that is under way, as they may come faster than one can be done. */
  supply(state: ViewerState): void {
    this.latest = state;
    const { sources, choices } = state;
    if (this.isBusy || (this.surveyed?.sources === sources && this.surveyed.key === surveyKey(choices))) return;
    this.surveyed = { sources, key: surveyKey(choices) };
    this.isBusy = true;
    void this.run(state).then((envelope) => {
      this.isBusy = false;
      this.send({ type: 'envelope', envelope, isSurveyed: true });
    });
  }

  private async run({ sources, choices }: ViewerState): Promise<Envelope | undefined> {
    const { Survey, sampleOfFrames } = await import('../../picture/survey.ts');
    this.survey ??= new Survey();
    const key = surveyKey(choices);
    const isNew = choices.envelope?.key !== key;
    let [count, found]: [number, Envelope?] = [0];
    const load = (frame: ViewerState['sources'][number]) => loadFrame(frame, choices.watch === true);
    for await (const { envelope, error } of this.survey.of(sampleOfFrames(sources), choices, load)) {
      if (this.latest && surveyKey(this.latest.choices) !== key) return undefined;
      found = envelope;
      // The two ends are enough to start with. A bad frame is reported when its turn comes.
      if (!error && ++count === 2 && isNew) this.send({ type: 'envelope', envelope, isSurveyed: false });
    }
    return found;
  }
}
