// The calls that the page makes.

/** @import { Tree } from './dom.js' */

/**
 * @typedef {object} Choices
 * @property {Record<string, Tree[]>} options
 * @property {number} mostBytes
 * @property {string} tooLarge
 * @property {boolean} hasCluster
 */

/** @typedef {{ view: Tree } | { field: string, message: string }} Answer */

/**
 * @typedef {{ frame: Tree } | { progress: string, share: number } | { view: Tree, keeps: boolean }
 *   | { field?: string, message: string }} ClusterLine
 */

/** @returns {Promise<Choices>} */
export async function fetchChoices() {
  return (await call('api/choices', {})).json();
}

/**
 * @param {string} view
 * @param {URLSearchParams} fields
 * @param {Blob} body the keys or the dump
 * @returns {Promise<Answer>}
 */
export async function fetchView(view, fields, body) {
  return (await call(`api/${view}?${fields}`, { method: 'POST', body })).json();
}

/**
 * Gives the lines of a read as they come.
 * @param {URLSearchParams} fields
 * @param {AbortSignal} signal cancels the read
 * @returns {AsyncGenerator<ClusterLine>}
 */
export async function* readCluster(fields, signal) {
  const headers = { Authorization: `Bearer ${new URLSearchParams(location.search).get('token')}` };
  const response = await call(`api/cluster?${fields}`, { method: 'POST', headers, signal });
  const reader = (response.body ?? new Blob().stream()).pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part; !(part = await reader.read().catch(explainFailure)).done; ) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function call(path, request) {
  const response = await fetch(path, request).catch(explainFailure);
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

/**
 * A browser gives no reason for a failed request, so this looks whether the lab is there at all.
 * @returns {Promise<never>}
 */
async function explainFailure() {
  const running = await fetch('api/choices', { method: 'HEAD' }).catch(() => null);
  throw new Error(
    running
      ? 'The lab is running, but this request did not get through. Try it again.'
      : 'The lab does not answer. Start "kpart lab" again; what you typed is still here.',
  );
}
