import { appendFileSync, existsSync, statSync } from 'node:fs';
import { readdir, rm, truncate, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError, HonyakuError, onFile } from '@honyaku/common';
import { FORMAT_VERSION } from '../model/config.js';
import type { Network } from '../model/network.js';
import type { Weights } from '../model/parameters.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { readWhole, writeWhole } from '../storage/files.js';
import { checkWeights, saveWeights, WEIGHTS } from '../storage/model-folder.js';
import { readSafetensors, writeSafetensors } from '../storage/safetensors.js';
import { parseVersionedJson } from '../storage/versioned-json.js';
import type { TrainingEvent } from '../training/events.js';
import type { Learner } from '../training/replica.js';
import { CHOOSE_ANOTHER, claimFolder, METRICS, RUN, TENSORBOARD, TRAINING } from './claim-folder.js';
import { firstDifference, type Identity } from './identity.js';
import { runSchema, stateSchema, type FinalResult, type RunState } from './state.js';
import { EventFiles } from './tensorboard.js';

const CHECKPOINT = 'checkpoint.safetensors';
const snapshotName = (step: number) => `step-${step}.safetensors`;

/**
 * The files of one run. Each is replaced whole, and the checkpoint last: whatever it names is on disk before it is,
 * and is deleted only after a later one has replaced it.
 */
export class RunFolder {
  /** Set if the run has ended already. */
  result?: FinalResult;
  resumable = false;
  private readonly eventFiles: EventFiles;

  private constructor(
    readonly out: string,
    private readonly identity: Identity,
    private readonly lock: FileHandle,
  ) {
    this.eventFiles = new EventFiles(join(out, TENSORBOARD));
  }

  static async open(out: string, identity: Identity): Promise<RunFolder> {
    const folder = new RunFolder(out, identity, await claimFolder(out));
    try {
      await folder.inspect();
      return folder;
    } catch (error) {
      await folder.close();
      throw error;
    }
  }

  private async inspect(): Promise<void> {
    const { out } = this;
    if (!existsSync(this.path(RUN))) return;
    const refusal = (cause: string, cure = '') =>
      new HonyakuError('training', `${out} ${cause}; ${CHOOSE_ANOTHER}${cure}.`);
    const json = (await readWhole(this.path(RUN))).toString();
    const { identity, result } = parseVersionedJson(runSchema, json, this.path(RUN));
    this.resumable = existsSync(this.path(CHECKPOINT));
    // A run that never reached its first checkpoint left nothing to lose.
    if (!result && !this.resumable && !existsSync(join(out, WEIGHTS))) return;

    const fromIt = `, with --from ${out} to go on from its model`;
    const difference = firstDifference(identity, this.identity);
    if (difference) throw refusal(`holds another run, which differs in ${difference}`, fromIt);
    if (!result && !this.resumable) throw refusal('has lost its checkpoint', fromIt);
    if (!result) return;
    await readSafetensors(join(out, WEIGHTS)).catch(() => {
      throw refusal(
        `holds this run, which has ended, but its ${WEIGHTS} is missing or damaged`,
        ', or delete the folder',
      );
    });
    this.result = result;
    await this.prune([]);
  }

  close(): Promise<void> {
    return this.lock.close();
  }

  /** Marks the folder as this run's. */
  begin(): Promise<void> {
    return this.writeRun();
  }

  /** Records the end, and deletes what only resuming needed. */
  async finish(result: FinalResult): Promise<void> {
    await this.writeRun(result);
    await this.prune([]);
  }

  log(event: TrainingEvent): void {
    const writing = (name: string, write: (path: string) => void) => {
      try {
        write(join(this.out, name));
      } catch (error) {
        throw explainFileError(error, 'write', join(this.out, name));
      }
    };
    writing(METRICS, (path) => appendFileSync(path, `${JSON.stringify(event)}\n`));
    writing(TENSORBOARD, () => this.eventFiles.write(event));
  }

  /** Drops the metrics of the steps that will be taken again. */
  async rewindLog({ metricsBytes }: RunState): Promise<void> {
    const path = join(this.out, METRICS);
    if (this.loggedBytes() > metricsBytes) await onFile('write', path, () => truncate(path, metricsBytes));
  }

  saveModel(network: Network, weights: Weights): Promise<void> {
    return saveWeights(this.out, network, weights);
  }

  saveSnapshot(step: number, weights: Weights): Promise<void> {
    return writeSafetensors(this.path(snapshotName(step)), weights);
  }

  async loadSnapshot(step: number): Promise<Weights> {
    return (await readSafetensors(this.path(snapshotName(step)))).tensors;
  }

  async saveCheckpoint({ weights, optimizerState }: Required<Learner>, state: RunState): Promise<void> {
    const metadata = { state: JSON.stringify({ ...state, metricsBytes: this.loggedBytes() }) };
    await writeSafetensors(this.path(CHECKPOINT), joinGroups({ weights, optimizerState }), metadata);
    await this.prune([CHECKPOINT, ...[...state.snapshots, state.best?.step ?? 0].map(snapshotName)]);
  }

  async loadCheckpoint(network: Network): Promise<{ learner: Learner; state: RunState }> {
    const path = this.path(CHECKPOINT);
    const { tensors, metadata } = await readSafetensors(path);
    const state = parseVersionedJson(stateSchema, metadata.state, path);
    const weights = checkWeights(network, takeGroup(tensors, 'weights'), path);
    return { learner: { weights, optimizerState: takeGroup(tensors, 'optimizerState') }, state };
  }

  private path(name: string): string {
    return join(this.out, TRAINING, name);
  }

  private loggedBytes(): number {
    return statSync(join(this.out, METRICS), { throwIfNoEntry: false })?.size ?? 0;
  }

  private writeRun(result?: FinalResult): Promise<void> {
    const run = { formatVersion: FORMAT_VERSION, identity: this.identity, result };
    return writeWhole(this.path(RUN), `${JSON.stringify(run, null, 2)}\n`);
  }

  private async prune(kept: string[]): Promise<void> {
    const ours = (await readdir(this.path(''))).filter((name) =>
      /^(checkpoint|step-\d+)\.safetensors(\.partial)?$/.test(name),
    );
    await Promise.all(ours.filter((name) => !kept.includes(name)).map((name) => rm(this.path(name))));
  }
}
