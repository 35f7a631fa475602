// The state in the URL's fragment: #keys?partitions=12&to=16

/** @returns {{ view: string, fields: URLSearchParams }} */
export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split('?');
  return { view, fields: new URLSearchParams(history.state ?? query.join('?')) };
}

/**
 * @param {string} view
 * @param {URLSearchParams} fields
 * @returns {string} the fragment, with its #
 */
export function addressOf(view, fields) {
  return fields.size > 0 ? `#${view}?${fields}` : `#${view}`;
}

/**
 * Adds a step to go back from. A key stays out of the address, which a browser's history keeps.
 * @param {string} view
 * @param {URLSearchParams} fields
 */
export function pushAddress(view, fields) {
  const shown = new URLSearchParams([...fields].filter(([name]) => name !== 'key'));
  history.pushState(`${fields}`, '', addressOf(view, shown));
}
