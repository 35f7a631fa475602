// What every view does with its result.

import { build, find } from './dom.js';

/** @import { Tree } from './dom.js' */

/**
 * Draws a result, and has its headline spoken.
 * @param {HTMLElement} result
 * @param {Tree} tree
 * @param {string | null} focus the id to focus, or else the headline; null leaves the focus alone
 */
export function showResult(result, tree, focus) {
  result.replaceChildren(build(tree));
  const headline = find(result, '.headline', HTMLElement);
  find(document, '#spoken', HTMLElement).textContent = headline.textContent;
  if (focus !== null) {
    headline.tabIndex = -1;
    const same = result.querySelector(`[id="${CSS.escape(focus)}"]`);
    (same instanceof HTMLElement ? same : headline).focus({ preventScroll: true });
  }
}

/**
 * @param {string} text
 * @returns {Promise<string>} what became of it
 */
export function copy(text) {
  return navigator.clipboard.writeText(text).then(
    () => 'Copied',
    () => 'Not allowed',
  );
}
