// Reads topics as a member of a group, and prints "handled VALUE GROUP PARTITION" for each record.
// Usage: node read.js HOST:PORT GROUP TOPIC...
import process from "node:process";
import kafkajs from "kafkajs";

const [broker, groupId, ...topics] = process.argv.slice(2);
const consumer = new kafkajs.Kafka({
  brokers: [broker],
  connectionTimeout: 30_000,
  logLevel: kafkajs.logLevel.NOTHING,
}).consumer({ groupId, maxWaitTimeInMs: 200 });

await consumer.connect();
await consumer.subscribe({ topics });
await consumer.run({
  eachMessage: async ({ partition, message }) => {
    process.stdout.write(`handled ${message.value} ${groupId} ${partition}\n`);
  },
});
