// The two calls that the page makes.

/** @import { Tree } from './dom.js' */

/**
 * @typedef {object} Choices
 * @property {Record<string, Tree[]>} options
 * @property {number} mostBytes
 * @property {string} tooLarge
 */

/** @typedef {{ view: Tree } | { field: string, message: string }} Answer */

/** @returns {Promise<Choices>} */
export function fetchChoices() {
  return call('api/choices', {});
}

/**
 * @param {string} view
 * @param {URLSearchParams} fields
 * @param {Blob} body the keys or the dump
 * @returns {Promise<Answer>}
 */
export function fetchView(view, fields, body) {
  return call(`api/${view}?${fields}`, { method: 'POST', body });
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function call(path, request) {
  const response = await fetch(path, request).catch(() => {
    throw new Error('The lab does not answer. Start "kpart lab" again; what you typed is still here.');
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}
