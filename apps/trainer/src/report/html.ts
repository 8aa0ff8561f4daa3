import { html } from 'hono/html';
import { MOST } from './limits.js';

/** The template escapes every value that is not itself made by the template. */
export { html };
export type Content = string | number | ReturnType<typeof html> | false | undefined | readonly Content[];

const COLOURS = '#3b7dd8 #e8833a #2fa37a #d6517d #8d6bd0 #b99a1c #27a5c4 #a5684b #7f8b99 #7fae2e #d05ad0 #d9463e'.split(
  ' ',
);

/** A row has one colour throughout the page. */
export function palette(): (row: string) => string {
  const given = new Map<string, string>();
  return (row) => given.getOrInsert(row, COLOURS[given.size % COLOURS.length]);
}
export type Palette = ReturnType<typeof palette>;

export const swatch = (colour: string) => html`<span class="swatch" style="background: ${colour}"></span>`;
export const count = (value: number) => value.toLocaleString('en');
export const hint = (text: string) => html`<p class="hint">${text}</p>`;

export function clip(text: string): string {
  return text.length > MOST.characters ? `${text.slice(0, MOST.characters).toWellFormed()}…` : text;
}

/** The language lets a browser choose Japanese shapes for Japanese characters. */
export const sentence = (text: Content, language = '') =>
  html`<span class="text" lang="${language}" dir="auto">${text}</span>`;

export function table([header, ...rows]: Content[][], kind = '') {
  const body = rows.map(
    ([first, ...rest]) =>
      html`<tr>
        <th scope="row">${first}</th>
        ${rest.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  const head = header.map((cell) => html`<th scope="col">${cell}</th>`);
  return html`<div class="scroll">
    <table class="${kind}">
      <thead>
        <tr>
          ${head}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
  </div>`;
}

/** Shows one of several panels, chosen from a list. */
export function picker(label: string, panels: [name: string, content: Content][], first = 0) {
  if (panels.length === 0) return undefined;
  const options = panels.map(([name], index) => html`<option ${index === first && 'selected'}>${name}</option>`);
  const bodies = panels.map(
    ([, content], index) => html`<div class="panel" ${index !== first && 'hidden'}>${content}</div>`,
  );
  return html`<div class="picker">
    <label
      >${label}
      <select autocomplete="off">
        ${options}
      </select></label
    >${bodies}
  </div>`;
}

/** What assets/report.js draws with uPlot. */
export interface Chart {
  title: string;
  xLabel: string;
  /** Names for x = 0, 1, 2…, if x is no quantity. */
  categories?: string[];
  series: { label: string; colour: string; dash?: number[]; x: number[]; y: number[] }[];
}

export function chart({ title, ...data }: Chart) {
  return html`<figure class="chart">
    <figcaption>${title}</figcaption>
    <div data-chart="${JSON.stringify(data)}"></div>
  </figure>`;
}
