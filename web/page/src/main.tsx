/** The single-file page: its module and its worker are inside it. */

import { unpack } from '../../shared/src/module';
import { start } from './start';

/** Set by the build. */
declare const WORKER_SOURCE: string;

// From file://, a worker starts only from a blob, and only as a classic script.
const worker = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
void start(() => unpack(document.getElementById('module')?.textContent ?? ''), worker);
