// Sends each line of standard input as a key, through Sarama with kpart's hash.
// Usage: send HOST:PORT TOPIC
package main

import (
	"io"
	"log"
	"os"
	"strings"

	"github.com/Shopify/sarama"
	"kpart.dev/kpart"
)

func main() {
	if err := send(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func send(broker, topic string) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var batch []*sarama.ProducerMessage
	for _, key := range strings.Split(string(input), "\n") {
		batch = append(batch, &sarama.ProducerMessage{Topic: topic, Key: sarama.StringEncoder(key), Value: sarama.StringEncoder("v")})
	}

	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	config.Producer.Return.Successes = true
	config.Producer.Partitioner = sarama.NewCustomHashPartitioner(kpart.NewHash32)
	producer, err := sarama.NewSyncProducer([]string{broker}, config)
	if err != nil {
		return err
	}
	defer producer.Close()
	return producer.SendMessages(batch)
}
