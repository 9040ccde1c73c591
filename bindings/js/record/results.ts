import type { ProtocolState, Recording, RecordSpan, RulesState, SupervisorState, Via } from "../generated/huncho.js";
import type { Frame } from "../journal/frame.js";
import { FrameResults, type TimelineRow } from "../replay/replay.js";
import * as wasm from "../wasm/index.js";
import { sendBytes } from "../wasm/slots.js";

/** What a table, rules, a net or a supervisor would have done for one record. */
export interface RecordingResult {
  readonly record: Recording;
  readonly outcome: string;
  /** `enter` if a rule or a transition had a part in it. */
  readonly via: Via;
  /** Whether `outcome` is not the recorded one. */
  readonly changed: boolean;
}

/** One of a key's records in a replay. */
export interface RecordingTimelineRow extends RecordingResult {
  /** The record's place in the frame. */
  readonly index: number;
  /** For rules, a net or a supervisor: the state before this step in the replay, as `start` takes it. */
  readonly state?: RulesState | ProtocolState | SupervisorState;
}

/** The results of a replay on a frame. A row is built when it is asked for, and its `record` when that is read. */
export interface RecordingResults extends Iterable<RecordingResult> {
  readonly length: number;
  at(index: number): RecordingResult | undefined;
  /** Only the rows whose outcome changed. */
  changes(): IterableIterator<RecordingResult>;
  /** The places in the frame of the records whose outcome changed. */
  changedIndexes(): IterableIterator<number>;
  /** The row of the record at `index` in the frame, if that was replayed. */
  ofRecord(index: number): RecordingResult | undefined;
  /** The rows with the key of the record at `index` in the frame: its own, and up to `reach` on either side. */
  timeline(index: number, reach?: number): RecordingTimelineRow[];
}

/** @internal A replay keeps no states, so a timeline replays its key again to find them. */
export class RunResults extends FrameResults {
  readonly #frame: Frame;
  readonly #newFold: () => wasm.RecordingFold;

  constructor(newFold: () => wasm.RecordingFold, ...rest: ConstructorParameters<typeof FrameResults<string>>) {
    super(...rest);
    this.#frame = rest[0];
    this.#newFold = newFold;
  }

  override timeline(index: number, reach?: number): TimelineRow[] {
    const [rows, { reader, reread }] = [super.timeline(index, reach), this.#frame];
    const withStates: (TimelineRow & Pick<RecordingTimelineRow, "state">)[] = [];
    using fold = this.#newFold();
    for (const link of wasm.chainOf(reader, index)) {
      const [at, row] = [link >>> 1, rows[withStates.length]];
      if (!row) break;
      const bytes = reread(reader.span(at) as RecordSpan);
      reader.confirm(at, bytes);
      fold.push(at, sendBytes(bytes));
      if (at === row.index) withStates.push({ ...row, state: JSON.parse(fold.stateBefore() as string) });
    }
    return withStates;
  }
}
