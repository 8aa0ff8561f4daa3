import type { Arc } from '@honyaku/syncsyntax';
import { hint, html, picker } from '../html.js';
import type { Sampled } from '../samples.js';
import { languagesOf, type Trial } from '../subject.js';

// In pixels.
const [LEVEL, GAP, BELOW] = [22, 22, 30];
const widthOf = (word: string) => [...word].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 16 : 9), GAP);

/** How high each word's arc must be to pass over those inside it. A root's is 0. */
function levelsOf(arcs: Arc[]): number[] {
  const spans = arcs.flatMap(({ head }, word) =>
    head < 0 ? [] : { word, left: Math.min(word, head), right: Math.max(word, head) },
  );
  const levels = arcs.map(() => 0);
  for (const { word, left, right } of spans.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    const inside = spans.filter((other) => other.left >= left && other.right <= right);
    levels[word] = 1 + Math.max(...inside.map((other) => levels[other.word]));
  }
  return levels;
}

function drawTree(arcs: Arc[], language?: string) {
  let width = 0;
  const centres = arcs.map(({ text }) => (width += widthOf(text)) - widthOf(text) / 2);
  const levels = levelsOf(arcs);
  const ground = (Math.max(...levels) + 1) * LEVEL;
  const drawn = arcs.map(({ text, head, weight }, word) => {
    const [x, top] = [centres[word], ground - (4 / 3) * LEVEL * levels[word]];
    const from = head < 0 ? x : centres[head] + 6 * Math.sign(word - head);
    const line = head < 0 ? `M${x} 4V${ground}` : `M${from} ${ground}C${from} ${top} ${x} ${top} ${x} ${ground}`;
    const title = `${arcs[head]?.text ?? 'root'} → ${text}${weight === undefined ? '' : `: ${weight.toFixed(2)}`}`;
    const style =
      weight === undefined
        ? html`opacity="0.5" stroke-dasharray="3 3"`
        : html`opacity="${(0.3 + 0.7 * weight).toFixed(2)}"`;
    return html`<g ${style}
        ><title>${title}</title><path d="${line}" /><path class="tip" d="M${x} ${ground + 2}l-4 -8h8z" /></g
      ><text x="${x}" y="${ground + 20}">${text}</text>`;
  });
  return html`<div class="scroll">
    <svg class="tree" lang="${language}" width="${width}" height="${ground + BELOW}">${drawn}</svg>
  </div>`;
}

export function arcsSection(trial: Trial, sampled: Sampled[]) {
  const parsers = sampled.filter(({ samples }) => samples[0].arcs);
  if (parsers.length === 0) return undefined;
  const [language] = languagesOf(trial);
  const cards = ({ samples }: Sampled) =>
    samples.map(
      ({ index, arcs }) =>
        html`<article class="card">
          <header>Sentence ${index + 1}</header>
          ${drawTree(arcs!, language)}
        </article>`,
    );
  return [
    hint(
      "The likeliest tree under the encoder's syntax head. An arrow runs from a word to its dependent, and is fainter if it had less attention. A dashed one joins words that share a token.",
    ),
    picker(
      'Model',
      parsers.map((model) => [model.label, cards(model)]),
    ),
  ];
}
