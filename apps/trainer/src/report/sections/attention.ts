import type { AttentionMap } from '@honyaku/core-transformer';
import { hint, html, picker, sentence } from '../html.js';
import { MOST } from '../limits.js';
import type { Sample, Sampled } from '../samples.js';
import { languagesOf, type Trial } from '../subject.js';

/** What assets/report.js draws: a byte for each weight. A long memory keeps its end, and a long translation its start. */
function packed({ read, written, layers }: AttentionMap) {
  const [columns, rows] = [read.slice(-MOST.tokens), written.slice(0, MOST.tokens)];
  const skipped = read.length - columns.length;
  const bytesOf = (weights: Float32Array) =>
    Uint8Array.from({ length: rows.length * columns.length }, (_, cell) =>
      Math.round(255 * weights[Math.floor(cell / columns.length) * read.length + skipped + (cell % columns.length)]),
    );
  return { columns, rows, layers: layers.slice(-MOST.layers).map((weights) => bytesOf(weights).toBase64()) };
}

function figure(map: AttentionMap, language?: string) {
  const isCut = Math.max(map.read.length, map.written.length) > MOST.tokens;
  const caption = `${map.memory === 'cross' ? 'Source' : map.memory}${isCut ? `, cut to ${MOST.tokens} tokens a side` : ''}`;
  return html`<figure>
    <figcaption>${caption}</figcaption>
    <div class="scroll" lang="${language}" data-map="${JSON.stringify(packed(map))}"></div>
  </figure>`;
}

function card({ index, source, target, maps }: Sample, [from, to]: (string | undefined)[]) {
  const texts = html`<p>${sentence(source, from)}<br />${sentence(target, to)}</p>`;
  const figures = maps.map((map) => figure(map, map.memory === 'cross' ? from : undefined));
  return html`<article class="card">
    <header>Sentence ${index + 1}</header>
    ${texts}
    <div class="maps">${figures}</div>
  </article>`;
}

function panel(trial: Trial, { samples }: Sampled) {
  const depth = samples[0].maps[0]?.layers.length ?? 0;
  const layers = Array.from({ length: depth }, (_, layer) => layer + 1).slice(-MOST.layers);
  // The last layer but one tends to align best.
  const options = layers.map((layer) => html`<option ${layer === depth - 1 && 'selected'}>${layer}</option>`);
  const cards = samples.map((sample) => card(sample, languagesOf(trial)));
  return html`<div class="attention">
    <label
      >Decoder layer
      <select autocomplete="off">
        ${options}
      </select></label
    >
    <div class="maps">${cards}</div>
  </div>`;
}

export function attentionSection(trial: Trial, sampled: Sampled[]) {
  if (sampled.length === 0) return undefined;
  return [
    hint(
      "Each row is a token of the translation, and shows where the decoder looked as it wrote it: the mean of one layer's heads. Point at a cell for its weight.",
    ),
    picker(
      'Model',
      sampled.map((model) => [model.label, panel(trial, model)]),
    ),
  ];
}
