import { UsageError } from '../errors';

/** Decodes `bytes` as strict UTF-8. `fileName` appears in the error. */
export function decodeUtf8(fileName: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${fileName} is not UTF-8 text: save or convert it as UTF-8.`);
  }
}
