export interface PublicFile {
  name: string;
  /** Each is a commit or branch, then a path in the repository. The file is their text, end to end. */
  parts: string[];
  /** Of the text, without any gzip. */
  sha256: string;
}

export interface PublicCorpus {
  name: string;
  description: string;
  credit: string;
  licence: string;
  /** On GitHub. */
  repository: string;
  files: PublicFile[];
}

const filesWith = (checksums: Record<string, string>, partsOf: (name: string) => string[]): PublicFile[] =>
  Object.entries(checksums).map(([name, sha256]) => ({ name, parts: partsOf(name), sha256 }));

const tanaka = {
  'train.ja.gz': 'fc81a1434349ec98a449d7ae9cd2530057f689637684ecfed3501ea6a8a07ecc',
  'train.en.gz': '148b05dcd28638fe20ee84f2b1127001c80982be352007dda241fb759adadc76',
  'dev.ja': 'cd534f56b8639dc130f86a365e5ec0aa70042000bdd740a622fbbf8b6be4acca',
  'dev.en': '04a2673449770657fd5e3b963cb856be3130923212b6db8ac7eaeef18f06c041',
  'test.ja': 'd37dc460a81b064e4106c8913eb11fa300da05cf3f58a7a5bbfec7e20947ddef',
  'test.en': '45edb380749ec2b49cca7618fc5a7595fc9f791180672ba466b90c873a4aa8bf',
};

function tanakaParts(name: string): string[] {
  const path = `bc6f160498e5f97a286ff679173e7f6ba9321d9f/${name}`;
  return name.endsWith('.gz') ? [0, 1, 2, 3, 4].map((part) => path.replace(/gz$/, `00${part}`)) : [path];
}

const multi30k = {
  'train.en.gz': '460a15fbd157e34a7a9957ee388c1ca247fe47af3ef25fb50442af6c274e0fc6',
  'train.de.gz': '2c2b73fd2b548fbcde3a875e0a78d6ee94d498bfdee6bd3eae3945779e9ddf72',
  'val.en.gz': '1f2a23d992769b5b3d209b0a10dd0b77c08cceb1f20dfb97ed0aafa49d107227',
  'val.de.gz': '660e09eb7e1da2f856ea13ee5ad3cf6d36b3d5b0b733c857e94c5747a3dfc660',
  'test_2016_flickr.en.gz': '399a4382932c1aadd3ceb9bef1008d388a64c76d4ae4e9d4728c6f4301cac182',
  'test_2016_flickr.de.gz': '4be6b5b3236b79c25475c6bb829800a7ce559e9ba7a1f6c2394fe4d40be46d16',
};

const ntrex = {
  'en.txt': '389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc',
  'ja.txt': '4debd275d04414b71c95bad5f68e7275174e32a4ed33ece1b9a43a227aea2fca',
  'documents.txt': '88a8b0ff1eae47e83f60dcde01075b8c87d75ced59ca09e0af1eb539958e05d5',
};

const ntrexPaths: Record<string, string> = {
  'en.txt': 'c9f006f2c132c932b83ccd7aaa6a35930dd9c370/NTREX-128/newstest2019-src.eng.txt',
  'ja.txt': 'c9f006f2c132c932b83ccd7aaa6a35930dd9c370/NTREX-128/newstest2019-ref.jpn.txt',
  'documents.txt': 'fa9e8c9e3bb875a39b0d3f36394c54e2d0f67cc7/DOCUMENT_IDS.tsv',
};

/** The corpora that `downloadCorpus` knows. */
export const publicCorpora: readonly PublicCorpus[] = [
  {
    name: 'tanaka',
    description: 'ja-en, 50,000 short pairs with dev and test sets, tokenised',
    credit: 'Y. Oda, from the Tanaka Corpus',
    licence: 'none stated',
    repository: 'odashi/small_parallel_enja',
    files: filesWith(tanaka, tanakaParts),
  },
  {
    name: 'multi30k',
    description: 'en-de, 29,000 image captions with dev and test sets',
    credit: "Elliott, Frank, Sima'an and Specia",
    licence: 'research use',
    repository: 'multi30k/dataset',
    files: filesWith(multi30k, (name) => [`master/data/task1/raw/${name}`]),
  },
  {
    name: 'ntrex',
    description: 'en-ja, a test set of 1,997 news sentences in documents',
    credit: 'Microsoft',
    licence: 'CC BY-SA 4.0',
    repository: 'MicrosoftTranslator/NTREX',
    files: filesWith(ntrex, (name) => [ntrexPaths[name]]),
  },
];
