// Writes one record for each line of standard input, with that line as its key.
// Usage: node write.js HOST:PORT TOPIC DefaultPartitioner|LegacyPartitioner
import { readFileSync } from "node:fs";
import process from "node:process";
import kafkajs from "kafkajs";

const [broker, topic, partitioner] = process.argv.slice(2);
const keys = readFileSync(0, "utf8").split("\n").slice(0, -1);
const producer = new kafkajs.Kafka({
  brokers: [broker],
  connectionTimeout: 30_000,
}).producer({ createPartitioner: kafkajs.Partitioners[partitioner] });

await producer.connect();
await producer.send({ topic, messages: keys.map((key) => ({ key, value: "v" })) });
await producer.disconnect();
