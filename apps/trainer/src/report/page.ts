import { hash } from 'node:crypto';
import { raw } from 'hono/html';
import { readAsset } from '../assets.js';
import { isUnspacedJapanese, parseWords, spaceWords } from '../commands/align-words.js';
import { version } from '../version.js';
import { hint, html, palette, picker, type Content, type Palette } from './html.js';
import { MOST } from './limits.js';
import { sampleModels } from './samples.js';
import { arcsSection } from './sections/arcs.js';
import { attentionSection } from './sections/attention.js';
import { choicesSection } from './sections/choices.js';
import { curvesSection } from './sections/curves.js';
import { lengthsSection } from './sections/lengths.js';
import { scoresSection } from './sections/scores.js';
import { sentencesSection } from './sections/sentences.js';
import type { Runner, Subject } from './subject.js';

/** Tells a report from a user's own file. */
export const GENERATOR = '<meta name="generator" content="honyaku report" />';

/** The sections that have a panel for each test set, by their titles. */
async function trialSections({ trials, notes }: Subject, runner: Runner, colourOf: Palette) {
  const reranked = trials.flatMap(({ systems }) => systems.filter(({ explanations }) => explanations));
  const sections = new Map<string, [string, Content][]>();
  for (const trial of trials.filter(({ systems }) => systems.length > 0)) {
    const sources = trial.requests.map(({ source }) => source);
    const words = spaceWords(sources, isUnspacedJapanese(sources) ? 'japanese' : 'spaces', trial.name).map(parseWords);
    const sampled = await sampleModels(trial, words, runner, notes);
    const parts = {
      'By length': lengthsSection(trial, words, colourOf),
      Sentences: sentencesSection(trial),
      Attention: attentionSection(trial, sampled),
      Dependencies: arcsSection(trial, sampled),
      Reranking: await choicesSection(trial, MOST.choiceBytes / reranked.length, notes),
    };
    for (const [title, part] of Object.entries(parts)) {
      const panels = sections.getOrInsert(title, []);
      if (part) panels.push([trial.name, part]);
    }
  }
  return [...sections].map(
    ([title, panels]) => [title, trials.length > 1 ? picker('Test set', panels) : panels[0]?.[1]] as const,
  );
}

/** The whole report. It asks for nothing outside itself, and its policy lets no other script run. */
export async function page(subject: Subject, runner: Runner): Promise<string> {
  const colourOf = palette();
  const sections = [
    ['Scores', scoresSection(subject, colourOf)] as const,
    ['Training', await curvesSection(subject, colourOf)] as const,
    ...(await trialSections(subject, runner, colourOf)),
  ].flatMap(([title, content]) => (content ? { title, content, id: title.toLowerCase().replace(' ', '-') } : []));

  // A browser hashes a script after it has made each line end LF.
  const script = ['uplot/dist/uPlot.iife.min.js', '../assets/report.js']
    .map(readAsset)
    .join('\n')
    .replaceAll('\r\n', '\n');
  const style = ['uplot/dist/uPlot.min.css', '../assets/report.css'].map(readAsset).join('\n');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash('sha256', script, 'base64')}'`;
  const { title, description } = subject.results;
  const document = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        ${raw(GENERATOR)}
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${raw(`<style>${style}</style>`)}
      </head>
      <body>
        <header>
          <h1>${title}</h1>
          ${description && html`<p>${description}</p>`}${subject.notes.map((note) => html`<p class="note">${note}</p>`)}
        </header>
        <nav>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
        <main>
          ${sections.map(
            ({ id, title, content }) =>
              html`<section id="${id}">
                <h2>${title}</h2>
                ${content}
              </section>`,
          )}
        </main>
        <footer>${hint(`Written by Honyaku ${version}.`)}</footer>
        ${raw(`<script>${script}</script>`)}
      </body>
    </html> `;
  return document.toString();
}
