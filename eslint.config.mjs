import js from '@eslint/js';
import globals from 'globals';

const page = 'lab/src/main/resources/**/*.js';

export default [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: [page], languageOptions: { globals: globals.browser } },
  { ignores: [page], languageOptions: { globals: globals.node } },
];
