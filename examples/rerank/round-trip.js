// node round-trip.js http://localhost:5000 猫が好きです。 …
import { TranslatorParaphraser } from '@honyaku/paraphrase';
import { httpTranslator, translateAndRerank } from '@honyaku/reranker';

const [url, ...sentences] = process.argv.slice(2);
const service = (languages) => httpTranslator(url, { languages, apiKey: process.env.HONYAKU_API_KEY });

// The service makes the paraphrases too: each goes into another language and back.
function roundTrip(language) {
  const [there, back] = [service(`ja-${language}`), service(`${language}-ja`)];
  const translate = async (lines) => back.translate((await there.translate(lines)).map(({ text }) => text));
  return new TranslatorParaphraser(() => ({ translate }));
}

const paraphraser = ['ko', 'zh', 'de', 'fr'].map(roundTrip);
const choices = await translateAndRerank(sentences, { translator: service('ja-en'), paraphraser, by: 'chrf' });
for (const { text, candidates, chosen } of choices) {
  console.log(`${text}\t${candidates[chosen].paraphrase ?? ''}`);
}
