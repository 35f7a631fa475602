// Builds elements from the server's trees. No string is ever parsed as markup.

/**
 * @typedef {object} Tree
 * @property {string} tag
 * @property {Record<string, string>} attributes
 * @property {(Tree | string)[]} children
 */

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';

/**
 * @param {Tree} tree
 * @param {string} [inherited] the parent's namespace
 * @returns {Element}
 */
export function build(tree, inherited = HTML) {
  const namespace = tree.tag === 'svg' ? SVG : inherited;
  const element = document.createElementNS(namespace, tree.tag);
  for (const [name, value] of Object.entries(tree.attributes)) {
    element.setAttribute(name, value);
  }
  for (const child of tree.children) {
    element.append(typeof child === 'string' ? child : build(child, namespace));
  }
  return element;
}

/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`The page has no ${selector}.`);
  }
  return element;
}
