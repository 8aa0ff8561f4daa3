// Upper case first, so that ß meets SS, and both small sigmas meet.
const fold = (character: string) =>
  character
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');
const folded = new Array<string | undefined>(0x10000);
const units = new Uint16Array(4096);
const unitBytes = Buffer.from(units.buffer);
/** More than any one character folds to. */
const MARGIN = 64;

/**
 * A key that is the same whether or not a sentence was tokenised, lower-cased or changed in width. Folding each
 * character by table is several times faster than normalising the sentence.
 */
export function looseText(text: string): string {
  let [key, length] = ['', 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.codePointAt(i)!;
    const piece = code > 0xffff ? fold(text.slice(i, ++i + 1)) : (folded[code] ??= fold(text[i]));
    for (let k = 0; k < piece.length; k++) units[length++] = piece.charCodeAt(k);
    if (length > units.length - MARGIN) [key, length] = [key + unitBytes.toString('utf16le', 0, 2 * length), 0];
  }
  return key + unitBytes.toString('utf16le', 0, 2 * length) || text.trim();
}
