import { createHmac } from 'node:crypto';

/**
 * Appends a signature, by which the hook port accepts posts to `path` with no header. The result reveals nothing of
 * `secret`, and is valid for that path alone.
 */
export function signPath(path: string, secret: string): string {
  return `${path}/${createHmac('sha256', secret).update(path).digest('base64url')}`;
}
