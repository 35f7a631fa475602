// Starts the page, and shows the view that the address names.

import { readAddress } from './address.js';
import { ClusterView } from './cluster.js';
import { build } from './dom.js';
import { fetchChoices } from './server.js';
import { View } from './view.js';

const choices = await fetchChoices();
for (const list of document.querySelectorAll('select')) {
  list.append(...choices.options[list.dataset.choices ?? ''].map((option) => build(option)));
}

const views = [
  ...(choices.hasCluster ? [new ClusterView()] : []),
  ...['keys', 'consumers', 'unkeyed', 'audit'].map((name) => new View(name, choices)),
];

function showAddressed() {
  const { view: name, fields } = readAddress();
  const addressed = views.find((view) => view.name === name) ?? views[0];
  views.filter((view) => view !== addressed).forEach((view) => view.hide());
  addressed.show(fields);
}

window.addEventListener('popstate', showAddressed);
showAddressed();
