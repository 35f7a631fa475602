// The file that was chosen, or dropped anywhere while its field is in view.

import { find } from './dom.js';

export class ChosenFile {
  /** @type {File | null} */
  content = null;
  #field;
  #status;
  #mostBytes;
  #choices = 0;

  /**
   * @param {HTMLInputElement} field
   * @param {number} mostBytes the largest file that the server takes
   */
  constructor(field, mostBytes) {
    this.#field = field;
    this.#status = find(document, `#${field.id}-status`, HTMLElement);
    this.#mostBytes = mostBytes;
    // The form hears of a file only once it has been read.
    field.addEventListener('input', (event) => event.stopPropagation());
    field.addEventListener('change', () => this.#take([...(field.files ?? [])]));
    this.#acceptDrops();
  }

  forget() {
    this.#choices++;
    this.content = null;
    this.#status.textContent = '';
  }

  /**
   * Copies the file at once, since a browser refuses to send one that has changed on disk.
   * @param {File[]} files
   */
  async #take([file, ...others]) {
    if (!file) {
      return;
    }
    const choice = ++this.#choices;
    // Otherwise choosing the same name again would not count as a change.
    this.#field.value = '';
    const copy = file.size > this.#mostBytes ? file : await copied(file);
    if (choice !== this.#choices) {
      return;
    }
    this.content = copy;
    const left = others.map((other) => other.name).join(', ');
    this.#status.textContent =
      (copy ? `Showing ${file.name}.` : `Cannot read ${file.name}; is it a folder?`) +
      (left && ` One file is read at a time, so this leaves out ${left}.`);
    this.#status.className = copy && !left ? 'hint' : 'error';
    this.#field.form?.dispatchEvent(new Event('input'));
  }

  #acceptDrops() {
    /** @param {DragEvent} event */
    const wanted = (event) => this.#field.checkVisibility() && event.dataTransfer?.types.includes('Files');

    document.addEventListener('dragover', (event) => {
      if (wanted(event)) {
        event.preventDefault();
        document.body.classList.add('dropping');
      }
    });
    document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
    document.addEventListener('drop', (event) => {
      document.body.classList.remove('dropping');
      if (event.dataTransfer && wanted(event)) {
        event.preventDefault();
        this.#take([...event.dataTransfer.files]);
      }
    });
  }
}

/** @param {File} file */
function copied(file) {
  return file.arrayBuffer().then(
    (bytes) => new File([bytes], file.name),
    () => null,
  );
}
