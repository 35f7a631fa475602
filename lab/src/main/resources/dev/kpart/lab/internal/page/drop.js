// Lets a file be dropped anywhere while its field is in view.

/** @param {HTMLInputElement} field */
export function acceptDrops(field) {
  /** @param {DragEvent} event */
  const wanted = (event) => field.checkVisibility() && event.dataTransfer?.types.includes('Files');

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
      field.files = event.dataTransfer.files;
      field.dispatchEvent(new Event('input', { bubbles: true }));
    }
  });
}
