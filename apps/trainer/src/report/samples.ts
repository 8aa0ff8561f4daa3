import { attentionMaps, directionFor, type AttentionMap, type Model } from '@honyaku/core-transformer';
import type { Execution } from '@honyaku/engine';
import { canParse, ModelParser, type Arc } from '@honyaku/syncsyntax';
import { spansOf } from '../commands/align-words.js';
import { withContexts } from '../experiment/file/oracle.js';
import { labelOf } from '../experiment/results/table.js';
import { loadModelWith } from '../plugins.js';
import { MOST } from './limits.js';
import { unlessUnreadable, type Runner, type System, type Trial } from './subject.js';

/** What one model does inside on one sentence. */
export interface Sample {
  index: number;
  source: string;
  target: string;
  maps: AttentionMap[];
  arcs?: Arc[];
}

export interface Sampled {
  label: string;
  samples: Sample[];
}

const [FEWEST_WORDS, MOST_WORDS] = [5, 16];

/** Sentences from across the test set, of a length that makes a readable picture if there are any such. */
function chooseSentences({ requests, systems }: Trial, words: string[][]): number[] {
  const isShort = (index: number) =>
    [requests[index].source, ...systems.map(({ outputs }) => outputs[0][index])].every(
      (text) => text.length <= MOST.characters,
    );
  const usable = [...words.keys()].filter((index) => words[index].length > 0 && isShort(index));
  const readable = usable.filter((index) => words[index].length >= FEWEST_WORDS && words[index].length <= MOST_WORDS);
  const shortest = () => usable.sort((a, b) => words[a].length - words[b].length).slice(0, MOST.samples);
  const pool = readable.length >= MOST.samples ? readable : shortest();
  const size = Math.min(MOST.samples, pool.length);
  return Array.from({ length: size }, (_, place) => pool[Math.floor(((place + 0.5) * pool.length) / size)]);
}

/** The requests as the row's model met them, with their context spelt out, so that each can be run alone. */
function requestsAsMet({ requests, references }: Trial, { row, outputs }: System, { network }: Model) {
  const { input } = directionFor(network, { direction: requests[0].direction });
  const readsContext = network.plugins.some(
    ({ accepts, carriesFrom = input }) => accepts?.includes('context') && carriesFrom === input,
  );
  return readsContext ? withContexts(requests, row.oracle === true ? references[0] : outputs[0]) : requests;
}

async function sampleModel(
  trial: Trial,
  system: System,
  model: Model,
  chosen: number[],
  words: string[][],
  execution: Execution,
) {
  const met = requestsAsMet(trial, system, model);
  const requests = chosen.map((index) => ({ ...met[index], document: undefined, target: system.outputs[0][index] }));
  const maps = await attentionMaps(model, requests, execution);
  const parser = canParse(model) ? new ModelParser(model, requests[0], execution) : undefined;
  const toParse = chosen.map((index, place) => ({
    ...requests[place],
    words: spansOf(met[index].source, words[index]),
  }));
  const trees = parser && (await parser.parse(toParse).finally(() => parser.dispose()));
  return requests.map(({ source, target }, place) => ({
    index: chosen[place],
    source,
    target,
    maps: maps[place],
    arcs: trees?.[place],
  }));
}

/** Runs each model on the same few sentences. `words` holds the words of each source. */
export async function sampleModels(
  trial: Trial,
  words: string[][],
  runner: Runner,
  notes: string[],
): Promise<Sampled[]> {
  const chosen = chooseSentences(trial, words);
  if (chosen.length === 0) return [];
  const byModel = Map.groupBy(
    trial.systems.filter(({ model }) => model),
    ({ model, row }) => `${row.oracle === true} ${model}`,
  );
  const sampled: Sampled[] = [];
  for (const [system] of byModel.values()) {
    const label = labelOf(system.row);
    const samples = await unlessUnreadable(`the attention of "${label}" on "${trial.name}"`, notes, async () =>
      sampleModel(trial, system, await loadModelWith(system.model!, runner.plugins), chosen, words, runner.execution),
    );
    if (samples) sampled.push({ label, samples });
  }
  return sampled;
}
