// Follows docs/specification.md.
import { createCRC32, createXXHash3 } from 'hash-wasm';

const [crc32, xxh3] = await Promise.all([createCRC32(), createXXHash3()]);
const digest = (hasher, key) => BigInt(`0x${hasher.init().update(key).digest('hex')}`);
const u64 = (number) => BigInt.asUintN(64, number);

const FORMULAS = new Map([
  ['murmur2', (key) => murmur2(key) & 0x7fffffff],
  ['crc32', (key) => Number(digest(crc32, key))],
  ['fnv1a', (key) => Math.abs(key.reduce((h, byte) => Math.imul(h ^ byte, 0x01000193), 0x811c9dc5 | 0))],
]);
const ALGORITHMS = new Map([
  ['slots', slots],
  ['jump', jump],
]);
const OPTIONS = ['adopt', 'pin', 'partitions'];

/** Returns the function from a key's Buffer to its partition, on a topic of this many partitions. */
export function placement(layout, topicPartitions) {
  const [name, ...words] = layout.trim().split(/\s+/);
  const options = Object.fromEntries(words.map((word) => word.split(/=(.*)/)));
  const unknown = Object.keys(options).find((option) => !OPTIONS.includes(option));
  if (unknown) throw new Error(`This example lacks the option ${unknown}.`);

  const n = Number(options.partitions ?? topicPartitions);
  const pins = parsePins(options.pin);
  const fits = (partition) => Number.isInteger(partition) && partition >= 0 && partition < n;
  if (!fits(n - 1) || n > topicPartitions || ![...pins.values()].every(fits)) {
    throw new Error(`'${layout}' does not fit a topic of ${topicPartitions} partitions.`);
  }
  const place = options.adopt === undefined ? plain(name, n) : adopted(name, options.adopt, n);
  return (key) => pins.get(key.toString('latin1')) ?? place(key);
}

function plain(name, n) {
  if (FORMULAS.has(name)) return (key) => FORMULAS.get(name)(key) % n;
  const algorithm = find(ALGORITHMS, name);
  return (key) => algorithm(digest(xxh3, key), n);
}

function adopted(name, adoption, n) {
  const [, formulaName, digits] = /^(\w+):([1-9]\d*)$/.exec(adoption) ?? [];
  if (!digits) throw new Error(`adopt takes FORMULA:COUNT, not '${adoption}'.`);
  const [algorithm, formula, count] = [find(ALGORITHMS, name), find(FORMULAS, formulaName), Number(digits)];
  return (key) => {
    const hash = formula(key);
    const original = hash % count;
    const m = u64(BigInt(hash) * 0xbf58476d1ce4e5b9n);
    const chosen = algorithm(u64((m ^ (m >> 32n)) * 0x94d049bb133111ebn), n);
    return chosen < count && original < n ? original : chosen;
  };
}

function slots(h, n) {
  let x = Number(h >> 48n);
  for (let k = 1; k < n; k++) {
    const kept = 65536 - Math.floor(65536 / (k + 1));
    x = x < kept ? x + Math.floor(x / k) : (x - kept) * (k + 1) + k;
  }
  return x % n;
}

function jump(h, n) {
  let partition = 0;
  for (let state = h, next = 0; next < n; ) {
    partition = next;
    state = u64(state * 2862933555777941757n + 1n);
    next = Math.floor((partition + 1) * (2 ** 31 / (Number(state >> 33n) + 1)));
  }
  return partition;
}

function murmur2(key) {
  const times = (number) => Math.imul(number, 0x5bd1e995);
  const rest = key.length % 4;
  let h = 0x9747b28c ^ key.length;
  for (let at = 0; at < key.length - rest; at += 4) {
    const word = times(key.readInt32LE(at));
    h = times(h) ^ times(word ^ (word >>> 24));
  }
  if (rest > 0) h = times(h ^ key.readUIntLE(key.length - rest, rest));
  h = times(h ^ (h >>> 13));
  return h ^ (h >>> 15);
}

/** Each key is held as one character per byte. */
function parsePins(text) {
  const entries = text?.split(',') ?? [];
  return new Map(
    entries.map((entry) => {
      const [, key = '', partition] = /^(.*):(\d+)$/.exec(entry) ?? [];
      const bytes = key.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
      return [bytes, Number(partition)];
    }),
  );
}

function find(table, name) {
  if (!table.has(name)) throw new Error(`This example lacks ${name}.`);
  return table.get(name);
}
