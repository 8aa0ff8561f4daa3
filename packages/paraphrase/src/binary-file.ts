import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { explainFileError } from '@honyaku/common';

/** A file that is read in small parts, by offset. */
export class BinaryFile {
  readonly size: number;
  private descriptor: number;

  constructor(readonly path: string) {
    try {
      this.descriptor = openSync(path, 'r');
    } catch (error) {
      throw explainFileError(error, 'read', path);
    }
    this.size = fstatSync(this.descriptor).size;
  }

  /** Fewer bytes at the end of the file. They start their own buffer, so any typed array can view them. */
  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - offset)));
    try {
      return bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, offset));
    } catch (error) {
      throw explainFileError(error, 'read', this.path);
    }
  }

  close(): void {
    if (this.descriptor >= 0) closeSync(this.descriptor);
    this.descriptor = -1;
  }
}
