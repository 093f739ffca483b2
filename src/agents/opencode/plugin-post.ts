import { SECRET_VARIABLE } from '../../ipc/handshake';

/** Posts from a plugin to huddle. A failure resolves to `{}`, so opencode continues without huddle. */
export type PluginPost = <Reply = unknown>(path: string, body: unknown) => Promise<Partial<Reply>>;

function createPluginPost(url: string, secret: string | undefined): PluginPost {
  const headers = { authorization: `Bearer ${secret}` };
  return (path, body) =>
    fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })
      .then((response) => response.json() as Promise<never>)
      .catch(() => ({}));
}

/** Source text that evaluates to a `PluginPost`. `createPluginPost` is serialised, so it must be self-contained. */
export function getPluginPostSource(url: string): string {
  return `(${createPluginPost})(${JSON.stringify(url)}, process.env.${SECRET_VARIABLE})`;
}
