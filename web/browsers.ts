import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The program that an environment variable names, or else the first of some names on the path. */
export function findProgram(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!found)
    throw new Error(`The tests need ${names[0]}: install it, or set ${variable} to its path.`);
  return found;
}
