// Sends each line of standard input as a record's key and value, placed by a Stayput layout.
import { text } from 'node:stream/consumers';
import { Kafka } from 'kafkajs';
import { placement } from './placement.js';

const [brokers, topic, layout] = process.argv.slice(2);
if (!layout) {
  console.error('Usage: node produce.js HOST:PORT TOPIC LAYOUT < keys.txt');
  process.exit(2);
}

function createPartitioner() {
  const byCount = new Map();
  return ({ partitionMetadata: { length: count }, message }) => {
    if (!byCount.has(count)) byCount.set(count, placement(layout, count));
    return byCount.get(count)(message.key);
  };
}

const BATCH = 1000;
const lines = (await text(process.stdin)).split(/\r?\n/).filter((line) => line !== '');
const producer = new Kafka({ brokers: brokers.split(',') }).producer({
  createPartitioner,
  allowAutoTopicCreation: false,
});
await producer.connect();
try {
  for (let first = 0; first < lines.length; first += BATCH) {
    const batch = lines.slice(first, first + BATCH);
    await producer.send({ topic, messages: batch.map((line) => ({ key: Buffer.from(line), value: line })) });
  }
} finally {
  await producer.disconnect();
}
