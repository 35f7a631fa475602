// Writes one record for each line of standard input, with that line as its key,
// placed by Sarama's default partitioner. Usage: sarama HOST:PORT TOPIC
package main

import (
	"bufio"
	"log"
	"os"

	"github.com/Shopify/sarama"
)

func main() {
	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	config.Producer.RequiredAcks = sarama.WaitForAll
	config.Producer.Return.Successes = true
	producer, err := sarama.NewSyncProducer([]string{os.Args[1]}, config)
	check(err)

	var messages []*sarama.ProducerMessage
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		messages = append(messages, &sarama.ProducerMessage{
			Topic: os.Args[2],
			Key:   sarama.StringEncoder(lines.Text()),
			Value: sarama.StringEncoder("v"),
		})
	}
	check(lines.Err())
	check(producer.SendMessages(messages))
	check(producer.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
