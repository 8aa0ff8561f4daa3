/** An experiment's `results.json`, from which every table is made. Its paths start from that file's folder. */
export interface Results {
  formatVersion: 1;
  title: string;
  description?: string;
  /** Of the experiment's file, less its title, description and folders. */
  settingsHash: string;
  /** Where the models were trained. */
  machines: string[];
  tests: TestResults[];
}

export interface TestResults {
  name: string;
  languages?: string;
  sentences: number;
  /** JSON lines: each sentence's request and references. */
  file: string;
  /** By the metric's name, in the order of the columns. */
  signatures: Record<string, string>;
  rows: RowResults[];
}

export interface RowResults {
  name: string;
  /** Set if it saw the references of earlier sentences, or made its `choice` by the reference. No real system can. */
  oracle?: boolean | 'choice';
  against?: string;
  /** By the metric's name. */
  scores: Record<string, Summary & { change?: Difference }>;
  runs: RunResults[];
}

export interface RunResults {
  /** An outside system has none. */
  model?: { seed: number; folder: string; parameters: number; steps: number; seconds: number; cpuSeconds?: number };
  /** A reranked row has `explanations`: JSON lines with each sentence's candidates and their scores. */
  translations: { file: string; explanations?: string; seconds?: number };
  scores: Record<string, number>;
  /** How often its translations have `<unk>`, if they ever do. */
  unknownWords?: number;
}

export interface Summary {
  mean: number;
  /** The sample standard deviation over the runs, if there are several. */
  deviation?: number;
  /** At 95%. */
  interval: [number, number];
}

/** A row's mean less that of the row that it is tested against. */
export interface Difference {
  difference: number;
  interval: [number, number];
  p: number;
  /** The noise that `interval` and `p` allow for. */
  over: 'seeds and sentences' | 'sentences';
}
