import { HonyakuError } from '@honyaku/common';
import { closeness, splitLanguages } from '../languages.js';
import { malformed, type OneFile } from './record.js';

/** Chooses the source and the target among the languages of each unit of a file. */
export class SidePicker {
  private wanted?: [string, string];
  /** Units repeat the same few lists of tags, and comparing tags is slow. */
  private readonly known = new Map<string, [number, number] | undefined>();

  constructor(private readonly corpus: OneFile) {
    this.wanted = splitLanguages(corpus.languages);
  }

  /**
   * The places of the two sides among `tags`, or undefined if one is lacking. An empty tag may be any language. If the
   * user named none, the file must have only two, and the source is `usualSource` or else the first.
   */
  pick(tags: string[], line: number, usualSource = ''): [number, number] | undefined {
    const key = tags.join(' ');
    return this.known.getOrInsertComputed(key, () => this.choose(tags, line, usualSource));
  }

  /** For a file that gave no pair. */
  refuseLanguages(): void {
    const seen = [...new Set([...this.known.keys()].flatMap((key) => key.split(' ')))].filter(Boolean).slice(0, 20);
    if (seen.length === 0) return;
    const { file, languages } = this.corpus;
    const cure = 'check the languages, and that the file holds translations';
    throw new HonyakuError(
      'input',
      `${file} holds no ${languages ?? 'whole'} pairs, only text in ${seen.join(', ')}; ${cure}.`,
    );
  }

  private choose(tags: string[], line: number, usualSource: string): [number, number] | undefined {
    if (tags.length < 2) return undefined;
    const first = tags.find((tag) => closeness(tag, usualSource) > 0) ?? tags[0];
    const wanted = (this.wanted ??= [first, tags.find((tag) => tag !== first) ?? first]);
    if (!this.corpus.languages && wanted.every(Boolean)) this.corpus.onOwnLanguages?.(wanted);
    const fit = (tag: string, language: string) => (tag && language ? closeness(tag, language) : 0.5);
    if (!this.corpus.languages && tags.some((tag) => wanted.every((language) => fit(tag, language) === 0))) {
      const all = [...new Set([...wanted, ...tags])].join(', ');
      throw malformed(this.corpus.file, line, `the file has text in ${all}; name two languages, as in ja-en`);
    }
    const [asSource, asTarget] = wanted.map((language) => tags.map((tag) => fit(tag, language)));
    const source = asSource.indexOf(Math.max(...asSource));
    asTarget[source] = 0;
    const target = asTarget.indexOf(Math.max(...asTarget));
    return asSource[source] > 0 && asTarget[target] > 0 ? [source, target] : undefined;
  }
}
