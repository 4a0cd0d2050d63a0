import eslint from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(eslint.configs.recommended, typescript.configs.strict, {
  files: ['*/src/**'],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    '@typescript-eslint/explicit-module-boundary-types': 'error',
    '@typescript-eslint/no-floating-promises': 'error',
  },
});
