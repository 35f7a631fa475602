// The state in the URL's fragment: #keys?partitions=12&to=16

/** Longer text is left out, since browsers and chat tools cut or refuse such links. */
export const LONGEST_VALUE = 30_000;

/** @returns {{ view: string, fields: URLSearchParams }} */
export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split('?');
  return { view, fields: new URLSearchParams(query.join('?')) };
}

/**
 * @param {string} view
 * @param {URLSearchParams} fields
 * @returns {string} the fragment, with its #
 */
export function addressOf(view, fields) {
  const kept = new URLSearchParams();
  for (const [name, value] of fields) {
    kept.set(name, value.length > LONGEST_VALUE ? '' : value);
  }
  return kept.size > 0 ? `#${view}?${kept}` : `#${view}`;
}
