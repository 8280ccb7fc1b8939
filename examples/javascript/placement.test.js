import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { placement } from './placement.js';

const COVERED = /^(slots|jump|murmur2|crc32|fnv1a)( (adopt|pin|partitions)=\S+)*$/;
const [header, ...rows] = readFileSync(new URL('../../docs/vectors.tsv', import.meta.url), 'utf8')
  .trimEnd()
  .split(/\r?\n/)
  .map((line) => line.split('\t'));
const keys = header.slice(2).map((hex) => Buffer.from(hex, 'hex'));

for (const [layout, count, ...expected] of rows) {
  if (COVERED.test(layout)) {
    test(`${layout} on ${count}`, () =>
      assert.deepEqual(keys.map(placement(layout, Number(count))), expected.map(Number)));
  } else {
    test(`${layout} on ${count} is refused`, () =>
      assert.throws(() => placement(layout, Number(count)), /lacks/));
  }
}
