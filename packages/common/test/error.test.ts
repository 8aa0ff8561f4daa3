import { describe, expect, it } from 'vitest';
import { explainFileError, HonyakuError, isHonyakuError } from '@honyaku/common';
import { failure } from './support.js';

const systemError = (code: string) => Object.assign(new Error(`${code}: raw text`), { code, errno: -1 });

describe('isHonyakuError', () => {
  it("knows another package's copy of the class, and nothing else", () => {
    const copy = Object.assign(new Error('x'), { name: 'HonyakuError' });
    const errors = [new HonyakuError('input', 'x'), copy, new Error('x'), 'HonyakuError', undefined];
    expect(errors.map(isHonyakuError)).toEqual([true, true, false, false, false]);
  });
});

describe('explainFileError', () => {
  it('names the path, the cause and the cure, and keeps the original', () => {
    const cause = systemError('ENOSPC');
    const error = explainFileError(cause, 'write', 'out/model') as Error;
    expect(error).toEqual(failure('file', /^Cannot write out\/model: the disk is full; free some space/));
    expect(error.cause).toBe(cause);
  });

  it("uses the system's words for a code that it does not know", () => {
    expect(explainFileError(systemError('EIO'), 'read', 'a')).toEqual(failure('file', /^Cannot read a: EIO: raw text/));
  });

  it.each([new TypeError('a bug'), new HonyakuError('input', 'x'), 'text'])('passes on %s', (error) => {
    expect(explainFileError(error, 'read', 'a')).toBe(error);
  });
});
